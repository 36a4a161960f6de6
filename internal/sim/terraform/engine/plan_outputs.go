package engine

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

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
	change := &OutputChange{
		Name:      name,
		Action:    Update,
		Before:    before.Value,
		After:     after,
		Sensitive: sensitive || before.Sensitive,
	}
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
