package lang

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

func stringFunctions() table {
	return table{
		"endswith":    predicate("suffix", strings.HasSuffix),
		"replace":     onText(replace, "str", "substr", "replace"),
		"startswith":  startsWith(),
		"strcontains": predicate("substr", strings.Contains),
		"timecmp":     returning(cty.Number, compareTimes, param("timestamp_a", cty.String), param("timestamp_b", cty.String)),
	}
}

func predicate(part string, holds func(text, part string) bool) function.Function {
	return returning(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
	}, param("str", cty.String), param(part, cty.String))
}

// startsWith can answer for an unknown string whose start is known, such as "web-${random_pet.a.id}".
func startsWith() function.Function {
	return returning(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		prefix := args[1].AsString()
		if args[0].IsKnown() {
			return cty.BoolVal(strings.HasPrefix(args[0].AsString(), prefix)), nil
		}
		if start := args[0].Range().StringPrefix(); len(start) >= len(prefix) {
			return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	}, function.Parameter{Name: "str", Type: cty.String, AllowUnknown: true}, param("prefix", cty.String))
}

func replace(args ...string) (string, error) {
	text := args[0]
	old := args[1]
	replacement := args[2]
	if len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/' {
		return strings.ReplaceAll(text, old, replacement), nil
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return "", err
	}
	return pattern.ReplaceAllString(text, replacement), nil
}

func compareTimes(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		times[i], err = time.Parse(time.RFC3339, arg.AsString())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "not an RFC 3339 timestamp, such as 2026-01-05T09:00:00Z")
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}

func numberFunctions() table {
	return table{
		"log": onFloats("base", func(number, base float64) float64 { return math.Log(number) / math.Log(base) }),
		"pow": onFloats("power", math.Pow),
		"sum": returning(cty.Number, sum, param("list", cty.DynamicPseudoType)),
	}
}

func onFloats(second string, impl func(a, b float64) float64) function.Function {
	return returning(cty.Number, func(args []cty.Value) (cty.Value, error) {
		a, _ := args[0].AsBigFloat().Float64()
		b, _ := args[1].AsBigFloat().Float64()
		result := impl(a, b)
		if math.IsNaN(result) {
			return cty.NilVal, errors.New("the result is not a real number")
		}
		return cty.NumberFloatVal(result), nil
	}, param("num", cty.Number), param(second, cty.Number))
}

func sum(args []cty.Value) (cty.Value, error) {
	notNumbers := function.NewArgErrorf(0, "must be a list, set or tuple of numbers")
	switch ty := args[0].Type(); {
	case !ty.IsListType() && !ty.IsSetType() && !ty.IsTupleType():
		return cty.NilVal, notNumbers
	case args[0].LengthInt() == 0:
		return cty.NilVal, function.NewArgErrorf(0, "cannot sum an empty list")
	}
	total := cty.Zero
	for _, item := range args[0].Elements() {
		number, err := convert.Convert(item, cty.Number)
		if err != nil || number.IsNull() {
			return cty.NilVal, notNumbers
		}
		total = total.Add(number)
	}
	return total, nil
}

func conversionFunctions() table {
	return table{
		"convert": convertFunction(),
		"tobool":  conversion(cty.Bool), "tonumber": conversion(cty.Number), "tostring": conversion(cty.String),
		"tolist": conversion(cty.List(cty.DynamicPseudoType)),
		"tomap":  conversion(cty.Map(cty.DynamicPseudoType)),
		"toset":  conversion(cty.Set(cty.DynamicPseudoType)),
	}
}

// conversion differs from the library's: it keeps marks where they are, and never prints a secret.
func conversion(want cty.Type) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anything("v")},
		Type:   function.StaticReturnType(want),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result, err := convert.Convert(args[0], want)
			if err == nil && !result.IsKnown() {
				// Terraform forgets what was known of the value, such as that it is not null.
				result = cty.UnknownVal(result.Type()).WithSameMarks(result)
			}
			if err == nil {
				return result, nil
			}
			given := args[0].Type().FriendlyName()
			if args[0].Type() == cty.String && args[0].IsKnown() && !args[0].IsNull() {
				given = quoted(args[0])
			}
			return cty.NilVal, function.NewArgErrorf(0, "cannot convert %s to %s", given, want.FriendlyNameForConstraint())
		},
	})
}

// NumberText writes a known number in full, with no exponent.
func NumberText(number cty.Value) string {
	if whole, accuracy := number.AsBigFloat().Int64(); accuracy == big.Exact && whole != 0 { // zero may have a sign
		return strconv.FormatInt(whole, 10) // a hundred times as fast
	}
	return number.AsBigFloat().Text('f', -1)
}
