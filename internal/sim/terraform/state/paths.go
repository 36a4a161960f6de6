package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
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

// PathString writes a path as it would follow an address: .tags["Name"].
func PathString(path cty.Path) string {
	var text strings.Builder
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text.WriteString("." + step.Name)
		case cty.IndexStep:
			key, _ := addr.KeyFrom(step.Key)
			text.WriteString(cmp.Or(key.String(), "[...]"))
		}
	}
	return text.String()
}

// Paths have the JSON form of a state file's sensitive_attributes.
type Paths []cty.Path

type pathStep struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// MarshalJSON writes each path as a list of steps.
func (p Paths) MarshalJSON() ([]byte, error) {
	paths := make([][]pathStep, len(p))
	for i, path := range p {
		paths[i] = make([]pathStep, len(path))
		for j, step := range path {
			var err error
			switch out := &paths[i][j]; step := step.(type) {
			case cty.GetAttrStep:
				out.Type = "get_attr"
				out.Value, err = json.Marshal(step.Name)
			case cty.IndexStep:
				out.Type = "index"
				out.Value, err = ctyjson.Marshal(cty.UnknownAsNull(step.Key), cty.DynamicPseudoType)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return json.Marshal(paths)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Paths) UnmarshalJSON(data []byte) error {
	var paths [][]pathStep
	if err := json.Unmarshal(data, &paths); err != nil {
		return err
	}
	*p = nil
	for _, steps := range paths {
		var path cty.Path
		for _, step := range steps {
			var name string
			if step.Type == "get_attr" && json.Unmarshal(step.Value, &name) == nil {
				path = path.GetAttr(name)
			} else if key, err := ctyjson.Unmarshal(step.Value, cty.DynamicPseudoType); err == nil {
				path = path.Index(key)
			} else {
				return fmt.Errorf("a step of an attribute path cannot be read: %w", err)
			}
		}
		*p = append(*p, path)
	}
	return nil
}
