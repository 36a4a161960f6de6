package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// checkResults are by the node of each block that has conditions.
type checkResults map[*node]*checkedBlock

type checkedBlock struct {
	kind       string
	conditions int
	reached    bool
	objects    map[string]*checkedObject
}

type checkedObject struct {
	state.CheckObject
	block    string
	statuses []state.CheckStatus
}

func newCheckResults(g *graph) checkResults {
	results := checkResults{}
	for _, n := range g.order {
		checked := &checkedBlock{}
		switch block := n.block.(type) {
		case *config.Variable:
			checked.kind = "var"
			checked.conditions = len(block.Validations)
		case *config.Output:
			checked.kind = "output"
			checked.conditions = len(block.Preconditions)
		case *config.Check:
			checked.kind = "check"
			checked.conditions = len(block.Asserts)
		case *config.Resource:
			checked.kind = "resource"
			checked.conditions = len(block.Preconditions) + len(block.Postconditions)
		}
		if checked.conditions > 0 {
			checked.objects = map[string]*checkedObject{}
			results[n] = checked
		}
	}
	return results
}

func (r checkResults) reached(n *node) {
	if block := r[n]; block != nil {
		block.reached = true
	}
}

// object is where one instance's results go. It is nil if the block has no conditions.
func (r checkResults) object(n *node, address string) *checkedObject {
	block := r[n]
	if block == nil {
		return nil
	}
	if block.objects[address] == nil {
		block.objects[address] = &checkedObject{
			CheckObject: state.CheckObject{Address: address},
			block:       n.module.Path.Join(n.local),
		}
	}
	return block.objects[address]
}

func (r checkResults) list() []state.Check {
	var checks []state.Check
	for n, block := range r {
		check := state.Check{Kind: block.kind, Address: n.module.Path.Join(n.local)}
		var statuses []state.CheckStatus
		for _, address := range slices.Sorted(maps.Keys(block.objects)) {
			object := block.objects[address]
			object.Status = worst(object.statuses, len(object.statuses) >= block.conditions)
			check.Objects = append(check.Objects, object.CheckObject)
			statuses = append(statuses, object.Status)
		}
		check.Status = worst(statuses, block.reached)
		checks = append(checks, check)
	}
	slices.SortFunc(checks, func(a, b state.Check) int { return strings.Compare(a.Address, b.Address) })
	return checks
}

func worst(statuses []state.CheckStatus, complete bool) state.CheckStatus {
	for _, status := range []state.CheckStatus{state.Error, state.Fail, state.Unknown} {
		if slices.Contains(statuses, status) {
			return status
		}
	}
	if !complete {
		return state.Unknown
	}
	return state.Pass
}
