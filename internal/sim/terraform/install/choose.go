package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
)

// choose finds the locked version of a provider among what the methods offer, or else the newest that is allowed.
func (p *Providers) choose(need Requirement, locked Lock, methods []Method) (offer, *hcl.Diagnostic) {
	name := addr.ShortSource(need.Source)
	if len(p.Catalogue(need.Source)) == 0 {
		return offer{}, p.notSimulated("the provider %s", name)
	}
	selection, isLocked := locked[need.Source]
	pinned := ""
	switch {
	case isLocked && !p.Upgrade:
		pinned = selection.Version
		p.Log("Reusing previous version of %s from the dependency lock file", name)
		if !need.Allows(pinned) {
			return offer{}, queryFailed(need, fmt.Errorf("locked provider %s %s does not match configured version constraint %s; "+
				"must use terraform init -upgrade to allow selection of new versions", need.Source, pinned, need.Wanted()))
		}
	case len(need.Constraints) > 0:
		p.Log("Finding %s versions matching %q...", name, need.Wanted())
	default:
		p.Log("Finding latest version of %s...", name)
	}
	offers, err := p.offers(need.Source, methods)
	if err != nil {
		return offer{}, queryFailed(need, err)
	}
	versions := make([]string, len(offers))
	for index, offered := range offers {
		versions[index] = offered.version
	}
	wanted := pinned
	if pinned == "" {
		wanted = need.newest(versions)
	}
	if index := slices.Index(versions, wanted); index >= 0 {
		return offers[index], nil
	}
	return offer{}, p.unavailable(need, pinned, methods)
}

// unavailable says why no offer will do. The real registry may have a version that the catalogue lacks.
func (p *Providers) unavailable(need Requirement, pinned string, methods []Method) *hcl.Diagnostic {
	name := addr.ShortSource(need.Source)
	catalogue := p.Catalogue(need.Source)
	known := strings.Join(catalogue, ", ")
	asksRegistry := slices.ContainsFunc(methods, func(m Method) bool { return m.Kind == Direct })
	switch {
	case asksRegistry && pinned != "":
		return p.notSimulated("version %s of %s (the lab has %s)", pinned, name, known)
	case asksRegistry && need.couldBeReleased(catalogue):
		return p.notSimulated("a version of %s that matches %q (the lab has %s)", name, need.Wanted(), known)
	case pinned != "":
		return queryFailed(need, fmt.Errorf("the previously-selected version %s is no longer available", pinned))
	}
	return queryFailed(need, fmt.Errorf("no available releases match the given constraints %s", need.Wanted()))
}

func queryFailed(need Requirement, err error) *hcl.Diagnostic {
	return failure("Failed to query available provider packages",
		"Could not retrieve the list of available versions for provider %s: %s\n\n"+
			"To see which module asks for which versions, run:\n    terraform providers",
		addr.ShortSource(need.Source), err)
}
