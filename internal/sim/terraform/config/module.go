package config

import (
	"fmt"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// assembly gathers the blocks of a folder's files into one module.
type assembly struct {
	*decoder
	module *Module
	// requiredAt is the module's required_providers block.
	requiredAt hcl.Range
}

func newModule(path addr.Module, dir string) *Module {
	return &Module{
		Path: path, Dir: dir, Children: map[string]*Module{}, RequiredProviders: map[string]*RequiredProvider{},
		Providers: map[ProviderRef]*Provider{}, Variables: map[string]*Variable{}, Locals: map[string]*Local{},
		Outputs: map[string]*Output{}, Calls: map[string]*ModuleCall{}, Resources: map[addr.Resource]*Resource{},
		Checks: map[string]*Check{},
	}
}

func (a *assembly) assemble(items, overrides []*item) {
	items, overrides = a.applyOverrides(items, overrides)
	for _, item := range items {
		decoded, diags := item.decode()
		a.add(diags)
		a.declare(decoded)
	}
	for _, item := range overrides {
		decoded, diags := item.decode()
		a.add(diags)
		a.override(decoded)
	}
}

func (a *assembly) declare(decoded any) {
	m := a.module
	switch block := decoded.(type) {
	case *settings:
		a.declareSettings(block)
	case *Provider:
		if first := m.Providers[block.ProviderRef]; first != nil {
			a.errorf(block.Range, "Duplicate provider configuration", "%s is already configured at %s. Give this block an alias of its own.", block, place(first.Range))
		}
		m.Providers[block.ProviderRef] = block
	case *Variable:
		if first := claim(m.Variables, block.Name, block); first != nil {
			a.duplicate("Duplicate variable declaration", "var."+block.Name, block.Range, first.Range)
		}
	case []*Local:
		for _, local := range block {
			if first := claim(m.Locals, local.Name, local); first != nil {
				a.duplicate("Duplicate local value definition", "local."+local.Name, local.Range, first.Range)
			}
		}
	case *Output:
		if first := claim(m.Outputs, block.Name, block); first != nil {
			a.duplicate("Duplicate output definition", "The output "+block.Name, block.Range, first.Range)
		}
	case *ModuleCall:
		call := *block // its source is settled for this one place in the tree
		if first := claim(m.Calls, block.Name, &call); first != nil {
			a.duplicate("Duplicate module call", "module."+block.Name, block.Range, first.Range)
		}
	case *Resource:
		if first := claim(m.Resources, block.Addr, block); first != nil {
			a.duplicate(fmt.Sprintf("Duplicate %s %q configuration", block.Block.Type, block.Addr.Type), block.Addr.Local(), block.Range, first.Range)
		}
	case *Check:
		if first := claim(m.Checks, block.Name, block); first != nil {
			a.duplicate(fmt.Sprintf("Duplicate check %q configuration", block.Name), "check."+block.Name, block.Range, first.Range)
		} else if block.Data != nil {
			a.declare(block.Data)
		}
	case *Moved:
		m.Moved = append(m.Moved, block)
	case *Removed:
		m.Removed = append(m.Removed, block)
	case *Import:
		m.Imports = append(m.Imports, block)
	}
}

// claim stores a block under its name, unless there is one already, which it returns.
func claim[K comparable, V any](blocks map[K]*V, name K, block *V) *V {
	if first := blocks[name]; first != nil {
		return first
	}
	blocks[name] = block
	return nil
}

func place(at hcl.Range) string { return fmt.Sprintf("%s line %d", at.Filename, at.Start.Line) }

func (a *assembly) duplicate(summary, name string, at, first hcl.Range) {
	a.errorf(at, summary, "%s is already declared at %s. All the files in a folder form one module: rename or remove one of the two.", name, place(first))
}

func (a *assembly) declareSettings(block *settings) {
	m := a.module
	m.RequiredVersions = append(m.RequiredVersions, block.versions...)
	for _, backend := range block.backends {
		if first := m.Backend; first != nil {
			summary := "Duplicate 'backend' configuration block"
			at := backend.Range
			if first.Type == "cloud" && backend.Type == "cloud" {
				summary = "Duplicate HCP Terraform configurations"
			} else if first.Type == "cloud" || backend.Type == "cloud" {
				summary = "Conflicting 'cloud' and 'backend' configuration blocks are present"
				if backend.Type == "cloud" {
					at = first.Range
				}
			}
			a.errorf(at, summary, "State is kept in one place, but both %s and %s choose one. Remove one of the two blocks.", place(first.Range), place(backend.Range))
		}
		m.Backend = backend
	}
	for _, required := range block.required {
		if a.requiredAt.Filename != "" {
			a.errorf(required.at, "Duplicate required providers configuration", "A module has one required_providers block. Move these entries to the one at %s.", place(a.requiredAt))
		}
		a.requiredAt = required.at
		a.require(required)
	}
}

func (a *assembly) require(required requiredProviders) {
	for _, entry := range required.entries {
		a.module.RequiredProviders[entry.Name] = entry
	}
}

func (a *assembly) override(decoded any) {
	m := a.module
	switch block := decoded.(type) {
	case *settings:
		if len(block.versions) > 0 {
			m.RequiredVersions = block.versions
		}
		for _, backend := range block.backends {
			m.Backend = backend
		}
		for _, required := range block.required {
			a.require(required)
		}
	case []*Local:
		for _, local := range block {
			if m.Locals[local.Name] == nil {
				a.errorf(local.Range, "Missing base local value definition to override", "An override file can only change a value that another file declares, and none declares local.%s.", local.Name)
			}
			m.Locals[local.Name] = local
		}
	}
}

// checkVersion reports each required_version that this release does not meet.
func (m *Module) checkVersion() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, required := range m.RequiredVersions {
		if !required.Versions.Check(simulatedVersion()) {
			diags = append(diags, Errorf(required.Range, "Unsupported Terraform Core version",
				"This is Terraform %s, which %q does not allow. Widen the constraint if the module works with this release, or use a release that meets it.",
				state.TerraformVersion, required.Text)...)
		}
	}
	return diags
}

var simulatedVersion = sync.OnceValue(func() *version.Version { return version.Must(version.NewVersion(state.TerraformVersion)) })
