package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

// Required reports whether the variable has no default.
func (v *Variable) Required() bool { return v.Default == cty.NilVal }

// Parse reads the text of a -var flag, a TF_VAR_ setting or a typed answer. It is a plain string
// unless the variable is declared with a type that is not primitive.
func (v *Variable) Parse(text string) (cty.Value, hcl.Diagnostics) {
	if !v.HasType || v.Type.IsPrimitiveType() {
		return cty.StringVal(text), nil
	}
	name := "<value for var." + v.Name + ">"
	if diags := lang.Screen(name, []byte(text)); diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), name, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	return expr.Value(nil)
}
