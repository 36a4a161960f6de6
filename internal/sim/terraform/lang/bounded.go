package lang

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfdojo/tfdojo/internal/sim"
)

const (
	maxProduct = 100_000
	maxPadding = 99_999
)

// boundedFunctions are library functions that one short call could make allocate gigabytes.
// They halt the lab, since try and can would hide a mere error.
func (h Host) boundedFunctions() table {
	return table{
		"setproduct": guarded(stdlib.SetProductFunc, h.checkProduct),
		"format":     guarded(stdlib.FormatFunc, h.checkWidths),
		"formatlist": guarded(stdlib.FormatListFunc, h.checkWidths),
		"indent":     guarded(stdlib.IndentFunc, h.checkIndent),
	}
}

func guarded(fn function.Function, check func(args []cty.Value) error) function.Function {
	open := func(p function.Parameter) function.Parameter {
		p.AllowMarked = true
		p.AllowUnknown = true
		return p
	}
	spec := &function.Spec{
		Type: fn.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			plain := make([]cty.Value, len(args))
			for i, arg := range args {
				plain[i], _ = arg.Unmark()
			}
			if err := check(plain); err != nil {
				return cty.NilVal, err
			}
			return fn.Call(args)
		},
	}
	for _, p := range fn.Params() {
		spec.Params = append(spec.Params, open(p))
	}
	if rest := fn.VarParam(); rest != nil {
		spec.VarParam = new(open(*rest))
	}
	return function.New(spec)
}

func (h Host) tooLarge(format string, args ...any) error {
	if h.Sim == nil {
		return &sim.Halt{Kind: sim.OverLimit, What: fmt.Sprintf(format, args...)}
	}
	return h.Sim.TooLarge(format, args...)
}

func (h Host) checkProduct(sets []cty.Value) error {
	size := 1
	for _, set := range sets {
		if !set.IsKnown() || set.IsNull() || !set.CanIterateElements() {
			return nil
		}
		size *= set.LengthInt()
		if size > maxProduct {
			return h.tooLarge("a setproduct of more than %d elements", maxProduct)
		}
	}
	return nil
}

var hugeWidth = regexp.MustCompile(`%[-+# 0]*(\d*\.)?[1-9]\d{5}`)

func (h Host) checkWidths(args []cty.Value) error {
	if args[0].IsKnown() && hugeWidth.MatchString(args[0].AsString()) {
		return h.tooLarge("a format width above %d", maxPadding)
	}
	return nil
}

func (h Host) checkIndent(args []cty.Value) error {
	switch spaces := args[0]; {
	case !spaces.IsKnown():
	case spaces.LessThan(cty.Zero).True():
		return errors.New("the number of spaces cannot be negative")
	case spaces.GreaterThan(cty.NumberIntVal(maxPadding)).True():
		return h.tooLarge("an indent of more than %d spaces", maxPadding)
	}
	return nil
}
