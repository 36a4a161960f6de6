// Package builtin holds the providers that need no cloud: Terraform's own, null, random, local,
// cloudinit, and parts of archive and tls.
package builtin

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/providers/schemas"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// These providers have nothing to configure.
type (
	plainProvider = model.Provider[struct{}]
	typeModel     = model.Type[struct{}]
	op            = model.Op[struct{}]
	typeModels    = map[string]*typeModel
)

// Registry returns a new registry of these providers, to which the caller may add others.
func Registry() provider.Registry { return maps.Clone(shared) }

// shared serves every lab, so that each schema is decoded once.
var shared = newRegistry()

func newRegistry() provider.Registry {
	own := &terraform{plainProvider{Source: schemas.Generated("terraform")}}
	registry := provider.Registry{addr.BuiltIn: {Provider: own}}
	add := func(name string, p *plainProvider, versions ...string) {
		if p.Source == nil {
			p.Source = schemas.Generated(name)
		}
		registry["registry.terraform.io/hashicorp/"+name] = provider.Release{Provider: p, Versions: versions}
	}
	add("archive", archiveProvider(), "2.2.0", "2.4.2", "2.6.0", "2.7.1")
	add("cloudinit", cloudinitProvider(), "2.2.0", "2.3.7", "2.4.0")
	add("local", localProvider(), "2.1.0", "2.4.1", "2.5.3", "2.9.0")
	add("null", nullProvider(), "3.0.0", "3.1.1", "3.2.4", "3.3.0")
	add("random", randomProvider(), "3.1.0", "3.4.3", "3.5.1", "3.6.3", "3.7.2", "3.9.0")
	add("tls", tlsProvider(), "4.0.6", "4.1.0")
	return registry
}
