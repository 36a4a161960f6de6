package render

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

// drift prints what changed outside Terraform, and reports whether there was anything to print.
// An ordinary plan shows only what bears on its own changes.
func (p planPrinter) drift() bool {
	relevant := map[addr.Resource][]engine.Attribute{}
	for _, attribute := range p.plan.Relevant {
		relevant[attribute.Addr.Resource] = append(relevant[attribute.Addr.Resource], attribute)
	}
	printed := false
	for _, c := range p.plan.Drift {
		d := p.resourceDiff(c)
		if p.plan.Mode != engine.RefreshOnly {
			bearsOnPlan := narrow(d, c.Addr, relevant[c.Addr.Resource])
			if !bearsOnPlan {
				continue
			}
		}
		if d.verb == keep && !c.Moved() {
			continue
		}
		if !printed {
			p.write("\n", p.style.Paint(Cyan, "Note:"), p.style.Paint(Bold, " Objects have changed outside of Terraform"), "\n")
			p.paragraph(`Terraform detected the following changes made outside of Terraform ` +
				`since the last "terraform apply" which may have affected this plan:`)
		}
		printed = true
		switch c.Action {
		case engine.Delete:
			p.resource(c, d, "has been deleted", nil)
		case engine.Update:
			p.resource(c, d, "has changed", nil)
		default:
			p.resource(c, d, heading(c), nil)
		}
	}
	switch {
	case !printed:
	case p.plan.Mode == engine.RefreshOnly:
		p.paragraph("\nThis is a refresh-only plan, so nothing will be undone. Apply it to record these values in the state.")
	default:
		p.paragraph("\nUnless the configuration now says the same, or ignore_changes covers these attributes, " +
			"the plan below may undo or respond to these changes.")
	}
	return printed
}

// narrow hides the attributes of d that nothing relevant refers to, and reports whether a change is left.
func narrow(d *diff, at addr.Instance, relevant []engine.Attribute) bool {
	var names []string
	for _, attribute := range relevant {
		switch {
		case attribute.Addr.Key != addr.NoKey && attribute.Addr.Key != at.Key:
		case len(attribute.Path) == 0:
			return d.verb != keep
		case stepKey(attribute.Path[0]).Type() == cty.String:
			names = append(names, stepKey(attribute.Path[0]).AsString())
		}
	}
	changed := false
	for _, child := range slices.Concat(d.children, d.blocks) {
		if slices.Contains(names, child.name) {
			changed = changed || child.verb != keep
		} else {
			child.revert()
		}
	}
	return changed
}

// revert makes a diff show the old value, unchanged.
func (d *diff) revert() {
	if d.shape == retyped {
		name := d.name
		*d = *d.children[0]
		d.name = name
	}
	isNew := func(child *diff) bool { return child.verb == add }
	d.children = slices.DeleteFunc(d.children, isNew)
	d.blocks = slices.DeleteFunc(d.blocks, isNew)
	d.verb = keep
	if d.before != "" {
		d.after = d.before
	}
	for _, child := range slices.Concat(d.children, d.blocks) {
		child.revert()
	}
}
