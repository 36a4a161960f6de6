package testfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

// Configure returns the configuration with the file's providers in place of its own, and the mocks for one run.
func (f *File) Configure(cfg *config.Config, run *Run) (*config.Config, *engine.Mocks, hcl.Diagnostics) {
	mocks := &engine.Mocks{
		Providers: map[config.ProviderRef]*engine.MockProvider{},
		Overrides: slices.Concat(run.Overrides, f.Overrides),
	}
	root := copyTree(cfg.Root, nil)
	root.Providers = map[config.ProviderRef]*config.Provider{}
	maps.Copy(root.Providers, cfg.Root.Providers)
	passed := f.passedProviders(cfg, run)
	byName := func(a, b config.ProviderRef) int { return strings.Compare(a.String(), b.String()) }
	for _, inModule := range slices.SortedFunc(maps.Keys(passed), byName) {
		inFile := passed[inModule]
		if f.Providers[inFile] == nil {
			return nil, nil, config.Errorf(run.Range, "Missing provider definition",
				"The providers argument names one that this file neither configures nor mocks.")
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

// passedProviders maps the module's providers to the file's. Unless the run says how, each that the module needs keeps its name.
func (f *File) passedProviders(cfg *config.Config, run *Run) map[config.ProviderRef]config.ProviderRef {
	if run.Providers != nil {
		return run.Providers
	}
	passed := map[config.ProviderRef]config.ProviderRef{}
	needed := cfg.Requirements()
	for ref := range f.Providers {
		if _, used := needed[cfg.Root.ProviderSource(ref.Name)]; used || ref.Name == "terraform" {
			passed[ref] = ref
		}
	}
	return passed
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
	copied := *module
	copied.Parent = parent
	copied.Children = make(map[string]*config.Module, len(module.Children))
	for name, child := range module.Children {
		copied.Children[name] = copyTree(child, &copied)
	}
	return &copied
}
