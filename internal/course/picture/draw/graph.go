package draw

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// maxNodes is as many as a browser lays out at once and a reader can follow. Past it only the words are given.
const maxNodes = 80

// drawGraph shows the order among the resources, and what the plan does to each.
func drawGraph(record command.Record) *picture.Graph {
	order := record.Graph()
	if order == nil {
		return nil
	}
	// A resource whose block is gone is in the plan alone.
	actions := map[string][]string{}
	needs := map[string][]string{}
	for _, change := range record.Plan.Changes {
		name := change.Addr.Static().String()
		if action := actionOf(change); action != "" && !slices.Contains(actions[name], action) {
			actions[name] = append(actions[name], action)
			needs[name] = nil
		}
	}
	for _, resource := range order.Resources {
		needs[resource.String()] = nil
		for _, earlier := range order.DependsOn[resource] {
			needs[resource.String()] = append(needs[resource.String()], earlier.String())
		}
	}
	if len(needs) == 0 {
		return nil
	}
	graph := &picture.Graph{Nodes: []picture.Node{}}
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		status := strings.Join(actions[name], ", ")
		graph.Text = append(graph.Text, name+picture.Aside(status)+waitsFor(needs[name]))
		if len(needs) > maxNodes {
			continue
		}
		graph.Nodes = append(graph.Nodes, picture.Node{ID: name, Label: name, Status: status})
		for _, earlier := range needs[name] {
			graph.Edges = append(graph.Edges, picture.Edge{From: earlier, To: name})
		}
	}
	return graph
}

func waitsFor(earlier []string) string {
	if len(earlier) == 0 {
		return " waits for nothing."
	}
	return fmt.Sprintf(" waits for %s.", strings.Join(earlier, ", "))
}
