package store

import "sync"

// Every request of a room reads a session and a learner, and every poll the notes. Only the server changes those, and
// seldom, so they are kept in memory until the next write that is not a learner's work.

// cached returns what read last gave for the key. It keeps no failure.
func cached[T any](s *Store, key any, read func() (T, error)) (T, error) {
	// Taken before the read: what a write overtakes lands in a cache that has been dropped.
	readCache := s.readCache.Load()
	if known, found := readCache.Load(key); found {
		return known.(T), nil
	}
	value, err := read()
	if err == nil {
		readCache.Store(key, value)
	}
	return value, err
}

func (s *Store) dropReadCache() { s.readCache.Store(&sync.Map{}) }

type (
	sessionKey struct{ tokenHash string }
	notesKey   struct{ to LearnerID }
	learnerKey struct {
		room RoomID
		id   LearnerID
	}
)
