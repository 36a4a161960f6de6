package provider

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/dynblock"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Decode evaluates a block's body, with its dynamic blocks and with the attributes that may be
// written as blocks. Marks pass through.
//
// hcldec cannot stand in: it has no attributes as blocks, and it evaluates in the order of a map,
// so that calls such as uuid() would draw in another order each time.
func (b *Block) Decode(body hcl.Body, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return b.decode(dynblock.Expand(body, ctx), ctx)
}

func (b *Block) decode(body hcl.Body, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	b.once.Do(b.derive)
	content, diags := body.Content(b.body)
	if len(content.Attributes)+len(content.Blocks) == 0 && len(b.requiredBlocks) == 0 {
		return b.empty, diags
	}
	values := maps.Clone(b.emptyValues)
	blocks := content.Blocks.ByType()
	for _, name := range slices.Sorted(maps.Keys(content.Attributes)) {
		var problems hcl.Diagnostics
		values[name], problems = decodeAttribute(content.Attributes[name], b.Attributes[name].Type, ctx)
		diags = append(diags, problems...)
	}
	for _, name := range b.requiredBlocks {
		if content.Attributes[name] == nil && blocks[name] == nil {
			blocks[name] = hcl.Blocks{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		var problems hcl.Diagnostics
		values[name], problems = b.nested(name).decodeAll(name, blocks[name], content.MissingItemRange, ctx)
		diags = append(diags, problems...)
		if attribute := content.Attributes[name]; attribute != nil {
			diags = append(diags, errorAt(attribute.NameRange, "Unsupported argument",
				"%s is also written as blocks here. Use one form or the other.", name))
		}
	}
	return cty.ObjectVal(values), diags
}

func errorAt(at hcl.Range, summary, detail string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at}
}

func decodeAttribute(attribute *hcl.Attribute, t cty.Type, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := attribute.Expr.Value(ctx)
	converted, err := convert.Convert(value, t)
	if err == nil {
		return converted, diags
	}
	wrong := errorAt(attribute.Expr.Range(), "Incorrect attribute value type",
		"Inappropriate value for attribute %q: %s.", attribute.Name, err)
	wrong.Context = &attribute.Range
	wrong.Expression = attribute.Expr
	wrong.EvalContext = ctx
	return cty.UnknownVal(t), append(diags, wrong)
}

// decodeAll evaluates the blocks of one type. missing is where one that is lacking would go.
func (n *NestedBlock) decodeAll(
	name string, blocks hcl.Blocks, missing hcl.Range, ctx *hcl.EvalContext,
) (cty.Value, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	var elements []cty.Value
	for _, block := range blocks {
		element, problems := n.decode(block.Body, ctx)
		diags = append(diags, problems...)
		if marked, ok := block.Body.(hcldec.MarkedBody); ok {
			element = element.WithMarks(marked.BodyValueMarks())
		}
		// A dynamic block whose for_each is unknown stands for any number of blocks.
		if unknown, ok := block.Body.(hcldec.UnknownBody); ok && unknown.Unknown() {
			return cty.UnknownVal(n.Absent().Type()), diags
		}
		elements = append(elements, element)
	}
	if problem := n.checkCount(name, blocks, missing); problem != nil {
		diags = append(diags, problem)
	}
	switch {
	case len(elements) == 0:
		return n.Absent(), diags
	case n.Nesting == NestingSingle:
		return elements[0], diags
	case len(elements) > 1 && !cty.CanListVal(elements):
		problem := errorAt(blocks[0].DefRange, "Inconsistent argument types in "+name+" blocks",
			"Each argument must have one type in all of them.")
		return cty.DynamicVal, append(diags, problem)
	case n.Nesting == NestingSet:
		return cty.SetVal(elements), diags
	}
	return cty.ListVal(elements), diags
}

func (n *NestedBlock) checkCount(name string, blocks hcl.Blocks, missing hcl.Range) *hcl.Diagnostic {
	switch {
	case len(blocks) < n.MinItems:
		return errorAt(missing, "Insufficient "+name+" blocks", "At least %d %q blocks are required.", n.MinItems, name)
	case n.Nesting == NestingSingle && len(blocks) > 1:
		return errorAt(blocks[1].DefRange, "Duplicate "+name+" block", "Only one %q block is allowed.", name)
	case n.MaxItems > 0 && len(blocks) > n.MaxItems:
		return errorAt(blocks[n.MaxItems].DefRange, "Too many "+name+" blocks",
			"No more than %d %q blocks are allowed.", n.MaxItems, name)
	}
	return nil
}

// Variables lists the references in a block's body, leaving out the iterators of dynamic blocks.
func (b *Block) Variables(body hcl.Body) []hcl.Traversal {
	return b.variables(dynblock.WalkVariables(body))
}

func (b *Block) variables(node dynblock.WalkVariablesNode) []hcl.Traversal {
	b.once.Do(b.derive)
	found, children := node.Visit(b.body)
	for _, child := range children {
		if nested := b.nested(child.BlockTypeName); nested != nil {
			found = append(found, nested.variables(child.Node)...)
		}
	}
	return found
}
