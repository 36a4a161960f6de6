package render

import (
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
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
	scalar    shape = iota
	heredoc         // children are lines
	jsonText        // the child is the decoded document
	object          // children have bare names
	mapping         // children have quoted names
	list            // unchanged children are shown next to changed ones
	set             // unchanged children are counted
	block           // children are attributes, then nested blocks
	unknown         // the child, if any, is the value that goes
	secret          // nothing is shown
	retyped         // the children are the old value and the new
	secretSet       // a nested block that is sensitive as a whole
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

// into descends to an attribute, key or index. cty.NilVal is an element of a set, which has none.
func (c differ) into(key cty.Value) differ {
	inner := differ{untyped: c.untyped}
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
		return secretDiff(before, after, secret)
	case !isAbsent(after) && !after.IsKnown():
		if isNothing(before) || !before.IsKnown() {
			return &diff{verb: add, shape: unknown}
		}
		return &diff{verb: change, shape: unknown, children: []*diff{differ{untyped: c.untyped}.value(before, absent)}}
	case isNothing(before) && isNothing(after):
		return &diff{verb: verbFor(before, after, true), before: "null", after: "null"}
	case !isAbsent(before) && !isAbsent(after) && c.shapeOf(before) != c.shapeOf(after):
		inner := differ{untyped: c.untyped}
		return &diff{verb: change, shape: retyped, children: []*diff{inner.value(before, absent), inner.value(absent, after)}}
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

func secretDiff(before, after cty.Value, as shape) *diff {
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
		d.note = "Warning: this attribute value will be marked as sensitive and will not\ndisplay in UI output after applying this change."
	case !after.IsMarked():
		d.note = "Warning: this attribute value will no longer be marked as sensitive\nafter applying this change."
	}
	if same && d.note != "" {
		d.note += " The value is unchanged."
	}
	return d
}

func elements(value cty.Value) []cty.Value {
	if isNothing(value) {
		return nil
	}
	return value.AsValueSlice()
}

func (c differ) entries(before, after cty.Value, as shape) []*diff {
	var old, next map[string]cty.Value
	if !isAbsent(before) {
		old = before.AsValueMap()
	}
	if !isAbsent(after) {
		next = after.AsValueMap()
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(next))
	slices.Sort(names)
	var children []*diff
	for _, name := range slices.Compact(names) {
		child := c.into(cty.StringVal(name)).value(old[name], next[name])
		if as == object && !c.untyped && isBlank(old[name]) && isBlank(next[name]) {
			child = blankDiff()
		}
		child.name = name
		children = append(children, child)
	}
	return children
}

type comparison func(c differ, before, after cty.Value) *diff

// identities numbers values so that equal ones, and only those, get the same number.
func identities(before, after []cty.Value) (old, next []rune) {
	seen := map[string]rune{}
	number := func(values []cty.Value) []rune {
		numbers := make([]rune, len(values))
		for i, value := range values {
			key := value.GoString()
			if _, known := seen[key]; !known {
				seen[key] = rune(len(seen))
			}
			numbers[i] = seen[key]
		}
		return numbers
	}
	return number(before), number(after)
}

// sequence compares lists by position if they are equally long and nothing has moved, and else by their longest common part.
func (c differ) sequence(before, after []cty.Value, compare comparison) []*diff {
	if len(before) == 0 || len(after) == 0 {
		return c.positions(before, after, compare)
	}
	old, next := identities(before, after)
	moved := false
	for i := 0; len(old) == len(next) && i < len(old) && !moved; i++ {
		moved = old[i] != next[i] && slices.Contains(next, old[i])
	}
	if len(old) == len(next) && !moved {
		return c.positions(before, after, compare)
	}
	var children []*diff
	at := 0
	inner := c.into(absent)
	for _, edit := range append(lcs.DiffRunes(old, next), lcs.Diff{Start: len(old), End: len(old)}) {
		children = append(children, inner.positions(before[at:edit.Start], before[at:edit.Start], compare)...)
		gone := before[edit.Start:edit.End]
		come := after[edit.ReplStart:edit.ReplEnd]
		if len(gone) > 0 && len(come) > 0 && gone[0].Type().IsObjectType() && come[0].Type().IsObjectType() {
			children = append(children, inner.positions(gone, come, compare)...)
		} else {
			children = slices.Concat(children, inner.positions(gone, nil, compare), inner.positions(nil, come, compare))
		}
		at = edit.End
	}
	return children
}

func (c differ) positions(before, after []cty.Value, compare comparison) []*diff {
	children := make([]*diff, max(len(before), len(after)))
	for i := range children {
		old := absent
		next := absent
		if i < len(before) {
			old = before[i]
		}
		if i < len(after) {
			next = after[i]
		}
		children[i] = compare(c.into(cty.NumberIntVal(int64(i))), old, next)
	}
	return children
}

// members compares sets: what goes or stays, then what comes.
func (c differ) members(before, after []cty.Value, compare comparison) []*diff {
	old, next := identities(before, after)
	var children []*diff
	for i, value := range before {
		if slices.Contains(next, old[i]) {
			children = append(children, compare(c.into(absent), value, value))
		} else {
			children = append(children, compare(c.into(absent), value, absent))
		}
	}
	for i, value := range after {
		if !slices.Contains(old, next[i]) {
			children = append(children, compare(c.into(absent), absent, value))
		}
	}
	return children
}
