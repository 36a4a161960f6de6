package workflow

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Triggers are the events under `on`.
type Triggers map[string]Filter

// Filter narrows one event.
type Filter struct {
	Types          List             `yaml:"types"`
	Branches       List             `yaml:"branches"`
	BranchesIgnore List             `yaml:"branches-ignore"`
	Tags           List             `yaml:"tags"`
	TagsIgnore     List             `yaml:"tags-ignore"`
	Paths          List             `yaml:"paths"`
	PathsIgnore    List             `yaml:"paths-ignore"`
	Inputs         map[string]Input `yaml:"inputs"`
}

// Input is a parameter of workflow_dispatch.
type Input struct {
	Required bool     `yaml:"required"`
	Default  string   `yaml:"default"`
	Type     string   `yaml:"type"`
	Options  []string `yaml:"options"`
}

// UnmarshalYAML accepts one name, a list of names, or a map with filters.
func (t *Triggers) UnmarshalYAML(node *yaml.Node) error {
	*t = Triggers{}
	if node.Kind != yaml.MappingNode {
		var names List
		err := node.Decode(&names)
		for _, name := range names {
			(*t)[name] = Filter{}
		}
		return err
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		var filter Filter
		if value := node.Content[i+1]; value.Kind == yaml.MappingNode {
			if err := value.Decode(&filter); err != nil {
				return err
			}
		}
		(*t)[node.Content[i].Value] = filter
	}
	return nil
}

// Event is what the filters look at.
type Event struct {
	Name string
	// Action is a pull request's activity type, such as "opened".
	Action string
	// Branch is the branch pushed, or a pull request's base. It is empty for a tag.
	Branch, Tag string
	Changed     []string
}

// WhyNot says why the event does not start the workflow, or "" if it does.
func (w *Workflow) WhyNot(event Event) string {
	filter, listens := w.On[event.Name]
	types := filter.Types
	if types == nil {
		types = List{"opened", "synchronize", "reopened"}
	}
	onBranches := filter.Branches != nil || filter.BranchesIgnore != nil
	onTags := filter.Tags != nil || filter.TagsIgnore != nil
	switch {
	case !listens:
		return "it does not listen for " + event.Name
	case event.Action != "" && !slices.Contains(types, event.Action):
		return fmt.Sprintf("its types leave out %q", event.Action)
	case event.Tag != "":
		// Path filters are not read for a tag.
		if onBranches && !onTags || !passes(filter.Tags, filter.TagsIgnore, event.Tag) {
			return "its filters leave out the tag " + event.Tag
		}
	case onTags && !onBranches || !passes(filter.Branches, filter.BranchesIgnore, event.Branch):
		return "its filters leave out the branch " + event.Branch
	case filter.Paths != nil || filter.PathsIgnore != nil:
		if !slices.ContainsFunc(event.Changed, func(name string) bool { return passes(filter.Paths, filter.PathsIgnore, name) }) {
			return "its path filter matches no changed file"
		}
	}
	return ""
}

func passes(only, ignore List, name string) bool {
	return (only == nil || Matches(only, name)) && !Matches(ignore, name)
}

// Matches applies GitHub's filter patterns in order: the last one that matches decides, and one
// that starts with "!" excludes.
func Matches(patterns []string, name string) bool {
	matched := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if ok, _ := regexp.MatchString(filterRegexp(pattern), name); ok {
			matched = !negated
		}
	}
	return matched
}

// filterRegexp translates a filter, which is no ordinary glob: ? and + repeat the character before.
func filterRegexp(pattern string) string {
	return "^" + strings.NewReplacer(
		// What the filter escapes stays literal.
		`\*`, `\*`, `\?`, `\?`, `\+`, `\+`, `\[`, `\[`, `\!`, `!`,
		// Its wildcards.
		"**/", "(?:.*/)?", "**", ".*", "*", "(?:[^/]*)",
		// What is special only to a regular expression.
		".", `\.`, "(", `\(`, ")", `\)`, "{", `\{`, "}", `\}`, "|", `\|`, "^", `\^`, "$", `\$`,
	).Replace(pattern) + "$"
}
