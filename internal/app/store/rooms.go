package store

import (
	"context"
	"time"
)

// RoomID identifies a room. Ids are never reused.
type RoomID int64

// RoomStatus says who may do what in a room.
type RoomStatus string

// A closed room takes no new learners. In an archived one they can only read and export their work.
const (
	RoomOpen     RoomStatus = "open"
	RoomClosed   RoomStatus = "closed"
	RoomArchived RoomStatus = "archived"
)

// Room is one class of a workshop.
type Room struct {
	ID        RoomID
	Name      string
	Code      string
	Status    RoomStatus
	CreatedAt time.Time
	Settings
}

// Settings are what an instructor changes while running a room.
type Settings struct {
	// Agenda is empty in a room where the whole course is open.
	Agenda []Step `json:"agenda,omitempty"`
	// Notes are the instructor's own, about the whole agenda.
	Notes             string    `json:"notes,omitzero"`
	WithholdSolutions bool      `json:"withhold_solutions,omitzero"`
	Announcement      string    `json:"announcement,omitzero"`
	TimerLabel        string    `json:"timer_label,omitzero"`
	TimerEndsAt       time.Time `json:"timer_ends_at,omitzero"`
	// Shown is the attempt on the projector, or 0.
	Shown int64 `json:"shown,omitzero"`
}

// Step is a lesson with some of its exercises, or, without a lesson, a break or a talk.
type Step struct {
	Lesson    string   `json:"lesson,omitzero"`
	Exercises []string `json:"exercises,omitempty"`
	Title     string   `json:"title,omitzero"`
	Minutes   int      `json:"minutes,omitzero"`
	Note      string   `json:"note,omitzero"`
	Released  bool     `json:"released,omitzero"`
}

func roomColumns(r *Room) []any {
	return []any{&r.ID, &r.Name, &r.Code, &r.Status, asJSON{&r.Settings}, millis{&r.CreatedAt}}
}

// CreateRoom makes an open room. A code in use gives ErrTaken.
func (s *Store) CreateRoom(ctx context.Context, name, code string) (Room, error) {
	var room Room
	err := s.write(ctx, func(tx txn) (err error) {
		room, err = one(ctx, tx, roomColumns, `INSERT INTO rooms (name, code, status, settings, created_at)
			VALUES (?, ?, ?, '{}', ?) RETURNING *`, name, code, RoomOpen, millis{&tx.now})
		return err
	})
	return room, err
}

// Rooms lists every room, oldest first.
func (s *Store) Rooms(ctx context.Context) ([]Room, error) {
	return all(ctx, s.readers, roomColumns, `SELECT * FROM rooms ORDER BY id`)
}

// UpdateRoom stores a room's name, status and settings.
func (s *Store) UpdateRoom(ctx context.Context, r Room) error {
	return s.exec(ctx, `UPDATE rooms SET name = ?, status = ?, settings = ? WHERE id = ?`, r.Name, r.Status, asJSON{r.Settings}, r.ID)
}

// DeleteRoom deletes a room, its learners and all their work.
func (s *Store) DeleteRoom(ctx context.Context, id RoomID) error {
	return s.erase(ctx, `DELETE FROM rooms WHERE id = ?`, id)
}

// erase deletes personal data, and then empties the write-ahead log, which still holds copies of it.
func (s *Store) erase(ctx context.Context, query string, args ...any) error {
	if err := s.exec(ctx, query, args...); err != nil {
		return err
	}
	_, err := s.writer.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
