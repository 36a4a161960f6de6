package store

import (
	"context"
	"slices"
	"time"
)

// Note is an instructor's message to one learner.
type Note struct {
	ID        int64     `json:"id"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
	ReadAt    time.Time `json:"read_at,omitzero"`
}

// AddNote sends a learner a note.
func (s *Store) AddNote(ctx context.Context, to LearnerID, text string) error {
	return s.write(ctx, func(tx txn) error {
		return tx.exec(`INSERT INTO notes (learner_id, text, created_at) VALUES (?, ?, ?)`, to, text, millis{&tx.now})
	})
}

// Notes lists the notes to a learner, oldest first.
func (s *Store) Notes(ctx context.Context, to LearnerID) ([]Note, error) {
	notes, err := cached(s, notesKey{to}, func() ([]Note, error) {
		return all(ctx, s.readers, func(n *Note) []any { return []any{&n.ID, &n.Text, millis{&n.CreatedAt}, millis{&n.ReadAt}} },
			`SELECT id, text, created_at, read_at FROM notes WHERE learner_id = ? ORDER BY id`, to)
	})
	return slices.Clone(notes), err
}

// MarkNoteRead records that a learner has dismissed a note.
func (s *Store) MarkNoteRead(ctx context.Context, to LearnerID, id int64) error {
	return s.write(ctx, func(tx txn) error {
		return tx.exec(`UPDATE notes SET read_at = ? WHERE id = ? AND learner_id = ?`, millis{&tx.now}, id, to)
	})
}
