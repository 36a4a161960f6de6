package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// saved is a value in a saved plan. Unlike cty's own JSON it keeps unknown parts and sensitive marks.
type saved struct {
	// Type is cty's JSON form of the type, as a string.
	Type      string      `json:"type,omitempty"`
	Value     any         `json:"value"`
	Sensitive state.Paths `json:"sensitive,omitempty"`
}

// unknownPart stands for an unknown value. Known ones are never JSON numbers: numbers are kept as text.
const unknownPart = 0.0

// saveUntyped leaves the type to its caller.
func saveUntyped(value cty.Value) saved {
	plain, sensitive := state.Unmark(value)
	return saved{Value: savePart(plain), Sensitive: sensitive}
}

func typeText(ty cty.Type) string {
	// Only a capsule type has no JSON form, and Terraform's values hold none.
	text, _ := ty.WithoutOptionalAttributesDeep().MarshalJSON()
	return string(text)
}

func savePart(value cty.Value) any {
	switch ty := value.Type(); {
	case !value.IsKnown():
		return unknownPart
	case value.IsNull():
		return nil
	case ty == cty.String:
		return value.AsString()
	case ty == cty.Number:
		return lang.NumberText(value)
	case ty == cty.Bool:
		return value.True()
	case ty.IsObjectType():
		parts := map[string]any{}
		for name := range ty.AttributeTypes() {
			if part := savePart(value.GetAttr(name)); part != nil {
				parts[name] = part
			}
		}
		return parts
	case ty.IsMapType():
		parts := map[string]any{}
		for key, element := range value.Elements() {
			parts[key.AsString()] = savePart(element)
		}
		return parts
	}
	parts := []any{}
	for _, element := range value.Elements() {
		parts = append(parts, savePart(element))
	}
	return parts
}

var errDamaged = errors.New("a value in the saved plan does not fit its type")

func parseType(text string) (cty.Type, error) {
	var ty cty.Type
	if ty.UnmarshalJSON([]byte(text)) != nil {
		return cty.NilType, errDamaged
	}
	return ty, nil
}

func (s saved) restore() (cty.Value, error) {
	ty, err := parseType(s.Type)
	if err != nil {
		return cty.NilVal, err
	}
	return s.restoreAs(ty)
}

func (s saved) restoreAs(ty cty.Type) (cty.Value, error) {
	value, err := restorePart(s.Value, ty)
	if err != nil {
		return cty.NilVal, err
	}
	return state.Mark(value, s.Sensitive), nil
}

func restorePart(part any, ty cty.Type) (cty.Value, error) {
	switch part := part.(type) {
	case nil:
		return cty.NullVal(ty), nil
	case float64:
		return cty.UnknownVal(ty), nil
	case bool:
		if ty == cty.Bool {
			return cty.BoolVal(part), nil
		}
	case string:
		switch ty {
		case cty.Number:
			return cty.ParseNumberVal(part)
		case cty.String:
			return cty.StringVal(part), nil
		}
	case []any:
		return restoreSequence(part, ty)
	case map[string]any:
		return restoreMapping(part, ty)
	}
	return cty.NilVal, errDamaged
}

func restoreSequence(parts []any, ty cty.Type) (cty.Value, error) {
	var types []cty.Type
	if ty.IsTupleType() {
		types = ty.TupleElementTypes()
	} else if ty.IsListType() || ty.IsSetType() {
		types = slices.Repeat([]cty.Type{ty.ElementType()}, len(parts))
	}
	if len(types) != len(parts) {
		return cty.NilVal, errDamaged
	}
	elements := make([]cty.Value, len(parts))
	for i, part := range parts {
		var err error
		elements[i], err = restorePart(part, types[i])
		if err != nil {
			return cty.NilVal, err
		}
	}
	switch {
	case len(parts) == 0:
		return ctyjson.Unmarshal([]byte("[]"), ty)
	case ty.IsListType():
		return cty.ListVal(elements), nil
	case ty.IsSetType():
		return cty.SetVal(elements), nil
	}
	return cty.TupleVal(elements), nil
}

func restoreMapping(parts map[string]any, ty cty.Type) (cty.Value, error) {
	types := map[string]cty.Type{}
	switch {
	case ty.IsObjectType():
		types = ty.AttributeTypes()
	case !ty.IsMapType():
		return cty.NilVal, errDamaged
	case len(parts) == 0:
		return cty.MapValEmpty(ty.ElementType()), nil
	default:
		for key := range parts {
			types[key] = ty.ElementType()
		}
	}
	elements := make(map[string]cty.Value, len(types))
	for name, inner := range types {
		var err error
		elements[name], err = restorePart(parts[name], inner)
		if err != nil {
			return cty.NilVal, err
		}
	}
	if ty.IsObjectType() {
		return cty.ObjectVal(elements), nil
	}
	return cty.MapVal(elements), nil
}

// Values are named values that keep their unknown parts and marks when saved as JSON.
type Values map[string]cty.Value

func (v Values) withoutEphemeral() Values {
	kept := maps.Clone(v)
	maps.DeleteFunc(kept, func(_ string, value cty.Value) bool { return value.HasMarkDeep(lang.Ephemeral) })
	return kept
}

// MarshalJSON leaves out ephemeral values.
func (v Values) MarshalJSON() ([]byte, error) {
	out := map[string]saved{}
	for name, value := range v.withoutEphemeral() {
		entry := saveUntyped(value)
		entry.Type = typeText(value.Type())
		out[name] = entry
	}
	return json.Marshal(out)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Values) UnmarshalJSON(data []byte) error {
	var in map[string]saved
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	*v = Values{}
	for _, name := range slices.Sorted(maps.Keys(in)) {
		value, err := in[name].restore()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		(*v)[name] = value
	}
	return nil
}
