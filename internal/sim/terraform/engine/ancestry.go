package engine

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
)

// Graph is the order among a configuration's resources.
type Graph struct {
	// Resources lists every resource and data block, without module keys, sorted.
	Resources []addr.Resource
	// DependsOn gives the nearest resources that each must wait for, directly or through locals, variables and outputs.
	DependsOn map[addr.Resource][]addr.Resource
}

// Graph finds the dependencies between resources. It needs only Config.
func (e *Engine) Graph() (*Graph, hcl.Diagnostics) {
	g := e.blocks()
	result := &Graph{
		Resources: slices.SortedFunc(maps.Keys(g.resources), addr.Resource.Compare),
		DependsOn: map[addr.Resource][]addr.Resource{},
	}
	for i, nearest := range g.nearestResources() {
		if n := g.order[i]; n.resource() != nil && len(nearest) > 0 {
			result.DependsOn[n.addr] = sortedAddresses(nearest)
		}
	}
	return result, g.diags
}

// nearestResources gives, for each node by index, the first resource on each of its paths.
func (g *graph) nearestResources() [][]*node {
	nearest := make([][]*node, len(g.order))
	takenBy := make([]*node, len(g.order))
	for _, n := range g.order {
		for _, need := range n.needs {
			found := nearest[need.to.index]
			if need.to.resource() != nil {
				found = []*node{need.to}
			}
			for _, resource := range found {
				if takenBy[resource.index] != n {
					takenBy[resource.index] = n
					nearest[n.index] = append(nearest[n.index], resource)
				}
			}
		}
	}
	return nearest
}

// maxIndirect bounds the indirect dependencies that the state records for one object. Terraform
// records them all, which makes the state of a long chain grow with the square of its length.
const maxIndirect = 24

// traceAncestry works out each resource's dependencies, and spreads create_before_destroy to them.
func (g *graph) traceAncestry() {
	nearest := g.nearestResources()
	takenBy := make([]*node, len(g.order))
	for _, n := range g.order {
		if n.resource() != nil {
			n.dependencies = sortedAddresses(ancestors(n, nearest, takenBy))
		}
	}
	for _, n := range slices.Backward(g.order) {
		if block := n.resource(); block != nil && block.CreateBeforeDestroy {
			n.createFirst = true
		}
		for _, need := range n.needs {
			need.to.createFirst = need.to.createFirst || n.createFirst
		}
	}
}

// ancestors lists the resources that n depends on: all the direct ones, and the nearest of the rest.
// takenBy notes, by index, the last node that listed each resource.
func ancestors(n *node, nearest [][]*node, takenBy []*node) []*node {
	found := slices.Clone(nearest[n.index])
	limit := len(found) + maxIndirect
	for _, direct := range found {
		takenBy[direct.index] = n
	}
	for i := 0; i < len(found); i++ {
		for _, further := range nearest[found[i].index] {
			if len(found) == limit {
				return found
			}
			if takenBy[further.index] != n {
				takenBy[further.index] = n
				found = append(found, further)
			}
		}
	}
	return found
}

func sortedAddresses(resources []*node) []addr.Resource {
	var addresses []addr.Resource
	for _, n := range resources {
		addresses = append(addresses, n.addr)
	}
	slices.SortFunc(addresses, addr.Resource.Compare)
	return addresses
}

// withNeeds extends a choice of nodes, by index, to all that they need.
func (g *graph) withNeeds(chosen []bool) []bool {
	for _, n := range slices.Backward(g.order) {
		if chosen[n.index] {
			for _, need := range n.needs {
				chosen[need.to.index] = true
			}
		}
	}
	return chosen
}

// reaches tells, for each node by index, whether it is or needs a resource that matches.
func (g *graph) reaches(matches func(*node) bool) []bool {
	found := make([]bool, len(g.order))
	for _, n := range g.order {
		needsOne := slices.ContainsFunc(n.needs, func(need edge) bool { return found[need.to.index] })
		found[n.index] = needsOne || n.resource() != nil && matches(n)
	}
	return found
}
