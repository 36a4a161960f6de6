package provider_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

func decode(t *testing.T, schema *provider.Block, source string) (cty.Value, hcl.Diagnostics) {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return schema.Decode(file.Body, &hcl.EvalContext{})
}

// withRule is a schema whose one kind of block, rule, has the one argument v.
func withRule(rule provider.NestedBlock, v provider.Attribute) *provider.Block {
	rule.Block = &provider.Block{Attributes: map[string]*provider.Attribute{"v": &v}}
	return &provider.Block{Blocks: map[string]*provider.NestedBlock{"rule": &rule}}
}

func TestBlocksAreHeldToTheirSchema(t *testing.T) {
	anything := provider.Attribute{Type: cty.DynamicPseudoType, Optional: true}
	single := withRule(provider.NestedBlock{Nesting: provider.NestingSingle}, anything)
	oneOrTwo := withRule(provider.NestedBlock{Nesting: provider.NestingList, MinItems: 1, MaxItems: 2}, anything)
	asBlocks := &provider.Block{Attributes: map[string]*provider.Attribute{
		"rule": {Type: cty.List(cty.EmptyObject), Required: true},
	}}
	for _, c := range []struct {
		schema       *provider.Block
		source, want string
	}{
		{single, "rule {}", ""},
		{single, "rule {}\nrule {}", "Duplicate rule block"},
		{oneOrTwo, "", "Insufficient rule blocks"},
		{oneOrTwo, "rule {}\nrule {}\nrule {}", "Too many rule blocks"},
		{oneOrTwo, "rule { v = 1 }\nrule { v = [] }", "Inconsistent argument types in rule blocks"},
		{asBlocks, "rule {}", ""},
		{asBlocks, "rule = []", ""},
		{asBlocks, "", "Insufficient rule blocks"},
		{asBlocks, "rule = []\nrule {}", "Unsupported argument"},
	} {
		_, diags := decode(t, c.schema, c.source)
		got := ""
		for _, diag := range diags {
			got += diag.Summary
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

func TestASetThatHoldsASecretIsSensitiveAsAWhole(t *testing.T) {
	secret := provider.Attribute{Type: cty.String, Optional: true, Sensitive: true}
	for nesting, want := range map[provider.Nesting]string{
		provider.NestingSingle: ".rule.v",
		provider.NestingList:   ".rule[0].v",
		provider.NestingSet:    ".rule",
	} {
		schema := withRule(provider.NestedBlock{Nesting: nesting}, secret)
		value, _ := decode(t, schema, `rule { v = "a" }`)
		var got []string
		for _, path := range schema.SensitivePaths(value) {
			got = append(got, state.PathString(path))
		}
		if !slices.Equal(got, []string{want}) || len(schema.SensitivePaths(schema.EmptyValue())) > 0 {
			t.Errorf("%s: got %q, want %q", nesting, got, want)
		}
	}
}
