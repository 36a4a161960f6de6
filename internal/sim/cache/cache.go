// Package cache keeps what has been parsed from a text. One verdict reads the same files and states dozens of times.
package cache

import "github.com/hashicorp/golang-lru/v2/simplelru"

const maxEntries = 256

// Table holds the results for the texts that were used last. The results are shared, so nobody may change one.
// One goroutine at a time may use a table; any number may clone it. A nil table keeps nothing.
type Table[V any] struct {
	entries *simplelru.LRU[key, V]
	// size is the length of all the texts together.
	size, maxSize int
}

type key struct{ name, text string }

// New returns a table for texts of maxSize bytes in all. A larger text is kept only until another is put.
func New[V any](maxSize int) *Table[V] {
	table := &Table[V]{maxSize: maxSize}
	evicted := func(gone key, _ V) { table.size -= len(gone.text) }
	table.entries, _ = simplelru.NewLRU(maxEntries, evicted) // it refuses only a size below one
	return table
}

// Clone returns a table that starts with the same entries, and changes apart from this one.
func (t *Table[V]) Clone() *Table[V] {
	if t == nil {
		return nil
	}
	twin := New[V](t.maxSize)
	for _, kept := range t.entries.Keys() {
		value, _ := t.entries.Peek(kept)
		twin.add(kept, value)
	}
	return twin
}

// Find returns what was put for a text, if that is still there. name is whatever else the result depends on.
func (t *Table[V]) Find(name string, text []byte) (value V, found bool) {
	if t == nil {
		return value, false
	}
	return t.entries.Get(key{name, string(text)})
}

// Put keeps the result for a text.
func (t *Table[V]) Put(name string, text []byte, value V) {
	if t != nil {
		t.add(key{name, string(text)}, value)
	}
}

func (t *Table[V]) add(added key, value V) {
	if !t.entries.Contains(added) {
		t.size += len(added.text)
	}
	t.entries.Add(added, value)
	for t.size > t.maxSize && t.entries.Len() > 1 {
		t.entries.RemoveOldest()
	}
}
