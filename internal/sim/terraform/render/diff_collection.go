package render

import (
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/zclconf/go-cty/cty"
)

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
	if len(old) == len(next) && !anyMoved(old, next) {
		return c.positions(before, after, compare)
	}
	var children []*diff
	inner := c.into(absent)
	emit := func(before, after []cty.Value) {
		children = append(children, inner.positions(before, after, compare)...)
	}
	at := 0
	for _, edit := range lcs.DiffRunes(old, next) {
		kept := before[at:edit.Start]
		removed := before[edit.Start:edit.End]
		added := after[edit.ReplStart:edit.ReplEnd]
		emit(kept, kept)
		if startsWithObject(removed) && startsWithObject(added) { // Terraform shows these as edited
			emit(removed, added)
		} else {
			emit(removed, nil)
			emit(nil, added)
		}
		at = edit.End
	}
	emit(before[at:], before[at:])
	return children
}

// anyMoved reports whether an element has gone to another position, in lists of one length.
func anyMoved(old, next []rune) bool {
	for i := range old {
		if old[i] != next[i] && slices.Contains(next, old[i]) {
			return true
		}
	}
	return false
}

func startsWithObject(values []cty.Value) bool {
	return len(values) > 0 && values[0].Type().IsObjectType()
}

func (c differ) positions(before, after []cty.Value, compare comparison) []*diff {
	children := make([]*diff, max(len(before), len(after)))
	for i := range children {
		inner := c.into(cty.NumberIntVal(int64(i)))
		children[i] = compare(inner, elementAt(before, i), elementAt(after, i))
	}
	return children
}

func elementAt(values []cty.Value, index int) cty.Value {
	if index < len(values) {
		return values[index]
	}
	return absent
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
