package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/memo"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// decode evaluates a body. refs are its references as found without the schema.
func (w *walker) decode(at place, body hcl.Body, refs []config.Reference, schema *provider.Block) (cty.Value, hcl.Diagnostics) {
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		refs = config.ParseReferences(schema.Variables(body))
	}
	ctx, diags := w.context(at, refs)
	if diags.HasErrors() {
		return cty.UnknownVal(schema.ImpliedType()), diags
	}
	if isNative {
		if value, ok := w.decodeQuickly(native, refs, schema, ctx); ok {
			return value, diags
		}
	}
	// Only the whole schema can suggest the name that was meant.
	value, more := schema.Decode(body, ctx)
	slices.SortStableFunc(more, config.CompareDiagnostics)
	return value, append(diags, lang.Reword(more)...)
}

// shortcut decodes one body quickly. A body sets a few of a schema's hundred names, and is decoded
// again by each validate, plan and apply, mostly from the same inputs.
type shortcut struct {
	// narrow has only what the body sets or must set, and unset has the values of all the rest.
	narrow *provider.Block
	unset  map[string]cty.Value
	// pure means that the body calls no function that reads a file, the clock or randomness.
	pure bool
}

type shortcutKey struct {
	body   *hclsyntax.Body
	schema *provider.Block
}

type decodeKey struct {
	shortcutKey
	inputs string
}

var (
	shortcuts   = memo.New[shortcutKey, *shortcut](64)
	emptyValues = memo.New[*provider.Block, map[string]cty.Value](512)
	decoded     = memo.New[decodeKey, cty.Value](64)
)

// decodeQuickly gives up if there is anything to report.
func (w *walker) decodeQuickly(body *hclsyntax.Body, refs []config.Reference, schema *provider.Block, ctx *hcl.EvalContext) (cty.Value, bool) {
	key := decodeKey{shortcutKey: shortcutKey{body, schema}}
	quick := shortcuts.Get(key.shortcutKey, 1, func() *shortcut { return newShortcut(body, schema) })
	repeatable := quick.pure
	if repeatable {
		key.inputs, repeatable = spellInputs(refs, ctx)
	}
	if !repeatable {
		return quick.decode(body, ctx)
	}
	if value, found := decoded.Find(key, 1); found {
		return value, true
	}
	value, ok := quick.decode(body, ctx)
	if ok && w.Sim.Halted() == nil {
		decoded.Put(key, 1, value)
	}
	return value, ok
}

// spellInputs writes out all that the references lead to. It fails if one is large, or leads nowhere.
func spellInputs(refs []config.Reference, ctx *hcl.EvalContext) (string, bool) {
	var text strings.Builder
	for _, ref := range refs {
		value, diags := ref.Traversal.TraverseAbs(ctx)
		if len(diags) > 0 || spend(value, 64) < 0 {
			return "", false
		}
		text.WriteString(value.GoString() + "\n")
	}
	return text.String(), true
}

func newShortcut(body *hclsyntax.Body, schema *provider.Block) *shortcut {
	s := &shortcut{
		narrow: narrowed(schema, body), pure: true,
		unset: emptyValues.Get(schema, 1, schema.EmptyValue().AsValueMap),
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { // it returns only what this does
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			_, pure := lang.PureFunctions()[call.Name]
			s.pure = s.pure && pure
		}
		return nil
	})
	return s
}

func narrowed(schema *provider.Block, body *hclsyntax.Body) *provider.Block {
	written := map[string]bool{}
	for _, block := range body.Blocks {
		written[block.Type] = true
		if block.Type == "dynamic" && len(block.Labels) > 0 {
			written[block.Labels[0]] = true
		}
	}
	narrow := &provider.Block{Attributes: map[string]*provider.Attribute{}, Blocks: map[string]*provider.NestedBlock{}}
	for name, attribute := range schema.Attributes {
		if attribute.Required || written[name] || body.Attributes[name] != nil {
			narrow.Attributes[name] = attribute
		}
	}
	for name, nested := range schema.Blocks {
		if nested.MinItems > 0 || written[name] {
			narrow.Blocks[name] = nested
		}
	}
	return narrow
}

func (s *shortcut) decode(body hcl.Body, ctx *hcl.EvalContext) (cty.Value, bool) {
	set, diags := s.narrow.Decode(body, ctx)
	if len(diags) > 0 || set.IsMarked() || !set.IsKnown() {
		return cty.NilVal, false
	}
	values := maps.Clone(s.unset)
	for _, name := range s.narrow.Names() {
		values[name] = set.GetAttr(name)
	}
	return cty.ObjectVal(values), true
}
