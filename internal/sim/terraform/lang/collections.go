package lang

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func collectionFunctions() table {
	dynamic := cty.DynamicPseudoType
	lists := cty.Map(cty.List(cty.String))
	measured := anything("value")
	measured.AllowNull = false
	return table{
		"alltrue":   quantifier(false),
		"anytrue":   quantifier(true),
		"coalesce":  coalesceFunction(),
		"index":     returning(cty.Number, index, param("list", dynamic), param("value", dynamic)),
		"length":    returning(cty.Number, length, measured),
		"list":      retired("list", "tolist([ ... ])"),
		"lookup":    lookupFunction(),
		"map":       retired("map", "tomap({ ... })"),
		"matchkeys": matchKeysFunction(),
		"one":       oneFunction(),
		"transpose": returning(lists, transpose, param("values", lists)),
	}
}

func retired(name, instead string) function.Function {
	return function.New(&function.Spec{
		VarParam: new(anything("vals")),
		Type: func([]cty.Value) (cty.Type, error) {
			return cty.NilType, errors.New("the " + name + " function was removed in Terraform 0.15; write " + instead)
		},
	})
}

// quantifier is anytrue or alltrue: one element equal to decisive settles the result.
func quantifier(decisive bool) function.Function {
	return returning(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, item := range args[0].Elements() {
			switch {
			case !item.IsKnown():
				result = cty.UnknownVal(cty.Bool)
				if !decisive {
					return result, nil
				}
			case (!item.IsNull() && item.True()) == decisive:
				return cty.BoolVal(decisive), nil
			}
		}
		return result, nil
	}, param("list", cty.List(cty.Bool)))
}

func coalesceFunction() function.Function {
	candidate := anything("vals")
	candidate.AllowMarked = false
	return function.New(&function.Spec{
		VarParam: &candidate, RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			types := make([]cty.Type, len(args))
			for i, arg := range args {
				types[i] = arg.Type()
			}
			common, _ := convert.UnifyUnsafe(types)
			if common == cty.NilType {
				return common, errors.New("all arguments must have the same type")
			}
			return common, nil
		},
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			for _, arg := range args {
				arg, err := convert.Convert(arg, result)
				if err != nil || !arg.IsKnown() {
					return cty.UnknownVal(result), err
				}
				if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
					return arg, nil
				}
			}
			return cty.NilVal, errors.New("every argument is null or an empty string")
		},
	})
}

func index(args []cty.Value) (cty.Value, error) {
	list := args[0]
	if !list.Type().IsListType() && !list.Type().IsTupleType() {
		return cty.NilVal, errors.New("the first argument must be a list or tuple")
	}
	for position, item := range list.Elements() {
		switch same := item.Equals(args[1]); {
		case !same.IsKnown():
			return cty.UnknownVal(cty.Number), nil
		case same.True():
			return position, nil
		}
	}
	return cty.NilVal, errors.New("item not found; contains() tells whether a list has it")
}

func length(args []cty.Value) (cty.Value, error) {
	value, marks := args[0].Unmark()
	switch ty := value.Type(); {
	case ty == cty.DynamicPseudoType:
		return cty.UnknownVal(cty.Number).WithMarks(marks), nil
	case ty == cty.String:
		return stdlib.Strlen(args[0])
	case ty.IsObjectType():
		return cty.NumberIntVal(int64(len(ty.AttributeTypes()))).WithMarks(marks), nil
	case ty.IsTupleType(), ty.IsCollectionType():
		return args[0].Length(), nil
	}
	return cty.NilVal, errors.New("the argument must be a string, a collection or an object")
}

func lookupFunction() function.Function {
	collection := anything("inputMap")
	collection.AllowNull = false
	key := anything("key")
	key.AllowNull = false
	key.Type = cty.String
	return function.New(&function.Spec{
		Params: []function.Parameter{collection, key}, VarParam: new(anything("default")),
		Type: lookupType, Impl: lookup,
	})
}

func lookupType(args []cty.Value) (cty.Type, error) {
	key, _ := args[1].Unmark()
	switch ty := args[0].Type(); {
	case len(args) > 3:
		return cty.NilType, errors.New("lookup takes a map, a key and at most one default")
	case ty.IsMapType():
		if len(args) == 3 {
			if _, err := convert.Convert(args[2], ty.ElementType()); err != nil {
				return cty.NilType, function.NewArgErrorf(2, "the default must have the type of the map's elements")
			}
		}
		return ty.ElementType(), nil
	case ty == cty.DynamicPseudoType, ty.IsObjectType() && !key.IsKnown():
		return cty.DynamicPseudoType, nil
	case !ty.IsObjectType():
		return cty.NilType, function.NewArgErrorf(0, "lookup needs a map or an object first")
	case ty.HasAttribute(key.AsString()):
		return ty.AttributeType(key.AsString()), nil
	case len(args) == 3:
		return args[2].Type(), nil
	}
	return cty.NilType, function.NewArgErrorf(0,
		"the object has no attribute %s; give a default as the third argument", quoted(args[1]))
}

func lookup(args []cty.Value, result cty.Type) (cty.Value, error) {
	collection, collectionMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	var found cty.Value
	var err error
	switch ty := collection.Type(); {
	case !collection.IsKnown() || !key.IsKnown():
		found = cty.UnknownVal(result)
	case ty.IsObjectType() && ty.HasAttribute(key.AsString()):
		found = collection.GetAttr(key.AsString())
	case ty.IsMapType() && collection.HasIndex(key).True():
		found = collection.Index(key)
	case len(args) == 3:
		found, err = convert.Convert(args[2], result)
	default:
		err = errors.New("the map has no key " + quoted(args[1]) + "; give a default as the third argument")
	}
	if err != nil {
		return cty.NilVal, err
	}
	return found.WithMarks(collectionMarks, keyMarks), nil
}

func matchKeysFunction() function.Function {
	list := cty.List(cty.DynamicPseudoType)
	return function.New(&function.Spec{
		Params: []function.Parameter{param("values", list), param("keys", list), param("searchset", list)},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   matchKeys, RefineResult: notNull,
	})
}

func matchKeys(args []cty.Value, result cty.Type) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType {
		return cty.NilVal, errors.New("keys and searchset must have the same type")
	}
	if args[0].LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("values and keys must have the same length")
	}
	keys, keysErr := convert.Convert(args[1], common)
	wanted, wantedErr := convert.Convert(args[2], common)
	err := errors.Join(keysErr, wantedErr)
	if err != nil || !keys.IsWhollyKnown() || !wanted.IsWhollyKnown() {
		return cty.UnknownVal(result), err
	}
	var matches []cty.Value
	search := wanted.AsValueSlice()
	for position, key := range keys.Elements() {
		if slices.ContainsFunc(search, key.RawEquals) {
			matches = append(matches, args[0].Index(position))
		}
	}
	if len(matches) == 0 {
		return cty.ListValEmpty(result.ElementType()), nil
	}
	return cty.ListVal(matches), nil
}

func oneFunction() function.Function {
	notOne := function.NewArgErrorf(0, "must be a list, set or tuple with no element or one")
	return function.New(&function.Spec{
		Params: []function.Parameter{param("list", cty.DynamicPseudoType)},
		Type: func(args []cty.Value) (cty.Type, error) {
			switch ty := args[0].Type(); {
			case ty.IsListType(), ty.IsSetType():
				return ty.ElementType(), nil
			case ty.IsTupleType() && ty.Length() == 0:
				return cty.DynamicPseudoType, nil
			case ty.IsTupleType() && ty.Length() == 1:
				return ty.TupleElementType(0), nil
			}
			return cty.NilType, notOne
		},
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			switch {
			case !args[0].Length().IsKnown():
				return cty.UnknownVal(result), nil
			case args[0].LengthInt() == 0:
				return cty.NullVal(result), nil
			case args[0].LengthInt() == 1:
				return args[0].AsValueSlice()[0], nil
			}
			return cty.NilVal, notOne
		},
	})
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(args[0].Type()), nil
	}
	owners := map[string][]string{}
	for key, list := range args[0].Elements() {
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, errors.New("the map must hold no null")
		}
		for _, item := range list.Elements() {
			owners[item.AsString()] = append(owners[item.AsString()], key.AsString())
		}
	}
	if len(owners) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	result := map[string]cty.Value{}
	for key, names := range owners {
		result[key] = stringList(names)
	}
	return cty.MapVal(result), nil
}
