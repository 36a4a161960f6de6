package lang

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// constraint is a type as a variable block writes it.
type constraint struct {
	want     cty.Type
	defaults *typeexpr.Defaults
}

func (c *constraint) apply(value cty.Value) (cty.Value, error) {
	if c.defaults != nil && !value.IsNull() {
		value = c.defaults.Apply(value)
	}
	converted, err := convert.Convert(value, c.want)
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	return converted, nil
}

// convertFunction differs from HCL's own, which knows nothing of optional attributes.
func convertFunction() function.Function {
	var written cty.Type
	decode := func(expr hcl.Expression, _ *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		want, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		if diags.HasErrors() {
			return cty.NilVal, diags
		}
		return cty.CapsuleVal(written, &constraint{want, defaults}), nil
	}
	written = cty.CapsuleWithOps("type constraint", reflect.TypeFor[constraint](), &cty.CapsuleOps{
		ExtensionData: func(key any) any {
			if key == customdecode.CustomExpressionDecoder {
				return customdecode.CustomExpressionDecoderFunc(decode)
			}
			return nil
		},
	})
	return function.New(&function.Spec{
		Params: []function.Parameter{anything("value"), param("type", written)},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return args[1].EncapsulatedValue().(*constraint).apply(args[0])
		},
	})
}

func conversionFunctions() table {
	return table{
		"convert":  convertFunction(),
		"tobool":   conversion(cty.Bool),
		"tonumber": conversion(cty.Number),
		"tostring": conversion(cty.String),
		"tolist":   conversion(cty.List(cty.DynamicPseudoType)),
		"tomap":    conversion(cty.Map(cty.DynamicPseudoType)),
		"toset":    conversion(cty.Set(cty.DynamicPseudoType)),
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
