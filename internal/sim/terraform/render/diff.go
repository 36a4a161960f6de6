package render

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// verb is what happens to one value, as the symbol in front of its line.
type verb string

const (
	keep   verb = " "
	add    verb = "+"
	remove verb = "-"
	change verb = "~"
)

// shape is the layout in which a diff is printed.
type shape int

const (
	scalar         shape = iota
	heredoc              // children are lines
	jsonText             // the child is the decoded document
	object               // children have bare names
	mapping              // children have quoted names
	list                 // unchanged children are shown next to changed ones
	set                  // unchanged children are counted
	block                // children are attributes, then nested blocks
	unknown              // the child, if any, is the value that goes
	sensitive            // nothing is shown
	retyped              // the children are the old value and the new
	sensitiveBlock       // a nested block that is sensitive as a whole
)

// diff is how one value differs between before and after.
type diff struct {
	verb  verb
	shape shape
	// name is the key in the parent.
	name string
	// before and after are a scalar's text.
	before, after string
	children      []*diff
	// blocks are a block's nested blocks.
	blocks []*diff
	// note is a comment on a sensitive value or on JSON text.
	note   string
	forces bool
}

// absent stands for a value that is not there at all, as opposed to an explicit null.
var absent = cty.NilVal

func isAbsent(value cty.Value) bool { return value.Type() == cty.NilType }

func isNothing(value cty.Value) bool { return isAbsent(value) || value.IsNull() }

func verbFor(before, after cty.Value, same bool) verb {
	switch {
	case isAbsent(before) && !isAbsent(after):
		return add
	case isAbsent(after) && !isAbsent(before):
		return remove
	case same:
		return keep
	}
	return change
}

func allKept(diffs []*diff) bool {
	return !slices.ContainsFunc(diffs, func(d *diff) bool { return d.verb != keep })
}

// differ compares values at one place in an object.
type differ struct {
	// forcing holds the rest of each path that forces replacement and leads through here.
	forcing []cty.Path
	// untyped shows maps as objects and sets as lists, as Terraform does where no schema gives a type.
	untyped bool
}

func (c differ) forces() bool {
	return slices.ContainsFunc(c.forcing, func(path cty.Path) bool { return len(path) == 0 })
}

// unforced compares in the same way, but marks nothing as forcing replacement.
func (c differ) unforced() differ { return differ{untyped: c.untyped} }

// into descends to an attribute, key or index. cty.NilVal is an element of a set, which has none.
func (c differ) into(key cty.Value) differ {
	inner := c.unforced()
	for _, path := range c.forcing {
		if len(path) > 0 && !isAbsent(key) && stepKey(path[0]).RawEquals(key) {
			inner.forcing = append(inner.forcing, path[1:])
		}
	}
	return inner
}

func stepKey(step cty.PathStep) cty.Value {
	if attribute, ok := step.(cty.GetAttrStep); ok {
		return cty.StringVal(attribute.Name)
	}
	index, _ := step.(cty.IndexStep)
	return index.Key
}

func (c differ) value(before, after cty.Value) *diff {
	d := c.compare(before, after)
	d.forces = c.forces()
	return d
}

func (c differ) compare(before, after cty.Value) *diff {
	switch {
	case before.IsMarked() || after.IsMarked():
		return sensitiveDiff(before, after, sensitive)
	case !isAbsent(after) && !after.IsKnown():
		if isNothing(before) || !before.IsKnown() {
			return &diff{verb: add, shape: unknown}
		}
		old := c.unforced().value(before, absent)
		return &diff{verb: change, shape: unknown, children: []*diff{old}}
	case isNothing(before) && isNothing(after):
		return &diff{verb: verbFor(before, after, true), before: "null", after: "null"}
	case !isAbsent(before) && !isAbsent(after) && c.shapeOf(before) != c.shapeOf(after):
		old := c.unforced().value(before, absent)
		next := c.unforced().value(absent, after)
		return &diff{verb: change, shape: retyped, children: []*diff{old, next}}
	}
	d := &diff{shape: c.shapeOf(after)}
	if isAbsent(after) {
		d.shape = c.shapeOf(before)
	}
	switch d.shape {
	case object, mapping:
		d.children = c.entries(before, after, d.shape)
	case list:
		d.children = c.sequence(elements(before), elements(after), differ.value)
	case set:
		d.children = c.members(elements(before), elements(after), differ.value)
	default:
		return scalarDiff(before, after)
	}
	d.verb = verbFor(before, after, allKept(d.children))
	return d
}

func (c differ) shapeOf(value cty.Value) shape {
	switch t := value.Type(); {
	case value.IsNull() || t.IsPrimitiveType():
		return scalar
	case t.IsMapType() && !c.untyped:
		return mapping
	case t.IsMapType() || t.IsObjectType():
		return object
	case t.IsSetType() && !c.untyped:
		return set
	}
	return list
}

func sensitiveDiff(before, after cty.Value, as shape) *diff {
	d := &diff{shape: as, verb: verbFor(before, after, false)}
	if d.verb != change {
		return d
	}
	plainBefore, _ := before.UnmarkDeep()
	plainAfter, _ := after.UnmarkDeep()
	same := plainBefore.RawEquals(plainAfter)
	switch {
	case before.IsMarked() && after.IsMarked() && same:
		d.verb = keep
	case !before.IsMarked():
		d.note = "Warning: this attribute value will be marked as sensitive and will not\n" +
			"display in UI output after applying this change."
	case !after.IsMarked():
		d.note = "Warning: this attribute value will no longer be marked as sensitive\n" +
			"after applying this change."
	}
	if same && d.note != "" {
		d.note += " The value is unchanged."
	}
	return d
}
