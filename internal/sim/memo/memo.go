// Package memo remembers what was worked out from something that never changes. A verdict reads the
// same files, states and objects dozens of times. Nothing may depend on what is remembered.
package memo

import (
	"sync"
	"sync/atomic"
)

// Table maps keys to values that nobody changes. It is safe for concurrent use.
type Table[K comparable, V any] struct {
	budget int

	mu sync.Mutex
	// When young has used up the budget it becomes old, and whatever is not asked for again goes next.
	young, old map[K]V
	spent      int
}

var forgetters []func()

// New makes a table, for a package variable. It holds entries that cost at most twice the budget.
// Budget for one verdict: the collector goes through all that is kept, and a larger table is slower.
func New[K comparable, V any](budget int) *Table[K, V] {
	table := &Table[K, V]{budget: budget}
	forgetters = append(forgetters, func() {
		table.mu.Lock()
		defer table.mu.Unlock()
		table.young = nil
		table.old = nil
	})
	return table
}

// Forget empties every table.
func Forget() {
	for _, forget := range forgetters {
		forget()
	}
}

var off atomic.Bool

// Without runs work while no table finds anything, so that a test can show that nothing depends on them.
func Without(work func()) {
	off.Store(true)
	defer off.Store(false)
	work()
}

// Get returns the key's value, from work if there is none yet. cost is in the unit of the budget.
func (t *Table[K, V]) Get(key K, cost int, work func() V) V {
	value, found := t.Find(key, cost)
	if !found {
		value = work()
		t.Put(key, cost, value)
	}
	return value
}

// Find returns what was put for the key, if that is still there.
func (t *Table[K, V]) Find(key K, cost int) (value V, found bool) {
	if off.Load() {
		return value, false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	value, found = t.young[key]
	if !found {
		value, found = t.old[key]
		if found {
			t.put(key, cost, value)
		}
	}
	return value, found
}

// Put remembers a value.
func (t *Table[K, V]) Put(key K, cost int, value V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.put(key, cost, value)
}

func (t *Table[K, V]) put(key K, cost int, value V) {
	t.spent += cost
	if t.young == nil || t.spent > t.budget {
		t.young, t.old, t.spent = map[K]V{}, t.young, cost
	}
	t.young[key] = value
}
