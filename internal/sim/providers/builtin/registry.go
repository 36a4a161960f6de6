// Package builtin holds the providers that need no cloud: Terraform's own, null, random, local,
// cloudinit, and parts of archive and tls.
package builtin

import (
	"maps"
	"strings"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/providers/schemas"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// These providers have nothing to configure.
type (
	kit   = model.Provider[struct{}]
	kind  = model.Type[struct{}]
	op    = model.Op[struct{}]
	kinds = map[string]*kind
)

// Registry returns a new registry of these providers, to which the caller may add others.
func Registry() provider.Registry { return maps.Clone(shared()) }

var shared = sync.OnceValue(func() provider.Registry {
	registry := provider.Registry{provider.Builtin: {Provider: &terraform{kit{Source: schemas.Generated("terraform")}}}}
	add := func(name, versions string, p *kit) {
		if p.Source == nil {
			p.Source = schemas.Generated(name)
		}
		registry["registry.terraform.io/hashicorp/"+name] = provider.Release{Provider: p, Versions: strings.Fields(versions)}
	}
	add("archive", "2.2.0 2.4.2 2.6.0 2.7.1", archiveProvider())
	add("cloudinit", "2.2.0 2.3.7 2.4.0", cloudinitProvider())
	add("local", "2.1.0 2.4.1 2.5.3 2.9.0", localProvider())
	add("null", "3.0.0 3.1.1 3.2.4 3.3.0", nullProvider())
	add("random", "3.1.0 3.4.3 3.5.1 3.6.3 3.7.2 3.9.0", randomProvider())
	add("tls", "4.0.6 4.1.0", tlsProvider())
	return registry
})
