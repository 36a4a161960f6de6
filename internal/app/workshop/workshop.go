// Package workshop runs rooms of learners: who may join, what is released to them, and who needs help.
package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// Refusal is a request that cannot be met, with a sentence for the person who made it.
type Refusal struct {
	Kind    RefusalKind
	Message string
}

// RefusalKind says what sort of fault a Refusal is.
type RefusalKind int

// The kinds of refusal.
const (
	Invalid RefusalKind = iota
	Unknown
	Taken
	Forbidden
	TooFast
)

func (r *Refusal) Error() string { return r.Message }

func refuse(kind RefusalKind, format string, args ...any) error {
	return &Refusal{kind, fmt.Sprintf(format, args...)}
}

// Workshop is the rooms of one data folder. Every request reads its room, so they are held in memory; only the one
// server of a data folder changes them.
type Workshop struct {
	store *store.Store

	changing sync.Mutex
	rooms    atomic.Pointer[map[store.RoomID]*Room]

	presences sync.Map // store.LearnerID to presence
	previews  sync.Map // store.RoomID to *Regrade
	guesses   *limiter[string]
	requests  *limiter[store.LearnerID]
}

// Open loads the rooms, and makes one if none is in use.
func Open(ctx context.Context, db *store.Store) (*Workshop, error) {
	stored, err := db.Rooms(ctx)
	if err != nil {
		return nil, err
	}
	rooms := map[store.RoomID]*Room{}
	for _, room := range stored {
		rooms[room.ID] = newRoom(room)
	}
	w := &Workshop{
		store:    db,
		guesses:  newLimiter[string](guessesPerSecond, guessBurst),
		requests: newLimiter[store.LearnerID](requestsPerSecond, requestBurst),
	}
	w.rooms.Store(&rooms)
	if w.Current() == nil {
		_, err = w.CreateRoom(ctx, "Terraform workshop")
	}
	return w, err
}

// Room returns a room, or nil.
func (w *Workshop) Room(id store.RoomID) *Room { return (*w.rooms.Load())[id] }

// Rooms lists the rooms, oldest first.
func (w *Workshop) Rooms() []*Room {
	return slices.SortedFunc(maps.Values(*w.rooms.Load()), func(a, b *Room) int { return cmp.Compare(a.ID, b.ID) })
}

// Current returns the oldest open room, or else the oldest closed one, or else nil.
func (w *Workshop) Current() *Room {
	rooms := w.Rooms()
	for _, status := range []store.RoomStatus{store.RoomOpen, store.RoomClosed} {
		if i := slices.IndexFunc(rooms, func(r *Room) bool { return r.Status == status }); i >= 0 {
			return rooms[i]
		}
	}
	return nil
}

// CreateRoom makes an open room with a new code.
func (w *Workshop) CreateRoom(ctx context.Context, name string) (*Room, error) {
	name, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	w.changing.Lock()
	defer w.changing.Unlock()
	for {
		stored, err := w.store.CreateRoom(ctx, name, newCode(roomCodeLength))
		if errors.Is(err, store.ErrTaken) {
			continue
		}
		if err != nil {
			return nil, err
		}
		w.publish(stored.ID, newRoom(stored))
		return w.Room(stored.ID), nil
	}
}

// Change applies edit to a copy of the room, and stores the result unless edit fails.
func (w *Workshop) Change(ctx context.Context, id store.RoomID, edit func(*store.Room) error) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	current := w.Room(id)
	if current == nil {
		return store.ErrNotFound
	}
	next := current.Room
	next.Agenda = slices.Clone(next.Agenda)
	if err := edit(&next); err != nil {
		return err
	}
	name, err := cleanName(next.Name)
	if err != nil {
		return err
	}
	next.Name = name
	if err := w.store.UpdateRoom(ctx, next); err != nil {
		return err
	}
	w.publish(id, newRoom(next))
	return nil
}

// DeleteRoom deletes a room and all its personal data.
func (w *Workshop) DeleteRoom(ctx context.Context, id store.RoomID) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	if err := w.store.DeleteRoom(ctx, id); err != nil {
		return err
	}
	w.publish(id, nil)
	w.previews.Delete(id)
	return nil
}

// publish replaces a room, or removes it when room is nil. The caller holds w.changing.
func (w *Workshop) publish(id store.RoomID, room *Room) {
	rooms := maps.Clone(*w.rooms.Load())
	if room == nil {
		delete(rooms, id)
	} else {
		rooms[id] = room
	}
	w.rooms.Store(&rooms)
}
