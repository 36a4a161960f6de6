package engine

import (
	"math/big"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

// maxInstances bounds the resources and modules of one walk together.
const maxInstances = 5_000

// each is what tells one instance of a block from the others.
type each struct {
	key addr.Key
	// unknown is set while validating, when one instance stands for all.
	unknown bool
	// value is each.value.
	value cty.Value
}

// expansion is the instances of a resource or module block in one instance of its module.
type expansion struct {
	kind addr.KeyKind
	// unknown is set if the instances cannot be told yet.
	unknown bool
	all     []each
	values  map[addr.Key]cty.Value
	modules map[addr.Key]*module
	// whole is the value of a reference to the block. It is kept until an instance changes.
	whole cty.Value
}

func (x *expansion) set(key addr.Key, value cty.Value) {
	x.values[key] = value
	x.whole = cty.NilVal
}

func (x *expansion) has(key addr.Key) bool {
	_, found := x.values[key]
	return found
}

func (x *expansion) mayHave(key addr.Key) bool { return x.unknown || x.has(key) }

// value is what a reference to the block gives: one object, or a tuple or an object of them.
func (x *expansion) value() cty.Value {
	if x == nil || x.unknown {
		return cty.DynamicVal
	}
	if x.whole != cty.NilVal {
		return x.whole
	}
	list := make([]cty.Value, len(x.all))
	for i, one := range x.all {
		list[i] = x.values[one.key]
		if list[i] == cty.NilVal {
			list[i] = x.modules[one.key].object()
		}
	}
	switch x.kind {
	case addr.Single:
		x.whole = list[0]
	case addr.Counted:
		x.whole = cty.TupleVal(list)
	case addr.Named:
		named := make(map[string]cty.Value, len(list))
		for i, one := range x.all {
			named[one.key.Name] = list[i]
		}
		x.whole = cty.ObjectVal(named)
	}
	return x.whole
}

// repeat evaluates a block's count or for_each.
func (w *walker) repeat(in *module, repetition config.Repetition, at hcl.Range) (*expansion, bool) {
	x := &expansion{kind: repetition.KeyKind(), values: map[addr.Key]cty.Value{}}
	ok := true
	switch x.kind {
	case addr.Single:
		x.all = []each{{}}
	case addr.Counted:
		ok = w.count(x, in, repetition.Count)
	case addr.Named:
		ok = w.forEach(x, in, repetition.ForEach)
	}
	if w.phase == validating && x.kind != addr.Single {
		x.unknown = true
		x.all = []each{{key: addr.Key{Kind: x.kind}, unknown: true, value: cty.DynamicVal}}
	}
	w.instances += len(x.all)
	if w.instances > maxInstances {
		return x, w.tooManyInstances(at)
	}
	return x, ok
}

func (w *walker) tooManyInstances(at hcl.Range) bool {
	return w.report(config.TooLarge(at, "more than %d instances of resources and modules", maxInstances))
}

// repetitionUnknown deals with a count or for_each that is not known.
func (w *walker) repetitionUnknown(x *expansion, at hcl.Range, summary, detail string) bool {
	x.unknown = true
	if w.phase == validating || w.phase == observing {
		return true
	}
	return w.errorf(at, summary,
		"%s Build it from variables and other values that are written in the configuration, "+
			"or first apply what it depends on with -target.", detail)
}

func (w *walker) count(x *expansion, in *module, expr hcl.Expression) bool {
	const summary = "Invalid count argument"
	value, ok := w.eval(place{module: in}, expr)
	if !ok {
		return false
	}
	if value.HasMark(lang.Ephemeral) {
		return w.errorf(expr.Range(), summary,
			"count cannot come from an ephemeral value, because the number of instances is kept in the plan.")
	}
	value, _ = value.Unmark()
	number, err := convert.Convert(value, cty.Number)
	switch {
	case value.IsNull():
		return w.errorf(expr.Range(), summary, "count is null. Give it a whole number; use 0 for no instances.")
	case err != nil:
		return w.errorf(expr.Range(), "Incorrect value type",
			"count takes a whole number, and this is a %s. For on or off, write CONDITION ? 1 : 0; "+
				"for a list, length(LIST).",
			value.Type().FriendlyName())
	case !number.IsKnown():
		return w.repetitionUnknown(x, expr.Range(), summary,
			"This count depends on a value that is known only after apply, "+
				"so the plan cannot say how many instances there will be.")
	case !number.AsBigFloat().IsInt() || number.AsBigFloat().Sign() < 0:
		return w.errorf(expr.Range(), summary, "count must be a whole number, zero or more.")
	case w.phase == validating:
		return true
	case number.AsBigFloat().Cmp(big.NewFloat(maxInstances)) > 0:
		return w.tooManyInstances(expr.Range())
	}
	count, _ := number.AsBigFloat().Int64()
	for i := range int(count) {
		x.all = append(x.all, each{key: addr.IntKey(i)})
	}
	return true
}

func (w *walker) forEach(x *expansion, in *module, expr hcl.Expression) bool {
	const (
		summary    = "Invalid for_each argument"
		setSummary = "Invalid for_each set argument"
	)
	value, ok := w.eval(place{module: in}, expr)
	if !ok {
		return false
	}
	ty := value.Type()
	hasKeys := ty == cty.DynamicPseudoType || ty.IsMapType() || ty.IsObjectType() || ty.IsSetType()
	switch {
	case value.IsMarked():
		return w.errorf(expr.Range(), summary,
			"A sensitive or ephemeral value cannot be used here, because the keys appear in addresses. "+
				"Iterate over keys that are no secret, as in nonsensitive(toset(keys(...))), and look the values up.")
	case value.IsNull():
		return w.errorf(expr.Range(), summary,
			"for_each is null. Give it a map or a set of strings; use {} for no instances.")
	case !hasKeys && (value.IsKnown() || w.phase != validating):
		return w.errorf(expr.Range(), summary,
			"for_each takes a map or a set of strings, and this is a %s. "+
				"Wrap a list of strings in toset(), or build a map with a for expression.", ty.FriendlyName())
	case !value.IsKnown() || ty.IsSetType() && !value.IsWhollyKnown():
		return w.repetitionUnknown(x, expr.Range(), summary,
			"The keys of this for_each depend on a value that is known only after apply, "+
				"so the plan cannot name the instances. A map's values may be unknown, but not its keys.")
	case ty.IsSetType() && value.LengthInt() > 0 && ty.ElementType() != cty.String:
		return w.errorf(expr.Range(), setSummary,
			"A set given to for_each must hold strings, and this is a %s. "+
				"Build a map with a for expression instead.", ty.FriendlyName())
	}
	for key, element := range value.Elements() {
		if key.IsNull() {
			return w.errorf(expr.Range(), setSummary,
				"This set holds null, which cannot be a key. Filter it out, for example with compact().")
		}
		x.all = append(x.all, each{key: addr.StringKey(key.AsString()), value: element})
	}
	return true
}

// open makes the instances of a called module within one instance of its caller.
func (w *walker) open(parent *module, child *config.Module) bool {
	call := child.Call
	x, ok := w.repeat(parent, call.Repetition, call.Range)
	if w.phase == validating && !w.checkDependsOn(parent, call.DependsOn) {
		return false
	}
	if !ok {
		return false
	}
	parent.calls[call.Name] = x
	x.modules = map[addr.Key]*module{}
	for _, one := range x.all {
		in := newModule(parent.addr.Child(call.Name, one.key), child)
		in.parent = parent
		in.each = one
		x.modules[one.key] = in
		if override := w.Mocks.forModule(in.addr); override != nil {
			in.overrideOutputs(override.Values)
		} else {
			w.modules[child] = append(w.modules[child], in)
		}
	}
	return true
}

// expand makes the instances of a resource, in every instance of its module. Their values start unknown.
func (w *walker) expand(n *node) ([]*instance, bool) {
	kind, ok := w.resourceKind(n)
	if !ok {
		return nil, false
	}
	var instances []*instance
	ok = every(w.modules[n.module], func(in *module) bool {
		x, ok := w.repeat(in, kind.block.Repetition, kind.block.Range)
		if !ok {
			return false
		}
		in.resources[kind.block.Addr] = x
		for _, one := range x.all {
			x.set(one.key, cty.UnknownVal(kind.schema.ImpliedType()))
			instances = append(instances, &instance{
				walker:       w,
				resourceKind: kind,
				place:        place{module: in, each: one, check: kind.block.Check},
				at:           n.addr.In(in.addr).Instance(one.key),
				siblings:     x,
			})
		}
		return true
	})
	w.checks.reached(n)
	return instances, ok
}
