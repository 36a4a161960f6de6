package outline

import (
	"path"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Argument is a `name = expression`. Its parts are functions because few are ever needed.
type Argument struct {
	Line int `json:"line"`
	// Value is the constant, or the word of a keyword such as destroy. It is null for anything else.
	Value func() cty.Value `json:"value"`
	// References holds each with its beginnings: aws_instance.web.id and aws_instance.web.
	References func() []string `json:"references"`
	// Reaches is References, with all that those refer to in turn.
	Reaches   func() []string `json:"reaches"`
	Functions func() []string `json:"functions"`

	expression hcl.Expression
}

func (o *Outline) newArgument(source *hcl.Attribute) *Argument {
	argument := &Argument{Line: source.Range.Start.Line, expression: source.Expr}
	argument.Value = argument.value
	argument.References = argument.references
	argument.Functions = argument.functions
	argument.Reaches = func() []string { return o.follow(path.Dir(source.Range.Filename), argument.references()) }
	return argument
}

func (a *Argument) value() cty.Value {
	if keyword := hcl.ExprAsKeyword(a.expression); keyword != "" && len(a.expression.Variables()) > 0 {
		return cty.StringVal(keyword)
	}
	value, diagnostics := a.expression.Value(&hcl.EvalContext{})
	if diagnostics.HasErrors() || !value.IsWhollyKnown() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value
}

func (a *Argument) references() []string {
	var found []string
	for _, traversal := range a.expression.Variables() {
		name := traversal.RootName()
		if len(traversal) == 1 {
			found = append(found, name)
		}
		for _, step := range traversal[1:] {
			if attribute, named := step.(hcl.TraverseAttr); named {
				name += "." + attribute.Name
				found = append(found, name)
			}
		}
	}
	return sortedSet(found)
}

func (a *Argument) visit(enter func(hclsyntax.Node)) {
	if node, native := a.expression.(hclsyntax.Node); native {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			enter(node)
			return nil
		})
	}
}

func (a *Argument) functions() []string {
	var found []string
	a.visit(func(node hclsyntax.Node) {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			found = append(found, strings.TrimPrefix(call.Name, "core::"))
		}
	})
	return sortedSet(found)
}

// Text joins the literal strings in the expression, with a newline after each string. It is empty for nil.
func (a *Argument) Text() string {
	if a == nil {
		return ""
	}
	var text strings.Builder
	a.visit(func(node hclsyntax.Node) {
		template, isString := node.(*hclsyntax.TemplateExpr)
		if !isString {
			return
		}
		for _, part := range template.Parts {
			if literal, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral && literal.Val.Type() == cty.String {
				text.WriteString(literal.Val.AsString())
			}
		}
		text.WriteByte('\n')
	})
	return text.String()
}

// Constant is Value as text: "true", "22" or the string itself. It is false for nil and for anything else.
func (a *Argument) Constant() (text string, constant bool) {
	if a == nil {
		return "", false
	}
	switch value := a.Value(); {
	case value.IsNull():
	case value.Type() == cty.String:
		return value.AsString(), true
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.True()), true
	case value.Type() == cty.Number:
		return value.AsBigFloat().String(), true
	}
	return "", false
}

// Is reports whether the argument is set to a constant or keyword that reads as text.
func (a *Argument) Is(text string) bool {
	constant, _ := a.Constant()
	return constant == text
}
