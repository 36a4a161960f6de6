package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// Mocks are the mock_provider and override blocks in force for one test run.
type Mocks struct {
	// Providers are the root module's provider configurations that are mocked.
	Providers map[config.ProviderRef]*MockProvider
	// Overrides are override_resource, override_data and override_module blocks. The first that matches wins.
	Overrides []Override
}

// MockProvider is a mock_provider block.
type MockProvider struct {
	// Resources and Data are the mock_resource and mock_data blocks, by type. Their Target is unused.
	Resources, Data map[string]Override
	// DuringPlan is `override_during = plan`, for types with no entry.
	DuringPlan bool
	// Overrides apply only to what this provider manages.
	Overrides []Override
}

// Override gives values for a resource's computed attributes, or for a module's outputs.
type Override struct {
	Target addr.Target
	// Values is an object, or cty.NilVal for none.
	Values     cty.Value
	DuringPlan bool
	Range      hcl.Range
}

func (m *Mocks) forModule(at addr.Module) *Override {
	if m == nil {
		return nil
	}
	return firstOverride(m.Overrides, func(target addr.Target) bool {
		return target.IsModule() && (target.Module == at || target.Module == at.Static())
	})
}

func firstOverride(overrides []Override, matches func(addr.Target) bool) *Override {
	if index := slices.IndexFunc(overrides, func(o Override) bool { return matches(o.Target) }); index >= 0 {
		return &overrides[index]
	}
	return nil
}

// overrideOutputs stands in for all that is in a module. An output that is not given is null.
func (m *module) overrideOutputs(values cty.Value) {
	for name := range m.config.Outputs {
		value := attributeOf(values, name)
		if value == cty.NilVal {
			value = cty.NullVal(cty.DynamicPseudoType)
		}
		m.values["output."+name] = value
	}
}

// mock is the stand-in for this instance's provider, or nil.
func (i *instance) mock() *mockClient {
	if i.Mocks == nil {
		return nil
	}
	var mocked *MockProvider
	byName := func(a, b config.ProviderRef) int { return strings.Compare(a.Name, b.Name) }
	for _, ref := range slices.SortedFunc(maps.Keys(i.Mocks.Providers), byName) {
		if i.provider == (addr.Provider{Source: i.Config.Root.ProviderSource(ref.Name), Alias: ref.Alias}) {
			mocked = i.Mocks.Providers[ref]
		}
	}
	names := func(target addr.Target) bool {
		return !target.IsModule() && (target.Contains(i.at) || target.Instance == i.at.Static().Instance(addr.NoKey))
	}
	override := firstOverride(i.Mocks.Overrides, names)
	if override == nil && mocked != nil {
		override = firstOverride(mocked.Overrides, names)
		if override == nil {
			override = mocked.defaultsFor(i.at.Resource)
		}
	}
	if override == nil {
		return nil
	}
	return &mockClient{
		Override: *override,
		sim:      i.Sim,
		schema:   i.schema.Block,
		applying: i.phase == applying,
		planned:  i.planned,
	}
}

func (m *MockProvider) defaultsFor(at addr.Resource) *Override {
	byType := m.Resources
	if at.Mode == addr.Data {
		byType = m.Data
	}
	if defaults, found := byType[at.Type]; found {
		return &defaults
	}
	return &Override{DuringPlan: m.DuringPlan}
}
