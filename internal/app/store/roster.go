package store

import "sync"

// Every request of a room reads a session and a learner, and every poll the notes. Only the server changes those, and
// seldom, so they are kept in memory until the next write that is not a learner's work.

// fromRoster returns what read last gave for the key. It keeps no failure.
func fromRoster[T any](s *Store, key any, read func() (T, error)) (T, error) {
	// Taken before the read: what a write overtakes lands in a roster that has been dropped.
	roster := s.roster.Load()
	if known, found := roster.Load(key); found {
		return known.(T), nil
	}
	value, err := read()
	if err == nil {
		roster.Store(key, value)
	}
	return value, err
}

func (s *Store) dropRoster() { s.roster.Store(&sync.Map{}) }

type (
	sessionKey struct{ tokenHash string }
	notesKey   struct{ to LearnerID }
	learnerKey struct {
		room RoomID
		id   LearnerID
	}
)
