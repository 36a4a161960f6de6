package render

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// attribute reads from a block's value. There a null is the same as nothing.
func attribute(of cty.Value, name string) cty.Value {
	if isNothing(of) || !of.IsKnown() {
		return absent
	}
	if value := of.GetAttr(name); !value.IsNull() {
		return value
	}
	return absent
}

const writeOnly = "(write-only attribute)"

// blankDiff stands for the empty string against nothing. Providers swap them freely, so Terraform shows no change.
func blankDiff() *diff { return &diff{verb: keep, before: "null", after: "null"} }

func isBlank(value cty.Value) bool {
	return isAbsent(value) || value.RawEquals(cty.StringVal(""))
}

func (c differ) block(schema *provider.Block, before, after cty.Value) *diff {
	if before.IsMarked() || after.IsMarked() {
		return sensitiveDiff(before, after, sensitiveBlock)
	}
	d := &diff{shape: block, forces: c.forces()}
	for _, name := range schema.Names() {
		old := attribute(before, name)
		next := attribute(after, name)
		inner := c.into(cty.StringVal(name))
		if nested := schema.Blocks[name]; nested != nil {
			for _, one := range inner.nestedBlocks(nested, old, next) {
				one.name = name
				d.blocks = append(d.blocks, one)
			}
			continue
		}
		var child *diff
		switch {
		case schema.Attributes[name].WriteOnly:
			child = &diff{verb: verbFor(before, after, true), before: writeOnly, after: writeOnly}
		case isAbsent(old) && isAbsent(next):
			continue
		case isBlank(old) && isBlank(next):
			child = blankDiff()
		default:
			child = inner.attributeValue(schema.Attributes[name].Type, blankAsAbsent(old), blankAsAbsent(next))
		}
		child.name = name
		d.children = append(d.children, child)
	}
	d.verb = verbFor(before, after, allKept(d.children) && allKept(d.blocks))
	return d
}

func (c differ) attributeValue(declared cty.Type, before, after cty.Value) *diff {
	c.untyped = declared.HasDynamicTypes()
	d := c.value(before, after)
	// Terraform leaves "forces replacement" off a value of no fixed type, when it can show that value.
	if c.untyped && d.shape != unknown && d.shape != sensitive {
		d.forces = false
	}
	return d
}

func blankAsAbsent(value cty.Value) cty.Value {
	if isBlank(value) {
		return absent
	}
	return value
}

func (c differ) nestedBlocks(schema *provider.NestedBlock, before, after cty.Value) []*diff {
	compare := func(c differ, before, after cty.Value) *diff { return c.block(schema.Block, before, after) }
	switch {
	case isAbsent(before) && isAbsent(after):
		return nil
	case before.IsMarked() || after.IsMarked():
		return []*diff{sensitiveDiff(before, after, sensitiveBlock)}
	case !isAbsent(after) && !after.IsKnown():
		coming := &diff{verb: verbFor(before, after, false), shape: unknown, forces: c.forces()}
		return append([]*diff{coming}, differ{}.nestedBlocks(schema, before, absent)...)
	case schema.Nesting == provider.NestingSingle:
		return []*diff{compare(c, before, after)}
	}
	var blocks []*diff
	if schema.Nesting == provider.NestingSet {
		blocks = c.members(elements(before), elements(after), compare)
	} else {
		blocks = c.positions(elements(before), elements(after), compare)
	}
	for _, one := range blocks {
		if c.forces() && one.verb != keep {
			one.forces = true
		}
	}
	return blocks
}
