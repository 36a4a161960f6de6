package engine

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// data reads a data source now, or plans to read it during the apply.
func (p *planner) data(i *instance) bool {
	if p.options.Mode == Destroy && p.options.SkipRefresh {
		return i.recall()
	}
	if !i.preconditions() {
		return false
	}
	args, ok := i.arguments()
	if !ok {
		return false
	}
	change := Change{Action: Read, Before: i.null()}
	switch {
	case !args.value.IsWhollyKnown():
		change.Reason = ReadConfigUnknown
	case p.mustWait(i):
		change.Reason = ReadDependencyPending
	case i.block.Check != "":
		change.Reason = ReadCheckNested
	}
	if change.Reason == "" || change.Reason == ReadCheckNested {
		started := p.Sim.Elapsed()
		i.tell(OperationStart, Read, cty.NilVal)
		change.After, ok = i.read(args)
		if !ok {
			change.After = i.awaited(args)
			if change.Reason != "" && p.options.Mode == Normal {
				p.add(i, change)
			}
			return false
		}
		p.progress(Progress{Stage: OperationDone, Addr: i.at, Action: Read, ID: idOf(change.After), Elapsed: p.Sim.Elapsed() - started})
	} else {
		change.After = i.awaited(args)
		i.put(nil)
		i.publish(change.After)
	}
	if change.Reason != "" && p.options.Mode == Normal {
		p.add(i, change)
	}
	return i.postconditions(change.After)
}

// awaited is a data source's value before it is read.
func (i *instance) awaited(args arguments) cty.Value {
	return i.marked(fillComputed(i.schema.Block, args.value, cty.NilVal, unknownOf), args.sensitive)
}

// mustWait reports whether something that the data source depends on is about to change. That means
// what its depends_on names and the resources that it refers to directly; with a custom condition, anything upstream.
func (p *planner) mustWait(i *instance) bool {
	guarded := len(i.block.Preconditions)+len(i.block.Postconditions) > 0
	for n := i.node; n != nil; {
		waits := slices.ContainsFunc(n.needs, func(need edge) bool {
			switch direct := need.to.resource() != nil; {
			case guarded:
				return p.changesUpstream(need.to)
			case direct && n == i.node:
				return p.pending[need.to.addr.In(i.at.Module)]
			case direct:
				return need.explicit && p.pending[need.to.addr]
			}
			return need.explicit && p.changesUpstream(need.to)
		})
		if waits {
			return true
		}
		enclosing := n.module
		if n != i.node {
			enclosing = enclosing.Parent
		}
		n = p.graph.named[nodeName{enclosing, openingName}]
	}
	return false
}

func (p *planner) changesUpstream(n *node) bool {
	changes, known := p.upstream[n]
	if !known {
		changes = p.pending[n.addr] || slices.ContainsFunc(n.needs, func(need edge) bool { return p.changesUpstream(need.to) })
		p.upstream[n] = changes
	}
	return changes
}

// read reads a data source into the state. Inside a check block, a failure is only a warning.
func (i *instance) read(args arguments) (cty.Value, bool) {
	client, ok := i.client()
	if !ok {
		return cty.NilVal, false
	}
	value, diags := client.ReadData(i.at.Type, args.value)
	if i.block.Check != "" && diags.HasErrors() && diags.Unsupported() == "" {
		i.failCheck(placed(diags, i.block.Body, i.block.Range))
		return cty.NilVal, false
	}
	if !i.heed(diags) {
		return cty.NilVal, false
	}
	value = i.marked(value, args.sensitive)
	i.publish(value)
	return value, i.store(state.Object{}, value)
}

func (i *instance) failCheck(diags hcl.Diagnostics) {
	name := "check." + i.block.Check
	n := i.graph.named[nodeName{i.node.module, name}]
	object := i.checks.object(n, i.at.Module.Join(name))
	object.statuses = append(object.statuses, state.Fail)
	for _, diag := range diags {
		diag.Severity = hcl.DiagWarning
		diag.Extra = Failure{Object: object.Address, Block: object.block}
		object.Failures = append(object.Failures, diag.Summary)
	}
	i.report(diags)
}

func unknownOf(ty cty.Type, _ cty.Value) cty.Value { return cty.UnknownVal(ty) }

// fillComputed gives a value to each computed attribute that is not set, in nested blocks too.
// fill is handed the part of hints, an object or cty.NilVal, that lies at the same place.
func fillComputed(block *provider.Block, value, hints cty.Value, fill func(ty cty.Type, hint cty.Value) cty.Value) cty.Value {
	if value.IsNull() || !value.IsKnown() || len(block.Names()) == 0 {
		return value
	}
	values := value.AsValueMap()
	for _, name := range block.Names() {
		hint := attributeOf(hints, name)
		if nested := block.Blocks[name]; nested != nil {
			values[name] = eachBlock(nested, values[name], hint, func(one, hint cty.Value) cty.Value { return fillComputed(nested.Block, one, hint, fill) })
		} else if block.Attributes[name].Computed && values[name].IsNull() {
			values[name] = fill(block.Attributes[name].Type, hint)
		}
	}
	return cty.ObjectVal(values)
}

// attributeOf is cty.NilVal unless the value is an object or a map that has the name.
func attributeOf(value cty.Value, name string) cty.Value {
	if value == cty.NilVal {
		return cty.NilVal
	}
	found, diags := hcl.GetAttr(value, name, nil)
	if diags.HasErrors() {
		return cty.NilVal
	}
	return found
}

// eachBlock changes every block of one type. A list of hints goes by position, and any other hint to all.
func eachBlock(nested *provider.NestedBlock, blocks, hints cty.Value, change func(one, hint cty.Value) cty.Value) cty.Value {
	if nested.Nesting == provider.NestingSingle {
		return change(blocks, hints)
	}
	if blocks.IsNull() || !blocks.IsKnown() || blocks.LengthInt() == 0 {
		return blocks
	}
	changed := blocks.AsValueSlice()
	for index, one := range changed {
		hint := hints
		if hints != cty.NilVal && !hints.IsNull() && hints.IsKnown() && (hints.Type().IsListType() || hints.Type().IsSetType()) {
			hint = cty.NilVal
			if index < hints.LengthInt() {
				hint = hints.AsValueSlice()[index]
			}
		}
		changed[index] = change(one, hint)
	}
	if nested.Nesting == provider.NestingSet {
		return cty.SetVal(changed)
	}
	return cty.ListVal(changed)
}
