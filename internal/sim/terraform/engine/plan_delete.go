package engine

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// planOrphans plans the end of the deposed objects at an address, and of the current one unless it is declared.
func (p *planner) planOrphans(at addr.Instance, declared bool) bool {
	if at.Mode == addr.Data {
		if !declared {
			p.state.Remove(at)
		}
		return true
	}
	stored := p.state.Instances[at]
	keys := stored.DeposedKeys()
	if !declared && stored.Current != nil {
		keys = append(keys, "")
	}
	return every(keys, func(deposed string) bool {
		i, ok := p.storedInstance(at, deposed, stored.Provider)
		if !ok {
			return false
		}
		removed := p.removedBlock(at.Resource)
		if removed != nil && !removed.Destroy && p.options.Mode == Normal {
			value, ok := i.stored()
			p.add(i, Change{Action: Forget, Reason: p.deleteReason(i), Before: value, After: i.null()})
			p.report(config.Warnf(hcl.Range{}, "Some objects will no longer be managed by Terraform",
				"If you apply this plan, %s leaves the state and goes on existing. "+
					"To manage it again you would have to import it.", at))
			return ok
		}
		value, ok := p.refresh(i)
		if !ok || value.IsNull() || p.options.Mode != Normal {
			return ok
		}
		p.add(i, Change{Action: Delete, Reason: p.deleteReason(i), Before: value, After: i.null()})
		return p.mayDestroy(i, Delete)
	})
}

// removedBlock finds the removed block that covers a resource, or nil.
func (e *Engine) removedBlock(at addr.Resource) *config.Removed {
	at = at.Static()
	module := e.Config.Root
	steps := at.Module.Steps()
	for module != nil {
		within := at.In(addr.Path(steps)).Instance(addr.NoKey)
		for _, removed := range module.Removed {
			if removed.From.Contains(within) {
				return removed
			}
		}
		if len(steps) == 0 {
			break
		}
		module = module.Children[steps[0].Name]
		steps = steps[1:]
	}
	return nil
}

func (p *planner) deleteReason(i *instance) Reason {
	_, moved := p.previous[i.at]
	switch {
	case i.deposed != "":
		return ""
	case i.block == nil && moved:
		return DeleteNoMoveTarget
	case i.block == nil:
		return DeleteNoResourceConfig
	case p.moduleAt(i.at.Module) == nil:
		return DeleteNoModule
	case i.at.Key.Kind != i.block.KeyKind():
		return DeleteWrongRepetition
	case i.at.Key.Kind == addr.Counted:
		return DeleteCountIndex
	}
	return DeleteEachKey
}

// moduleAt is nil if the walk has made no such instance.
func (w *walker) moduleAt(at addr.Module) *module {
	in := w.root
	for _, step := range at.Steps() {
		call := in.calls[step.Name]
		if call == nil || call.modules[step.Key] == nil {
			return nil
		}
		in = call.modules[step.Key]
	}
	return in
}

// planDestroy refreshes, and then plans to delete the targets and whatever depends on them.
func (p *planner) planDestroy() {
	if len(p.state.Instances) > 0 {
		earlier := len(p.diags)
		p.walk(p.targets.choose(p.graph), p.resource)
		p.planUndeclared()
		kept := slices.DeleteFunc(p.diags[earlier:], isWarning)
		p.diags = p.diags[:earlier+len(kept)]
		if p.diags.HasErrors() {
			return
		}
	}
	affected := p.dependentsOfTargets()
	for _, at := range p.state.Addresses() {
		if p.targets.cover(at) || affected[at] {
			p.destroy(at)
		}
	}
	if len(p.targets) == 0 {
		for _, name := range slices.Sorted(maps.Keys(p.state.Outputs)) {
			p.planOutput(name, cty.NilVal, false)
		}
	}
}

// dependentsOfTargets finds the objects that depend on a target, directly or not.
func (p *planner) dependentsOfTargets() map[addr.Instance]bool {
	if len(p.targets) == 0 {
		return nil
	}
	var queue []addr.Instance
	dependents := map[addr.Resource][]addr.Instance{}
	for at, stored := range p.state.Instances {
		if p.targets.cover(at) {
			queue = append(queue, at)
		}
		if stored.Current != nil {
			for _, dependency := range stored.Current.Dependencies {
				resource := seenFrom(at, dependency)
				dependents[resource] = append(dependents[resource], at)
			}
		}
	}
	affected := map[addr.Instance]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		affected[queue[0]] = true
		for _, resource := range []addr.Resource{queue[0].Resource, queue[0].Static()} {
			queue = append(queue, dependents[resource]...)
			delete(dependents, resource)
		}
	}
	return affected
}

func (p *planner) destroy(at addr.Instance) {
	if at.Mode == addr.Data {
		return
	}
	stored := p.state.Instances[at]
	for _, deposed := range append(stored.DeposedKeys(), "") {
		if i, ok := p.storedInstance(at, deposed, stored.Provider); ok && i.object() != nil {
			value, _ := i.stored()
			p.add(i, Change{Action: Delete, Before: value, After: i.null()})
			p.mayDestroy(i, Delete)
		}
	}
}
