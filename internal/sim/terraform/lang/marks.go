package lang

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Mark is a label that follows a value through every expression.
type Mark string

// The marks that Terraform puts on values.
const (
	// Sensitive values are hidden from output.
	Sensitive Mark = "sensitive"
	// Ephemeral values are kept out of plans and state.
	Ephemeral Mark = "ephemeral"
)

func markFunctions() table {
	return table{
		"sensitive": sameType(func(value cty.Value) cty.Value { return value.Mark(Sensitive) }),
		"nonsensitive": sameType(func(value cty.Value) cty.Value {
			plain, marks := value.Unmark()
			delete(marks, Sensitive)
			return plain.WithMarks(marks)
		}),
		"ephemeralasnull": sameType(withoutEphemeral),
		"issensitive": returning(cty.Bool, func(args []cty.Value) (cty.Value, error) {
			if !args[0].HasMark(Sensitive) && !args[0].IsKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			return cty.BoolVal(args[0].HasMark(Sensitive)), nil
		}, anything("value")),
	}
}

func sameType(impl func(cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anything("value")},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args[0]), nil },
	})
}

func withoutEphemeral(value cty.Value) cty.Value {
	result, _ := cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if !part.HasMark(Ephemeral) {
			return part, nil
		}
		plain, marks := part.Unmark()
		delete(marks, Ephemeral)
		if plain.IsKnown() {
			plain = cty.NullVal(plain.Type())
		}
		return plain.WithMarks(marks), nil
	})
	return result
}

// quoted names a value in an error, unless that would give a secret away.
func quoted(value cty.Value) string {
	if value.IsMarked() {
		return "(sensitive value)"
	}
	return `"` + value.AsString() + `"`
}
