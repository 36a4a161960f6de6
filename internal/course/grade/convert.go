package grade

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
)

// wanted says which parts of a value the conditions refer to. Nil is all of it.
type wanted map[string]wanted

// add records a path, below which everything is wanted.
func (w wanted) add(path ...string) {
	for index, key := range path {
		below, known := w[key]
		switch {
		case index == len(path)-1:
			w[key] = nil
			return
		case known && below == nil:
			return
		case !known:
			below = wanted{}
			w[key] = below
		}
		w = below
	}
}

// below says whether anything at a path is wanted, and what.
func (w wanted) below(path ...string) (wanted, bool) {
	for _, key := range path {
		next, listed := w[key]
		if !listed {
			return nil, w == nil
		}
		w = next
	}
	return w, true
}

var null = cty.NullVal(cty.DynamicPseudoType)

// convert turns the wanted parts of JSON-tagged data into a value for conditions. Every field is
// there even if empty, a duration is seconds, and a function is called only if it is wanted.
func convert(data any, want wanted) cty.Value {
	switch data := data.(type) {
	case nil:
		return null
	case cty.Value:
		return loosen(data, want)
	case time.Duration:
		return cty.NumberFloatVal(data.Seconds())
	case time.Time:
		return cty.StringVal(data.Format(time.RFC3339))
	case json.Number:
		return cty.MustParseNumberVal(data.String())
	case json.RawMessage:
		var decoded any
		_ = json.Unmarshal(data, &decoded) // what is not JSON reads as null
		return convert(decoded, want)
	case []byte:
		return cty.StringVal(strings.ToValidUTF8(string(data), "\uFFFD"))
	}
	return convertByKind(reflect.ValueOf(data), want)
}

// loosen gives a value the same shape as the rest of a view, so that it can equal a literal: tuples
// and objects, no marks, and null for what is unknown.
func loosen(value cty.Value, want wanted) cty.Value {
	value, _ = value.Unmark()
	switch {
	case value.IsNull() || !value.IsKnown():
		return null
	case value.Type().IsObjectType() || value.Type().IsMapType():
		return convert(value.AsValueMap(), want)
	case value.CanIterateElements():
		return convert(value.AsValueSlice(), nil)
	}
	return value
}

func convertByKind(value reflect.Value, want wanted) cty.Value {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return cty.BoolVal(value.Bool())
	case kind == reflect.String:
		return cty.StringVal(strings.ToValidUTF8(value.String(), "\uFFFD"))
	case value.CanInt():
		return cty.NumberIntVal(value.Int())
	case value.CanUint():
		return cty.NumberUIntVal(value.Uint())
	case value.CanFloat():
		return cty.NumberFloatVal(value.Float())
	case kind == reflect.Slice, kind == reflect.Array:
		items := make([]cty.Value, value.Len())
		for index := range items {
			items[index] = convert(value.Index(index).Interface(), nil)
		}
		return cty.TupleVal(items)
	case kind == reflect.Map, kind == reflect.Struct:
		attributes := map[string]cty.Value{}
		members(value, func(name string, member reflect.Value) {
			if below, used := want.below(name); used {
				attributes[name] = convert(member.Interface(), below)
			}
		})
		return cty.ObjectVal(attributes)
	case kind == reflect.Pointer && !value.IsNil():
		return convert(value.Elem().Interface(), want)
	case kind == reflect.Func && !value.IsNil():
		return convert(value.Call(nil)[0].Interface(), want)
	}
	return null
}

// members visits a map's entries, or a struct's tagged fields with those of the structs that it embeds.
func members(value reflect.Value, visit func(name string, member reflect.Value)) {
	if value.Kind() == reflect.Map {
		for key, member := range value.Seq2() {
			visit(fmt.Sprint(key.Interface()), member)
		}
		return
	}
	for field, member := range value.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		embedded := reflect.Indirect(member)
		switch {
		case name == "" && field.Anonymous && embedded.Kind() == reflect.Struct:
			members(embedded, visit)
		case name != "" && name != "-" && field.IsExported():
			visit(name, member)
		}
	}
}
