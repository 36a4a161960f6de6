package engine

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// decode evaluates a body. refs are its references as found without the schema.
func (w *walker) decode(at place, body hcl.Body, refs []config.Reference, schema *provider.Block) (cty.Value, hcl.Diagnostics) {
	if _, isNative := body.(*hclsyntax.Body); !isNative {
		refs = config.ParseReferences(schema.Variables(body))
	}
	ctx, diags := w.context(at, refs)
	if diags.HasErrors() {
		return cty.UnknownVal(schema.ImpliedType()), diags
	}
	value, more := schema.Decode(body, ctx)
	slices.SortStableFunc(more, config.CompareDiagnostics)
	return value, append(diags, lang.Reword(more)...)
}
