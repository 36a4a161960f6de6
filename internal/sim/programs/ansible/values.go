package ansible

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// variables is a YAML mapping: a play, a task, a module's arguments or a set of variables.
type variables = map[string]any

var pair = regexp.MustCompile(`(\w+)=("[^"]*"|'[^']*'|(?:\{\{.*?\}\}|\S)*)`)

// pairs reads key=value words.
func pairs(text string) variables {
	found := variables{}
	for _, match := range pair.FindAllStringSubmatch(text, -1) {
		found[match[1]] = strings.Trim(match[2], `"'`)
	}
	return found
}

// mapping is nil for a value of any other kind.
func mapping(value any) variables {
	found, _ := value.(variables)
	return found
}

// mappings reads a list of mappings, such as a play's tasks.
func mappings(value any) []variables {
	items, _ := value.([]any)
	all := make([]variables, len(items))
	for i, item := range items {
		all[i] = mapping(item)
	}
	return all
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }

func merged(layers ...variables) variables {
	all := variables{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func text(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// texts reads a value that may be one string or a list of them.
func texts(value any) []string {
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = text(item)
	}
	return all
}

func truthy(value any) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text(value)))
}
