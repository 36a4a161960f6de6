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

const mockBlocks = "mock_resource{type} mock_data{type} override_resource{} override_data{}"

func (d *decoder) provider(file *File, block *hcl.Block) {
	provider := &config.Provider{ProviderRef: config.ProviderRef{Name: block.Labels[0]}, Range: block.DefRange}
	content, rest, diags := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "alias"}}})
	d.add(diags)
	d.literal(content, "alias", &provider.Alias)
	if file.Providers[provider.ProviderRef] != nil {
		d.add(config.Errorf(block.DefRange, "Duplicate provider block", "This file already configures or mocks %s. Give one of them an alias.", provider))
	}
	provider.Body = rest
	if block.Type == "mock_provider" {
		provider.Body = hcl.EmptyBody()
		file.Mocks[provider.ProviderRef] = d.mock(rest)
	}
	file.Providers[provider.ProviderRef] = provider
}

func (d *decoder) mock(body hcl.Body) *engine.MockProvider {
	content := d.content(body, "source override_during "+mockBlocks)
	mock := &engine.MockProvider{
		Resources: map[string]engine.Override{}, Data: map[string]engine.Override{},
		DuringPlan: d.keyword(content, "override_during", "apply", "plan"),
	}
	// What the block itself says comes first, and wins over the files of its source.
	blocks := content.Blocks
	source := ""
	d.literal(content, "source", &source)
	if source != "" {
		files, diags := d.read(source, func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfmock.hcl") })
		d.add(diags)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			blocks = append(blocks, d.content(files[name].Body, mockBlocks).Blocks...)
		}
	}
	for _, block := range blocks {
		byType := map[string]map[string]engine.Override{"mock_resource": mock.Resources, "mock_data": mock.Data}[block.Type]
		if byType == nil {
			mock.Overrides = append(mock.Overrides, d.override(block, mock.DuringPlan))
		} else if _, known := byType[block.Labels[0]]; !known {
			byType[block.Labels[0]] = d.values(block, d.content(block.Body, "defaults override_during"), "defaults", mock.DuringPlan)
		}
	}
	return mock
}

func (d *decoder) override(block *hcl.Block, duringPlan bool) engine.Override {
	argument := "values"
	wanted := strings.TrimPrefix(block.Type, "override_")
	if wanted == "module" {
		argument = "outputs"
	}
	content := d.content(block.Body, "target! override_during "+argument)
	override := d.values(block, content, argument, duringPlan)
	if content.Attributes["target"] == nil {
		return override
	}
	traversal, diags := hcl.AbsTraversalForExpr(content.Attributes["target"].Expr)
	if !d.add(diags) {
		return override
	}
	override.Target = d.target(traversal)
	if override.Target.IsModule() != (wanted == "module") || (override.Target.Mode == addr.Data) != (wanted == "data") {
		d.add(config.Errorf(traversal.SourceRange(), "Invalid override target", "The target of %s must be a %s block.", block.Type, wanted))
	}
	return override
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
	switch {
	case !d.add(lang.Reword(diags)):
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
		passed[d.providerRef(pair.Key)] = d.providerRef(pair.Value)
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

// Configure returns the configuration with the file's providers in place of its own, and the mocks for one run.
func (f *File) Configure(cfg *config.Config, run *Run) (*config.Config, *engine.Mocks, hcl.Diagnostics) {
	mocks := &engine.Mocks{Providers: map[config.ProviderRef]*engine.MockProvider{}, Overrides: slices.Concat(run.Overrides, f.Overrides)}
	passed := run.Providers
	if passed == nil {
		passed = map[config.ProviderRef]config.ProviderRef{}
		needed := cfg.Requirements()
		for ref := range f.Providers {
			if _, used := needed[cfg.Root.ProviderSource(ref.Name)]; used || ref.Name == "terraform" {
				passed[ref] = ref
			}
		}
	}
	root := copyTree(cfg.Root, nil)
	root.Providers = map[config.ProviderRef]*config.Provider{}
	maps.Copy(root.Providers, cfg.Root.Providers)
	for inModule, inFile := range passed {
		if f.Providers[inFile] == nil {
			return nil, nil, config.Errorf(run.Range, "Missing provider definition", "The providers argument names one that this file neither configures nor mocks.")
		}
		if at, found := outsideReference(f.Providers[inFile], root); found {
			return nil, nil, config.NotSimulated(at, "a test's provider block that refers to anything but a variable of the module")
		}
		renamed := *f.Providers[inFile]
		renamed.ProviderRef = inModule
		root.Providers[inModule] = &renamed
		if f.Mocks[inFile] != nil {
			mocks.Providers[inModule] = f.Mocks[inFile]
		}
	}
	return &config.Config{Root: root, Files: cfg.Files}, mocks, nil
}

// outsideReference finds a name in a test's provider block that would mean nothing within the module.
func outsideReference(block *config.Provider, module *config.Module) (hcl.Range, bool) {
	for _, reference := range config.References(block.Body) {
		if reference.Traversal.RootName() != "var" || module.Variables[reference.Name] == nil {
			return reference.Range, true
		}
	}
	return hcl.Range{}, false
}

func copyTree(module, parent *config.Module) *config.Module {
	twin := *module
	twin.Parent = parent
	twin.Children = make(map[string]*config.Module, len(module.Children))
	for name, child := range module.Children {
		twin.Children[name] = copyTree(child, &twin)
	}
	return &twin
}
