package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// planner is a walk that refreshes the state and notes what would have to change.
type planner struct {
	*walker
	options PlanOptions
	targets targets
	plan    *Plan
	// previous and movedFrom give the old address and provider of each instance that has moved.
	movedFrom map[addr.Instance]addr.Provider
	previous  map[addr.Instance]addr.Instance
	// moveCycle stops every move, and is reported only if the plan has no other error.
	moveCycle hcl.Diagnostics
	// unvisited holds the instances of the state, by block, until the walk comes to that block.
	unvisited map[addr.Resource][]addr.Instance
	changes   map[addr.Instance]*Change
	// pending holds the resources with a change, both with and without module keys. altered tells, of each that has
	// been planned, whether it has an update or a replacement. upstream tells, by node, whether it is or needs a pending one.
	pending, altered map[addr.Resource]bool
	upstream         map[*node]bool
	imports          map[addr.Instance]importRequest
}

// Plan works out the changes from a state, which may be nil and is not changed. The plan is never nil.
func (e *Engine) Plan(previous *state.State, options PlanOptions) (*Plan, hcl.Diagnostics) {
	w := e.newWalker(planning, previous.Clone(), options.Variables, e.Sim.Now())
	w.lenient = options.Mode != Normal
	w.watchFiles(map[string]string{})
	p := &planner{
		walker: w, options: options, targets: options.Targets,
		plan:      &Plan{Mode: options.Mode, Targets: options.Targets, Variables: Values{}, Prior: w.state, Time: e.Sim.Now(), FileReads: w.fileReads, Scope: &Scope{w}},
		unvisited: map[addr.Resource][]addr.Instance{}, changes: map[addr.Instance]*Change{},
		pending: map[addr.Resource]bool{}, altered: map[addr.Resource]bool{}, upstream: map[*node]bool{},
		imports: map[addr.Instance]importRequest{},
	}
	if !w.diags.HasErrors() && p.takeVariables() && p.move() {
		p.run()
	}
	if !w.diags.HasErrors() {
		w.report(p.moveCycle)
	}
	for _, changes := range [][]*Change{p.plan.Changes, p.plan.Drift} {
		slices.SortFunc(changes, func(a, b *Change) int { return cmp.Or(a.Addr.Compare(b.Addr), cmp.Compare(a.Deposed, b.Deposed)) })
	}
	p.checkOrder()
	diags := w.finish()
	p.plan.Checks = w.checks.list()
	p.plan.Errored = diags.HasErrors()
	return p.plan, diags
}

// takeVariables keeps the root variables for the apply. Even -target needs them all.
func (p *planner) takeVariables() bool {
	declared := p.Config.Root.Variables
	return every(slices.Sorted(maps.Keys(declared)), func(name string) bool {
		block := declared[name]
		given := p.inputs[name]
		if given.Value == cty.NilVal {
			value, ok := p.settle(block, given)
			given.Value = value
			if !ok {
				return false
			}
		} else if block.Deprecated != "" && !given.Value.IsNull() {
			p.report(config.Warnf(block.Range, "Deprecated variable got a value", "%s", block.Deprecated))
		}
		p.plan.Variables[name] = given.Value
		if block.Ephemeral {
			p.plan.Variables[name] = markVariable(block, given.Value)
		}
		return true
	})
}

func (p *planner) run() {
	for _, at := range p.state.Addresses() {
		p.unvisited[at.Static()] = append(p.unvisited[at.Static()], at)
	}
	if p.options.Mode == Destroy {
		p.planDestroy()
		return
	}
	p.walk(p.targets.choose(p.graph), p.resource)
	p.leftovers()
	p.planOutputs()
	if !p.diags.HasErrors() && p.Sim.Halted() == nil {
		p.checkMovedAway()
		p.checkImportTargets()
		p.checkReplaceFlags()
	}
	p.findRelevant()
}

func (p *planner) resource(n *node) bool {
	instances, ok := p.expand(n)
	ok = ok && p.report(siblingCycle(n.resource(), instances)) && every(n.imports, p.requestImport)
	stored := p.unvisited[n.addr]
	delete(p.unvisited, n.addr)
	if !ok {
		return false
	}
	declared := make(map[addr.Instance]bool, len(instances))
	ok = every(instances, func(i *instance) bool {
		declared[i.at] = true
		switch {
		case p.Sim.Halted() != nil:
			return false
		case !p.targets.include(i.at):
			return i.recall()
		case i.at.Mode == addr.Data:
			return p.data(i)
		}
		return p.managed(i)
	})
	return every(stored, func(at addr.Instance) bool { return !p.targets.include(at) || p.retire(at, declared[at]) }) && ok
}

// leftovers deals with the objects whose blocks are gone.
func (p *planner) leftovers() {
	for _, block := range slices.SortedFunc(maps.Keys(p.unvisited), addr.Resource.Compare) {
		for _, at := range p.unvisited[block] {
			if p.graph.resources[block] == nil && p.targets.cover(at) && p.Sim.Halted() == nil {
				p.retire(at, false)
			}
		}
	}
}

func (p *planner) add(i *instance, change Change) {
	change.Addr = i.at
	change.Deposed = i.deposed
	change.Provider = i.provider
	if p.options.Mode != Destroy {
		change.Previous = p.previous[i.at]
	}
	p.plan.Changes = append(p.plan.Changes, &change)
	if i.deposed == "" {
		p.changes[i.at] = &change
	}
	if change.Action != NoOp && i.at.Mode == addr.Managed {
		p.pending[i.at.Resource], p.pending[i.at.Static()] = true, true
	}
	p.altered[i.at.Resource] = p.altered[i.at.Resource] || change.Action == Update || change.Action.IsReplace()
}

// refresh asks the provider how an object is now, and returns that value. It is null if there is no object.
func (p *planner) refresh(i *instance) (cty.Value, bool) {
	if !p.convertMoved(i) {
		return i.null(), false
	}
	before, ok := i.stored()
	if !ok || before.IsNull() {
		return before, ok
	}
	drift := &Change{Addr: i.at, Previous: p.previous[i.at], Provider: i.provider, Action: NoOp, Before: before, After: before}
	if !p.options.SkipRefresh {
		client, ok := i.client()
		if !ok {
			return before, false
		}
		i.tell(RefreshStart, "", before)
		plain := unmarked(before)
		now, diags := client.Read(i.at.Type, plain)
		if !i.heed(diags) {
			return before, false
		}
		i.tell(RefreshDone, "", before)
		if now.IsNull() {
			drift.Action = Delete
			drift.After = i.null()
			i.put(nil)
		} else if !now.RawEquals(plain) {
			drift.Action = Update
			drift.After = i.marked(now, i.object().SensitivePaths)
			ok = i.store(*i.object(), drift.After)
		}
		if !ok {
			return before, false
		}
	}
	if i.deposed == "" && (drift.Action != NoOp || drift.Moved()) {
		p.plan.Drift = append(p.plan.Drift, drift)
	}
	return drift.After, true
}

func (p *planner) planOutputs() {
	names := slices.Concat(slices.Collect(maps.Keys(p.state.Outputs)), slices.Collect(maps.Keys(p.Config.Root.Outputs)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		block := p.Config.Root.Outputs[name]
		if value, found := p.root.values["output."+name]; found {
			p.planOutput(name, unmarked(value), block.Sensitive)
		} else if block == nil && len(p.targets) == 0 {
			p.planOutput(name, cty.NilVal, false)
		}
	}
}

// planOutput takes cty.NilVal for an output that is to go.
func (p *planner) planOutput(name string, after cty.Value, sensitive bool) {
	none := cty.NullVal(cty.DynamicPseudoType)
	before, existed := p.state.Outputs[name]
	change := &OutputChange{Name: name, Action: Update, Before: before.Value, After: after, Sensitive: sensitive || before.Sensitive}
	switch {
	case after == cty.NilVal:
		change.Action = Delete
		change.After = none
	case !existed && after.IsNull():
		change.Action = NoOp
		change.Before = none
	case !existed:
		change.Action = Create
		change.Before = none
	case sensitive == before.Sensitive && same(before.Value, after):
		change.Action = NoOp
	}
	p.plan.Outputs = append(p.plan.Outputs, change)
}

// same reports whether an unmarked value is sure to equal one that is wholly known.
func same(known, other cty.Value) bool {
	if known.RawEquals(other) {
		return true
	}
	// What is left to be equal is nulls of different types. Equals is slow, since it sorts every set many times.
	if known.Type().Equals(other.Type()) || !other.IsWhollyKnown() {
		return false
	}
	equal := known.Equals(other)
	return equal.IsKnown() && equal.True()
}

// checkOrder refuses a plan whose operations cannot be put in order. Only a deletion can cause that.
func (p *planner) checkOrder() {
	if p.plan.Counts().Destroy > 0 && !p.diags.HasErrors() {
		(&applier{walker: p.walker, plan: p.plan}).order()
	}
}

func (p *planner) checkReplaceFlags() {
	for _, at := range p.options.Replace {
		if n := p.graph.resources[at.Static()]; n != nil && at.Key == addr.NoKey && n.resource().KeyKind() != addr.Single {
			p.report(config.Warnf(hcl.Range{}, "Incompletely-matched force-replace resource instance",
				"-replace=%[1]s matches nothing, because that resource has several instances. Give one -replace for each, with its key, as in '%[1]s[0]'.", at))
		}
	}
}

// findRelevant notes the drifted attributes that some change refers to.
func (p *planner) findRelevant() {
	if len(p.plan.Drift) == 0 {
		return
	}
	changing := make([]bool, len(p.graph.order))
	for _, n := range p.graph.order {
		changing[n.index] = n.resource() != nil && p.pending[n.addr]
	}
	for _, output := range p.plan.Outputs {
		if n := p.graph.named[nodeName{p.Config.Root, "output." + output.Name}]; n != nil && output.Action != NoOp {
			changing[n.index] = true
		}
	}
	used := map[addr.Resource][]*config.Reference{}
	for index, contributes := range p.graph.withNeeds(changing) {
		for _, need := range p.graph.order[index].needs {
			if contributes && need.ref != nil && !need.explicit && need.to.resource() != nil {
				used[need.to.addr] = append(used[need.to.addr], need.ref)
			}
		}
	}
	for _, drift := range p.plan.Drift {
		for _, ref := range used[drift.Addr.Static()] {
			if ref.Key == addr.NoKey || ref.Key == drift.Addr.Key {
				p.plan.Relevant = append(p.plan.Relevant, Attribute{Addr: drift.Addr, Path: pathOf(ref.Remaining)})
			}
		}
	}
}

func pathOf(traversal hcl.Traversal) cty.Path {
	var path cty.Path
	for _, step := range traversal {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			path = path.Index(index.Key)
		} else {
			path = path.GetAttr(addr.StepName(step))
		}
	}
	return path
}
