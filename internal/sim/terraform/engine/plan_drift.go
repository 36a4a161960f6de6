package engine

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// refresh asks the provider how an object is now, and returns that value. It is null if there is no object.
func (p *planner) refresh(i *instance) (cty.Value, bool) {
	if !p.convertMoved(i) {
		return i.null(), false
	}
	before, ok := i.stored()
	if !ok || before.IsNull() {
		return before, ok
	}
	drift := &Change{
		Addr:     i.at,
		Previous: p.previous[i.at],
		Provider: i.provider,
		Action:   NoOp,
		Before:   before,
		After:    before,
	}
	if !p.options.SkipRefresh && !i.readDrift(drift) {
		return before, false
	}
	if i.deposed == "" && (drift.Action != NoOp || drift.Moved()) {
		p.plan.Drift = append(p.plan.Drift, drift)
	}
	return drift.After, true
}

// readDrift reads the object, and notes in drift and in the state what has become of it.
func (i *instance) readDrift(drift *Change) bool {
	client, ok := i.client()
	if !ok {
		return false
	}
	i.reportStage(RefreshStart, "", drift.Before)
	before := unmarked(drift.Before)
	now, diags := client.Read(i.at.Type, before)
	if !i.reportProvider(diags) {
		return false
	}
	i.reportStage(RefreshDone, "", drift.Before)
	switch {
	case now.IsNull():
		drift.Action = Delete
		drift.After = i.null()
		i.put(nil)
	case !now.RawEquals(before):
		drift.Action = Update
		drift.After = i.marked(now, i.object().SensitivePaths)
		return i.store(*i.object(), drift.After)
	}
	return true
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
