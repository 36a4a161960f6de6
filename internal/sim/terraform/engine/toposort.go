package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

type visitStatus int

const (
	notVisited visitStatus = iota
	visiting
	visited
)

// sorted puts each item after those that it needs, and otherwise keeps their order.
// If that cannot be done it returns a cycle instead.
func sorted[T comparable](items []T, needs func(T) []T) (order, cycle []T) {
	status := make(map[T]visitStatus, len(items))
	var path []T
	var visit func(item T) bool
	visit = func(item T) bool {
		if status[item] == visiting {
			cycle = path[slices.Index(path, item):]
		}
		if status[item] != notVisited {
			return cycle == nil
		}
		status[item] = visiting
		path = append(path, item)
		for _, need := range needs(item) {
			if !visit(need) {
				return false
			}
		}
		status[item] = visited
		path = path[:len(path)-1]
		order = append(order, item)
		return true
	}
	for _, item := range items {
		if !visit(item) {
			return nil, cycle
		}
	}
	return order, nil
}

func cycleError[T fmt.Stringer](cycle []T, detail string) hcl.Diagnostics {
	var names []string
	for _, item := range cycle {
		if name := item.String(); name != "" {
			names = append(names, name)
		}
	}
	return config.Errorf(hcl.Range{}, "Cycle: "+strings.Join(names, ", "), "%s", detail)
}
