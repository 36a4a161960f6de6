package lang

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// templateFunctions gives templates the functions in all, which it may still be filling.
func (h Host) templateFunctions(all *hcl.EvalContext) table {
	templates := &renderer{host: h, functions: all}
	vars := function.Parameter{Name: "vars", Type: cty.DynamicPseudoType, AllowMarked: true}
	return table{
		"templatefile": function.New(&function.Spec{
			Params: []function.Parameter{param("path", cty.String), vars},
			Type:   function.StaticReturnType(cty.DynamicPseudoType), Impl: templates.file,
		}),
		"templatestring": function.New(&function.Spec{
			Params: []function.Parameter{param("template", customdecode.ExpressionClosureType), vars},
			Type:   function.StaticReturnType(cty.String), Impl: templates.text,
		}),
	}
}

type renderer struct {
	host      Host
	functions *hcl.EvalContext
	busy      bool
}

func (r *renderer) file(args []cty.Value, _ cty.Type) (cty.Value, error) {
	source, err := r.host.readText(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	return r.render(args[0].AsString(), source, args[1])
}

func (r *renderer) text(args []cty.Value, _ cty.Type) (cty.Value, error) {
	closure := customdecode.ExpressionClosureFromVal(args[0])
	switch closure.Expression.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
	default:
		return cty.NilVal, function.NewArgErrorf(0,
			"it must be a reference to a string that is defined elsewhere, such as local.template")
	}
	value, diags := closure.Value()
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	source, marks := value.Unmark()
	if !source.IsKnown() {
		return cty.UnknownVal(cty.String).WithMarks(marks), nil
	}
	if source.Type() != cty.String || source.IsNull() {
		return cty.NilVal, function.NewArgErrorf(0, "it must be a string")
	}
	result, err := r.render("<templatestring argument>", source.AsString(), args[1])
	if err != nil {
		return cty.NilVal, err
	}
	return convert.Convert(result.WithMarks(marks), cty.String)
}

func (r *renderer) render(name, source string, vars cty.Value) (cty.Value, error) {
	if r.busy {
		return cty.NilVal, errors.New("a template cannot call templatefile or templatestring")
	}
	r.busy = true
	defer func() { r.busy = false }()

	if limit := screenTemplate(name, []byte(source)); limit != nil {
		return cty.NilVal, r.host.tooLarge("%s", limit.What)
	}
	template, diags := hclsyntax.ParseTemplate([]byte(source), name, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, templateError(diags)
	}
	vars, marks := vars.UnmarkDeep()
	variables, err := templateVariables(template, vars)
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	ctx := r.functions.NewChild()
	ctx.Variables = variables
	result, diags := template.Value(ctx)
	if diags.HasErrors() {
		return cty.NilVal, templateError(Reword(diags))
	}
	return result.WithMarks(marks), nil
}

func templateError(diags hcl.Diagnostics) error {
	return fmt.Errorf("%s: %s; %s", diags[0].Subject, diags[0].Summary, strings.TrimSuffix(diags[0].Detail, "."))
}

func templateVariables(template hcl.Expression, vars cty.Value) (map[string]cty.Value, error) {
	if !vars.Type().IsMapType() && !vars.Type().IsObjectType() {
		return nil, errors.New(`it must be a map, such as { name = "web" }`)
	}
	variables := map[string]cty.Value{}
	maps.Copy(variables, vars.AsValueMap())
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !hclsyntax.ValidIdentifier(name) {
			return nil, fmt.Errorf(
				"%q cannot name a template variable: start with a letter, then use letters, digits and underscores",
				name)
		}
	}
	for _, use := range template.Variables() {
		name := use.RootName()
		if _, given := variables[name]; !given {
			remedy := "Add it to the map; or, if the shell should expand it, write $${" + name + "}"
			if len(use) > 1 {
				remedy = "A template sees only the map: pass the value in it, and use its key"
			}
			return nil, fmt.Errorf(
				"vars map does not contain key %q, referenced at %s. %s", name, use[0].SourceRange(), remedy)
		}
	}
	return variables, nil
}
