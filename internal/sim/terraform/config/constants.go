package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

// constants evaluates what must be known before any module is read: a module's source and version.
// They may use const variables and the local values made from those. Everything else is unknown.
type constants struct {
	*decoder
	module *Module
	input  func(name string) cty.Value
	locals map[string]cty.Value
}

// evaluateSource fills in the call's source and version, and reports whether that could be done.
func (c *constants) evaluateSource(call *ModuleCall) bool {
	if call.source == nil {
		return false
	}
	call.SourceRange = call.source.Range()
	outside := func(ref Reference) bool { return ref.Kind != RefVariable && ref.Kind != RefLocal }
	if slices.ContainsFunc(ExprReferences(call.source), outside) {
		c.errorf(call.SourceRange, "Invalid module source",
			"A source may refer only to const variables and to local values.")
		return false
	}
	switch source := c.evaluate(call.source); {
	case !source.IsKnown():
		c.errorf(call.SourceRange, "Unknown module source",
			"A source must be known when init runs. "+
				"Declare each variable in it with const = true, and give it a value.")
		return false
	case source.Type() != cty.String || source.IsNull() || source.IsMarked():
		c.errorf(call.SourceRange, "Invalid module source", "A source is a string, and cannot be sensitive.")
		return false
	default:
		call.Source = source.AsString()
	}
	if call.version != nil {
		value := c.evaluate(call.version.Expr)
		if !value.IsKnown() {
			c.errorf(call.version.Expr.Range(), "Unknown module version",
				"A version must be known when init runs. "+
					"Declare each variable in it with const = true, and give it a value.")
			return false
		}
		call.Version = c.constraint(hcl.StaticExpr(value, call.version.Expr.Range()), call.version.Range)
	}
	return true
}

func (c *constants) evaluate(expr hcl.Expression) cty.Value {
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: lang.PureFunctions()}
	named := map[RefKind]map[string]cty.Value{RefVariable: {}, RefLocal: {}}
	for _, ref := range ExprReferences(expr) {
		switch ref.Kind {
		case RefVariable:
			named[ref.Kind][ref.Name] = c.variable(ref.Name)
		case RefLocal:
			named[ref.Kind][ref.Name] = c.local(ref.Name)
		default:
			ctx.Variables[ref.Traversal.RootName()] = cty.DynamicVal
		}
	}
	for kind, values := range named {
		ctx.Variables[string(kind)] = cty.ObjectVal(values)
	}
	value, diags := expr.Value(ctx)
	if !c.add(lang.Reword(diags)) {
		return cty.DynamicVal
	}
	return value
}

func (c *constants) variable(name string) cty.Value {
	declared := c.module.Variables[name]
	if declared == nil || !declared.Const {
		return cty.DynamicVal
	}
	value := c.input(name)
	if value == cty.NilVal {
		value = declared.Default
	}
	if value == cty.NilVal {
		return cty.DynamicVal
	}
	if converted, err := declared.Convert(value); err == nil {
		return converted
	}
	return cty.DynamicVal
}

func (c *constants) local(name string) cty.Value {
	if value, seen := c.locals[name]; seen {
		return value
	}
	if c.locals == nil {
		c.locals = map[string]cty.Value{}
	}
	c.locals[name] = cty.DynamicVal // which is what a cycle finds
	if declared := c.module.Locals[name]; declared != nil {
		c.locals[name] = c.evaluate(declared.Expr)
	}
	return c.locals[name]
}
