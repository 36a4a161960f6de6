package schemas

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// Fields lists attributes that are alike, for Block.
type Fields struct {
	Names []string
	provider.Attribute
}

// Required lists arguments that must be set.
func Required(t cty.Type, names ...string) Fields {
	return Fields{names, provider.Attribute{Type: t, Required: true}}
}

// Optional lists arguments that are null unless set.
func Optional(t cty.Type, names ...string) Fields {
	return Fields{names, provider.Attribute{Type: t, Optional: true}}
}

// Defaulted lists arguments that the provider fills in unless they are set.
func Defaulted(t cty.Type, names ...string) Fields {
	return Fields{names, provider.Attribute{Type: t, Optional: true, Computed: true}}
}

// Computed lists results.
func Computed(t cty.Type, names ...string) Fields {
	return Fields{names, provider.Attribute{Type: t, Computed: true}}
}

// Secret returns the same fields, marked sensitive.
func (f Fields) Secret() Fields {
	f.Sensitive = true
	return f
}

// Block writes a block's schema by hand.
func Block(fields ...Fields) *provider.Block {
	block := &provider.Block{Attributes: map[string]*provider.Attribute{}, Blocks: map[string]*provider.NestedBlock{}}
	for _, group := range fields {
		for _, name := range group.Names {
			block.Attributes[name] = &group.Attribute
		}
	}
	return block
}

// Written is a Source written by hand, for a provider that has no generated archive.
type Written map[provider.Kind]map[string]*provider.Block

// Schema implements Source. A provider block that is not listed takes no arguments.
func (w Written) Schema(kind provider.Kind, typeName string) *provider.Schema {
	if block := w[kind][typeName]; block != nil {
		return &provider.Schema{Block: block}
	}
	if kind == provider.Config {
		return &provider.Schema{Block: &provider.Block{}}
	}
	return nil
}

// Types implements Source.
func (w Written) Types(kind provider.Kind) []string { return slices.Sorted(maps.Keys(w[kind])) }
