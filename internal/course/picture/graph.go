package picture

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// Graph is boxes and arrows.
type Graph struct {
	Origin
	Nodes []Node   `json:"nodes"`
	Edges []Edge   `json:"edges"`
	Text  []string `json:"text"`
}

// Node is a box in a graph.
type Node struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Status is a resource's planned action, or how a job stands.
	Status string `json:"status,omitempty"`
}

// Edge says that From comes before To.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"`
}

// maxNodes is as many as a browser lays out at once and a reader can follow. Past it only the words are given.
const maxNodes = 80

// Sketch is the graph of boxes and arrows that an author wrote.
func Sketch(labels []string, edges []Edge) *Graph {
	graph := &Graph{Edges: edges}
	for _, label := range labels {
		graph.Nodes = append(graph.Nodes, Node{ID: label, Label: label})
	}
	for _, edge := range edges {
		graph.Text = append(graph.Text, edge.From+" leads to "+edge.To+aside(edge.Label)+".")
	}
	return graph
}

// drawGraph shows the order among the resources, and what the plan does to each.
func drawGraph(record command.Record) *Graph {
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
	graph := &Graph{Nodes: []Node{}}
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		status := strings.Join(actions[name], ", ")
		graph.Text = append(graph.Text, name+aside(status)+waitsFor(needs[name]))
		if len(needs) > maxNodes {
			continue
		}
		graph.Nodes = append(graph.Nodes, Node{ID: name, Label: name, Status: status})
		for _, earlier := range needs[name] {
			graph.Edges = append(graph.Edges, Edge{From: earlier, To: name})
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

// aside puts text in brackets after a space, unless it is empty.
func aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}
