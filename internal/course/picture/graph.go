package picture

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

// Sketch is the graph of boxes and arrows that an author wrote.
func Sketch(labels []string, edges []Edge) *Graph {
	graph := &Graph{Edges: edges}
	for _, label := range labels {
		graph.Nodes = append(graph.Nodes, Node{ID: label, Label: label})
	}
	for _, edge := range edges {
		graph.Text = append(graph.Text, edge.From+" leads to "+edge.To+Aside(edge.Label)+".")
	}
	return graph
}

// Aside puts text in brackets after a space, unless it is empty.
func Aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}
