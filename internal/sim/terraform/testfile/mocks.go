package testfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

func (d *decoder) provider(file *File, block *hcl.Block) {
	provider := &config.Provider{ProviderRef: config.ProviderRef{Name: block.Labels[0]}, Range: block.DefRange}
	content, rest, diags := block.Body.PartialContent(aliasSchema)
	d.add(diags)
	d.literal(content, "alias", &provider.Alias)
	if file.Providers[provider.ProviderRef] != nil {
		d.add(config.Errorf(block.DefRange, "Duplicate provider block",
			"This file already configures or mocks %s. Give one of them an alias.", provider))
	}
	provider.Body = rest
	if block.Type == "mock_provider" {
		provider.Body = hcl.EmptyBody()
		file.Mocks[provider.ProviderRef] = d.mock(rest)
	}
	file.Providers[provider.ProviderRef] = provider
}

func (d *decoder) mock(body hcl.Body) *engine.MockProvider {
	content := d.content(body, mockProviderSchema)
	mock := &engine.MockProvider{
		Resources:  map[string]engine.Override{},
		Data:       map[string]engine.Override{},
		DuringPlan: d.keyword(content, "override_during", "apply", "plan"),
	}
	// What the block itself says comes first, and wins over the files of its source.
	for _, block := range slices.Concat(content.Blocks, d.sourceBlocks(content)) {
		switch block.Type {
		case "mock_resource":
			d.mockType(mock.Resources, block, mock.DuringPlan)
		case "mock_data":
			d.mockType(mock.Data, block, mock.DuringPlan)
		default:
			mock.Overrides = append(mock.Overrides, d.override(block, mock.DuringPlan))
		}
	}
	return mock
}

func isMockFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfmock.hcl")
}

// sourceBlocks reads the files in the folder that a mock provider names as its source.
func (d *decoder) sourceBlocks(mock *hcl.BodyContent) hcl.Blocks {
	var source string
	d.literal(mock, "source", &source)
	if source == "" {
		return nil
	}
	files, diags := d.read(source, isMockFile)
	d.add(diags)
	var blocks hcl.Blocks
	for _, name := range slices.Sorted(maps.Keys(files)) {
		blocks = append(blocks, d.content(files[name].Body, mockFileSchema).Blocks...)
	}
	return blocks
}

// mockType adds the defaults of a type, unless an earlier block gave them.
func (d *decoder) mockType(byType map[string]engine.Override, block *hcl.Block, duringPlan bool) {
	typeName := block.Labels[0]
	if _, known := byType[typeName]; known {
		return
	}
	content := d.content(block.Body, mockTypeSchema)
	byType[typeName] = d.values(block, content, "defaults", duringPlan)
}

func (d *decoder) override(block *hcl.Block, duringPlan bool) engine.Override {
	argument := "values"
	wanted := strings.TrimPrefix(block.Type, "override_")
	if wanted == "module" {
		argument = "outputs"
	}
	content := d.content(block.Body, overrideSchema(argument))
	override := d.values(block, content, argument, duringPlan)
	if content.Attributes["target"] == nil {
		return override
	}
	traversal, diags := hcl.AbsTraversalForExpr(content.Attributes["target"].Expr)
	if !d.add(diags) {
		return override
	}
	override.Target = d.target(traversal)
	if kindOf(override.Target) != wanted {
		d.add(config.Errorf(traversal.SourceRange(), "Invalid override target", "The target of %s must be a %s block.", block.Type, wanted))
	}
	return override
}

// kindOf is the keyword of the block that a target names.
func kindOf(target addr.Target) string {
	switch {
	case target.IsModule():
		return "module"
	case target.Mode == addr.Data:
		return "data"
	}
	return "resource"
}

func (d *decoder) values(block *hcl.Block, content *hcl.BodyContent, argument string, duringPlan bool) engine.Override {
	override := engine.Override{Range: block.DefRange, DuringPlan: duringPlan}
	if content.Attributes["override_during"] != nil {
		override.DuringPlan = d.keyword(content, "override_during", "apply", "plan")
	}
	attribute := content.Attributes[argument]
	if attribute == nil {
		return override
	}
	value, diags := attribute.Expr.Value(&hcl.EvalContext{Functions: lang.PureFunctions()})
	d.add(lang.Reword(diags))
	switch {
	case diags.HasErrors():
	case value.IsNull() || !value.Type().IsObjectType():
		d.add(config.Errorf(attribute.Expr.Range(), "Invalid "+argument, `%s must be an object, as in { id = "example" }.`, argument))
	default:
		override.Values, _ = value.UnmarkDeep()
	}
	return override
}

func (d *decoder) providerMap(expr hcl.Expression) map[config.ProviderRef]config.ProviderRef {
	pairs, diags := hcl.ExprMap(expr)
	d.add(diags)
	passed := map[config.ProviderRef]config.ProviderRef{}
	for _, pair := range pairs {
		inModule := d.providerRef(pair.Key)
		passed[inModule] = d.providerRef(pair.Value)
	}
	return passed
}

func (d *decoder) providerRef(expr hcl.Expression) config.ProviderRef {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if !d.add(diags) {
		return config.ProviderRef{}
	}
	ref := config.ProviderRef{Name: traversal.RootName()}
	if len(traversal) > 1 {
		ref.Alias = addr.StepName(traversal[1])
	}
	return ref
}
