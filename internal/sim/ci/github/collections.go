package github

import (
	"maps"
	"slices"
)

// list copies items into a slice that is never nil.
func list[T any](items []T) []T { return append([]T{}, items...) }

// merged lays maps over each other, in a new one.
func merged[V any](layers ...map[string]V) map[string]V {
	all := map[string]V{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
