package outline

import (
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v4"
)

// YAML is a parsed .yml or .yaml file.
type YAML struct {
	File string
	Root *yaml.Node
}

// YAML lists the YAML files that parse, by name. Aliases are not expanded.
func (o *Outline) YAML() []YAML {
	var all []YAML
	for _, name := range slices.Sorted(maps.Keys(o.files)) {
		if extension := path.Ext(name); extension != ".yml" && extension != ".yaml" {
			continue
		}
		var root yaml.Node
		if err := yaml.Unmarshal([]byte(o.files[name]), &root); err == nil {
			all = append(all, YAML{File: name, Root: &root})
		}
	}
	return all
}

// Pairs calls visit for each key that has a scalar value, at any depth.
func (y YAML) Pairs(visit func(key, value string, line int)) {
	var walk func(node *yaml.Node)
	walk = func(node *yaml.Node) {
		for index, child := range node.Content {
			if node.Kind == yaml.MappingNode && index%2 == 1 && child.Kind == yaml.ScalarNode {
				visit(node.Content[index-1].Value, child.Value, node.Content[index-1].Line)
			}
			walk(child)
		}
	}
	walk(y.Root)
}
