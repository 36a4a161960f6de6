package workflow

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Combination is one job of a matrix.
type Combination struct {
	Values Object
	// Label lists the values as they appear after the job's name.
	Label string
}

const maxCombinations = 256

// Matrix expands a job's matrix. A job without one has a single combination, with no values.
func (s *Scope) Matrix(job *Job) []Combination {
	node := &job.Strategy.Matrix
	if node.IsZero() {
		return []Combination{{}}
	}
	matrix, _ := s.Data(node).(Object)
	keys := sortedKeys(matrix)
	position := func(key string) int {
		return slices.IndexFunc(node.Content, func(item *yaml.Node) bool { return item.Value == key })
	}
	slices.SortStableFunc(keys, func(a, b string) int { return position(a) - position(b) })
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "include" || key == "exclude" })

	found := s.product(matrix, keys)
	for _, excluded := range objects(matrix["exclude"]) {
		found = slices.DeleteFunc(found, func(c Combination) bool { return agree(c.Values, excluded, sortedKeys(excluded)) })
	}
	original := len(found)
	for _, included := range objects(matrix["include"]) {
		extended := false
		for _, combination := range found[:original] {
			if agree(combination.Values, included, keys) {
				maps.Copy(combination.Values, included)
				extended = true
			}
		}
		if !extended {
			found = append(found, Combination{Values: included, Label: label(included, sortedKeys(included))})
		}
	}
	if len(found) == 0 || len(found) > maxCombinations {
		s.fail(fmt.Errorf("a matrix must make between 1 and %d jobs", maxCombinations))
		return nil
	}
	return found
}

func (s *Scope) product(matrix Object, keys []string) []Combination {
	if len(keys) == 0 {
		return nil
	}
	found := []Combination{{Values: Object{}}}
	for i, key := range keys {
		values, _ := matrix[key].([]any)
		if len(values) == 0 || len(found)*len(values) > 4*maxCombinations {
			s.fail(fmt.Errorf("the matrix key %q must be a list with values, and make at most %d jobs", key, maxCombinations))
			return nil
		}
		var wider []Combination
		for _, combination := range found {
			for _, value := range values {
				next := maps.Clone(combination.Values)
				next[key] = value
				wider = append(wider, Combination{Values: next, Label: label(next, keys[:i+1])})
			}
		}
		found = wider
	}
	return found
}

// agree reports whether values matches every one of keys that entry sets.
func agree(values, entry Object, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		wanted, set := entry[key]
		return set && !reflect.DeepEqual(values[key], wanted)
	})
}

func objects(value any) []Object {
	var found []Object
	for _, item := range elements(value) {
		if object, ok := item.(Object); ok {
			found = append(found, maps.Clone(object))
		}
	}
	return found
}

func label(values Object, keys []string) string {
	var parts []string
	for _, key := range keys {
		if object, ok := values[key].(Object); ok {
			parts = append(parts, label(object, sortedKeys(object)))
		} else {
			parts = append(parts, ToText(values[key]))
		}
	}
	return strings.Join(parts, ", ")
}
