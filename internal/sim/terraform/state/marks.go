package state

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

// HasMarks is cty's ContainsMarked without its cost of sorting every object's names and building paths.
func HasMarks(value cty.Value) bool {
	switch ty := value.Type(); {
	case value.IsMarked():
		return true
	case ty.IsPrimitiveType() || ty.IsSetType() || value.IsNull() || !value.IsKnown():
		return false // a set carries the marks of its elements
	case ty.IsObjectType():
		for name := range ty.AttributeTypes() {
			if HasMarks(value.GetAttr(name)) {
				return true
			}
		}
	case value.CanIterateElements() && value.LengthInt() > 0:
		for _, element := range value.Elements() {
			if HasMarks(element) {
				return true
			}
		}
	}
	return false
}

// Unmark splits a value into its plain form and the paths, sorted, at which it was sensitive.
func Unmark(value cty.Value) (cty.Value, []cty.Path) {
	if !HasMarks(value) {
		return value, nil
	}
	plain, marked := value.UnmarkDeepWithPaths()
	var paths []cty.Path
	for _, at := range marked {
		if _, sensitive := at.Marks[lang.Sensitive]; sensitive {
			paths = append(paths, at.Path)
		}
	}
	slices.SortFunc(paths, func(a, b cty.Path) int { return cmp.Compare(PathString(a), PathString(b)) })
	return plain, paths
}

// Mark makes a value sensitive at each of the paths that it has.
func Mark(value cty.Value, paths []cty.Path) cty.Value {
	if len(paths) == 0 {
		return value
	}
	marks := make([]cty.PathValueMarks, len(paths))
	for i, path := range paths {
		marks[i] = cty.PathValueMarks{Path: path, Marks: cty.NewValueMarks(lang.Sensitive)}
	}
	return value.MarkWithPaths(marks)
}
