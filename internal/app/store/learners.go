package store

import (
	"context"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// LearnerID identifies a learner. Ids are never reused.
type LearnerID int64

// Local is the owner of the data folder: the one learner outside workshops.
const Local LearnerID = 1

// Learner is a member of a room.
type Learner struct {
	ID       LearnerID
	Room     RoomID
	Name     string
	JoinedAt time.Time
	Hand     Hand
}

// Hand is a call for help. The zero value is a lowered hand.
type Hand struct {
	At       time.Time
	Exercise string
	Message  string
}

// Raised reports whether the learner is waiting for help.
func (h Hand) Raised() bool { return !h.At.IsZero() }

const learnerFields = `id, coalesce(room_id, 0), name, joined_at, hand_at, hand_exercise, hand_message`

func learnerColumns(l *Learner) []any {
	return []any{&l.ID, &l.Room, &l.Name, millis{&l.JoinedAt}, millis{&l.Hand.At}, &l.Hand.Exercise, &l.Hand.Message}
}

// nameKey is equal for names that differ only in case, width or the composition of accents.
func nameKey(name string) string {
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
}

// AddLearner adds a learner to a room. A name in use there gives ErrTaken.
func (s *Store) AddLearner(ctx context.Context, room RoomID, name, recoveryCode string) (Learner, error) {
	var added Learner
	err := s.write(ctx, func(tx txn) (err error) {
		added, err = one(ctx, tx, learnerColumns, `INSERT INTO learners (room_id, name, name_key, recovery_hash, joined_at)
			VALUES (?, ?, ?, ?, ?) RETURNING `+learnerFields, room, name, nameKey(name), hash(recoveryCode), millis{&tx.now})
		return err
	})
	return added, err
}

// Learner returns a learner of the given room.
func (s *Store) Learner(ctx context.Context, room RoomID, id LearnerID) (Learner, error) {
	return cached(s, learnerKey{room, id}, func() (Learner, error) {
		return one(ctx, s.readers, learnerColumns, `SELECT `+learnerFields+` FROM members WHERE id = ? AND room_id = ?`, id, room)
	})
}

// LearnerByRecoveryCode returns the learner who holds a recovery code.
func (s *Store) LearnerByRecoveryCode(ctx context.Context, code string) (Learner, error) {
	return one(ctx, s.readers, learnerColumns, `SELECT `+learnerFields+` FROM members WHERE recovery_hash = ?`, hash(code))
}

// Learners lists a room's learners by name.
func (s *Store) Learners(ctx context.Context, room RoomID) ([]Learner, error) {
	return all(ctx, s.readers, learnerColumns, `SELECT `+learnerFields+` FROM members WHERE room_id = ? ORDER BY name_key`, room)
}

// CountLearners returns the size of a room.
func (s *Store) CountLearners(ctx context.Context, room RoomID) (int, error) {
	return one(ctx, s.readers, scalar[int], `SELECT count(*) FROM members WHERE room_id = ?`, room)
}

// RenameLearner changes a name. One in use in the room gives ErrTaken.
func (s *Store) RenameLearner(ctx context.Context, id LearnerID, name string) error {
	return s.exec(ctx, `UPDATE learners SET name = ?, name_key = ? WHERE id = ?`, name, nameKey(name), id)
}

// SetRecoveryCode replaces a learner's recovery code.
func (s *Store) SetRecoveryCode(ctx context.Context, id LearnerID, code string) error {
	return s.exec(ctx, `UPDATE learners SET recovery_hash = ? WHERE id = ?`, hash(code), id)
}

// RemoveLearner deletes a room's learner and all their work.
func (s *Store) RemoveLearner(ctx context.Context, id LearnerID) error {
	return s.erase(ctx, `DELETE FROM learners WHERE id = ? AND room_id IS NOT NULL`, id)
}

// RaiseHand calls for help. Raising a raised hand changes its message and keeps its place in the queue.
func (s *Store) RaiseHand(ctx context.Context, id LearnerID, exercise, message string) error {
	return s.write(ctx, func(tx txn) error {
		return tx.exec(`UPDATE learners SET hand_at = iif(hand_at, hand_at, ?), hand_exercise = ?, hand_message = ? WHERE id = ?`,
			millis{&tx.now}, exercise, message, id)
	})
}

// LowerHand ends a call for help.
func (s *Store) LowerHand(ctx context.Context, id LearnerID) error {
	return s.exec(ctx, `UPDATE learners SET hand_at = 0, hand_exercise = '', hand_message = '' WHERE id = ?`, id)
}
