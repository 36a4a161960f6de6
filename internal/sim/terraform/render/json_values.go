package render

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// ValueJSON is a value as plain JSON data. Marks are ignored, an unknown attribute is left out and an unknown element is null.
func ValueJSON(value cty.Value) any {
	if isAbsent(value) {
		return nil
	}
	value, _ = value.Unmark()
	switch t := value.Type(); {
	case !value.IsKnown() || value.IsNull():
		return nil
	case t == cty.String:
		return value.AsString()
	case t == cty.Bool:
		return value.True()
	case t == cty.Number && value.AsBigFloat().IsInf():
		return primitive(value)
	case t == cty.Number:
		return json.Number(primitive(value))
	}
	return mapElements(value, func(element cty.Value) (any, bool) { return ValueJSON(element), element.IsKnown() })
}

// mapElements converts a collection's elements. Those not to be kept are left out of an object, but a list keeps its length.
func mapElements(value cty.Value, convert func(cty.Value) (result any, keep bool)) any {
	if t := value.Type(); t.IsObjectType() || t.IsMapType() {
		object := Object{}
		for key, element := range value.Elements() {
			if result, keep := convert(element); keep {
				object[key.AsString()] = result
			}
		}
		return object
	}
	list := []any{}
	for _, element := range value.Elements() {
		result, _ := convert(element)
		list = append(list, result)
	}
	return list
}

// shapeMask mirrors a value's shape, with true where has holds: the form of after_unknown and sensitive_values.
func shapeMask(value cty.Value, has func(cty.Value) bool) any {
	if isAbsent(value) {
		return false
	}
	if has(value) {
		return true
	}
	value, _ = value.Unmark()
	switch t := value.Type(); {
	case value.IsNull() || t.IsPrimitiveType() || t == cty.DynamicPseudoType:
		return false
	case !value.IsKnown() && (t.IsObjectType() || t.IsMapType()):
		return Object{}
	case !value.IsKnown():
		return []any{}
	}
	return mapElements(value, func(element cty.Value) (any, bool) {
		result := shapeMask(element, has)
		holds, isBool := result.(bool)
		return result, holds || !isBool
	})
}

func isUnknown(value cty.Value) bool { return !value.IsKnown() }

// OutputsJSON is the form of `terraform output -json`.
func OutputsJSON(outputs map[string]state.Output) map[string]Object {
	all := make(map[string]Object, len(outputs))
	for name, output := range outputs {
		entry := Object{"sensitive": output.Sensitive}
		if output.Value.IsWhollyKnown() {
			entry["type"] = output.Value.Type()
			entry["value"] = ValueJSON(output.Value)
		}
		all[name] = entry
	}
	return all
}
