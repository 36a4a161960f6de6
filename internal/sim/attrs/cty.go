package attrs

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// FromObject converts a Terraform object that carries no marks. A null object gives nil.
func FromObject(object cty.Value) Map {
	plain, _ := FromValue(object).(map[string]any)
	return plain
}

// FromValue converts a Terraform value that carries no marks to a plain one.
func FromValue(value cty.Value) any {
	t := value.Type()
	switch {
	case !value.IsKnown():
		return Unknown
	case value.IsNull():
		return nil
	case t == cty.String:
		return value.AsString()
	case t == cty.Bool:
		return value.True()
	case t == cty.Number:
		number, _ := value.AsBigFloat().Float64()
		return number
	case t.IsObjectType():
		plain := map[string]any{}
		for name := range t.AttributeTypes() {
			if inner := FromValue(value.GetAttr(name)); inner != nil {
				plain[name] = inner
			}
		}
		return plain
	case t.IsMapType():
		plain := map[string]any{}
		for key, element := range value.Elements() {
			if inner := FromValue(element); inner != nil {
				plain[key.AsString()] = inner
			}
		}
		return plain
	}
	list := make([]any, 0, value.LengthInt())
	for _, element := range value.Elements() {
		list = append(list, FromValue(element))
	}
	return list
}

// ToValue converts a plain value to type t. Names that t lacks are dropped, and a value of
// another shape becomes null.
func ToValue(plain any, t cty.Type) cty.Value {
	if t == cty.DynamicPseudoType {
		return toOwnType(plain)
	}
	switch plain := plain.(type) {
	case unknown:
		return cty.UnknownVal(t)
	case string:
		if t == cty.String {
			return cty.StringVal(plain)
		}
	case bool:
		if t == cty.Bool {
			return cty.BoolVal(plain)
		}
		return ToValue(strconv.FormatBool(plain), t)
	case float64:
		if t == cty.Number {
			return toNumber(plain)
		}
		return ToValue(strconv.FormatFloat(plain, 'f', -1, 64), t)
	case []any:
		return toSequence(plain, t)
	case map[string]any:
		return toMapping(plain, t)
	}
	return cty.NullVal(t)
}

// toOwnType converts a value that no schema types, as jsondecode would.
func toOwnType(plain any) cty.Value {
	switch plain := plain.(type) {
	case unknown:
		return cty.DynamicVal
	case string:
		return cty.StringVal(plain)
	case bool:
		return cty.BoolVal(plain)
	case float64:
		return toNumber(plain)
	case []any:
		elements := make([]cty.Value, len(plain))
		for i, element := range plain {
			elements[i] = toOwnType(element)
		}
		return cty.TupleVal(elements)
	case map[string]any:
		values := make(map[string]cty.Value, len(plain))
		for name, element := range plain {
			values[name] = toOwnType(element)
		}
		return cty.ObjectVal(values)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// toNumber keeps a fraction equal to the same digits in a configuration, which has more precision.
func toNumber(number float64) cty.Value {
	if whole := int64(number); float64(whole) == number {
		return cty.NumberIntVal(whole)
	}
	return cty.MustParseNumberVal(strconv.FormatFloat(number, 'g', -1, 64))
}

func toSequence(list []any, t cty.Type) cty.Value {
	if !t.IsListType() && !t.IsSetType() {
		return cty.NullVal(t)
	}
	elements := make([]cty.Value, len(list))
	for i, element := range list {
		elements[i] = ToValue(element, t.ElementType())
	}
	return Collect(elements, t)
}

// Collect makes a list or a set, whichever t is.
func Collect(elements []cty.Value, t cty.Type) cty.Value {
	switch {
	case t.IsSetType() && len(elements) == 0:
		return cty.SetValEmpty(t.ElementType())
	case t.IsSetType():
		return cty.SetVal(elements)
	case len(elements) == 0:
		return cty.ListValEmpty(t.ElementType())
	}
	return cty.ListVal(elements)
}

func toMapping(plain map[string]any, t cty.Type) cty.Value {
	values := make(map[string]cty.Value, len(plain))
	switch {
	case t.IsObjectType():
		for name, inner := range t.AttributeTypes() {
			values[name] = ToValue(plain[name], inner)
		}
		return cty.ObjectVal(values)
	case !t.IsMapType():
		return cty.NullVal(t)
	case len(plain) == 0:
		return cty.MapValEmpty(t.ElementType())
	}
	for key, element := range plain {
		values[key] = ToValue(element, t.ElementType())
	}
	return cty.MapVal(values)
}
