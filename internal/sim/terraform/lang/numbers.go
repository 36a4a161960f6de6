package lang

import (
	"errors"
	"math"
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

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

// NumberText writes a known number in full, with no exponent.
func NumberText(number cty.Value) string {
	if whole, accuracy := number.AsBigFloat().Int64(); accuracy == big.Exact && whole != 0 { // zero may have a sign
		return strconv.FormatInt(whole, 10) // a hundred times as fast
	}
	return number.AsBigFloat().Text('f', -1)
}
