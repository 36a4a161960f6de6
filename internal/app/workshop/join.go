package workshop

import (
	"context"
	"errors"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// MaxLearners is the most that one room holds.
const MaxLearners = 2000

var errGuessing = refuse(TooFast, "Too many wrong codes have come from this network. Wait a few seconds and try again.")

// Entry is a learner let into a room.
type Entry struct {
	Learner store.Learner
	Room    *Room
	// Token is the new session's.
	Token        string
	RecoveryCode string
}

// Join adds a learner to the room with the given code. address is where the request came from.
func (w *Workshop) Join(ctx context.Context, address, code, name string) (Entry, error) {
	room, err := w.roomWithCode(address, code)
	if err != nil {
		return Entry{}, err
	}
	if room.Status != store.RoomOpen {
		return Entry{}, refuse(Forbidden, "This room is closed to new learners. If you joined earlier, use your recovery code.")
	}
	learner, recovery, err := w.Enrol(ctx, room.ID, name)
	if err != nil {
		return Entry{}, err
	}
	return w.enter(ctx, learner, recovery)
}

// roomWithCode answers no guess, right or wrong, from an address that has used up its wrong ones.
func (w *Workshop) roomWithCode(address, code string) (*Room, error) {
	now := w.store.Now()
	guesses := w.guesses.bucket(address, now)
	if guesses.TokensAt(now) < 1 {
		return nil, errGuessing
	}
	code = cleanCode(code)
	for _, room := range w.Rooms() {
		if room.Code == code {
			return room, nil
		}
	}
	guesses.AllowN(now, 1)
	return nil, refuse(Unknown, "No room has that code. Check it against the one on the screen.")
}

// Enrol adds a learner to a room and returns their recovery code.
func (w *Workshop) Enrol(ctx context.Context, room store.RoomID, name string) (store.Learner, string, error) {
	name, err := cleanName(name)
	if err != nil {
		return store.Learner{}, "", err
	}
	size, err := w.store.CountLearners(ctx, room)
	if err != nil {
		return store.Learner{}, "", err
	}
	if size >= MaxLearners {
		return store.Learner{}, "", refuse(Forbidden, "This room is full: it holds %d learners.", MaxLearners)
	}
	recovery := newCode(recoveryCodeLength)
	learner, err := w.store.AddLearner(ctx, room, name, recovery)
	if errors.Is(err, store.ErrTaken) {
		err = refuse(Taken, "Someone in this room already has that name. Add an initial, or, if it is you, use your recovery code.")
	}
	return learner, inGroups(recovery), err
}

// Recover lets a learner back in with their recovery code. The code is too long to guess, so a right one always works,
// whatever else has come from that address.
func (w *Workshop) Recover(ctx context.Context, address, code string) (Entry, error) {
	code = cleanCode(code)
	learner, err := w.store.LearnerByRecoveryCode(ctx, code)
	if errors.Is(err, store.ErrNotFound) {
		now := w.store.Now()
		allowed := w.guesses.bucket(address, now).AllowN(now, 1)
		if !allowed {
			return Entry{}, errGuessing
		}
		return Entry{}, refuse(Unknown, "That recovery code is not known here. The instructor can give you a new one.")
	}
	if err != nil {
		return Entry{}, err
	}
	return w.enter(ctx, learner, inGroups(code))
}

func (w *Workshop) enter(ctx context.Context, learner store.Learner, recovery string) (Entry, error) {
	room := w.Room(learner.Room)
	if room == nil {
		return Entry{}, store.ErrNotFound
	}
	token, err := w.store.StartSession(ctx, store.Session{Role: store.RoleLearner, Room: room.ID, Learner: learner.ID})
	w.See(learner.ID, "")
	return Entry{Learner: learner, Room: room, Token: token, RecoveryCode: recovery}, err
}

// NewRecoveryCode gives a learner a recovery code in place of their last.
func (w *Workshop) NewRecoveryCode(ctx context.Context, learner store.LearnerID) (string, error) {
	code := newCode(recoveryCodeLength)
	return inGroups(code), w.store.SetRecoveryCode(ctx, learner, code)
}

// HoldsRecoveryCode reports whether code is the learner's current one.
func (w *Workshop) HoldsRecoveryCode(ctx context.Context, learner store.LearnerID, code string) (bool, error) {
	holder, err := w.store.LearnerByRecoveryCode(ctx, cleanCode(code))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return holder.ID == learner, err
}

// Rename changes a learner's name.
func (w *Workshop) Rename(ctx context.Context, learner store.LearnerID, name string) error {
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	err = w.store.RenameLearner(ctx, learner, name)
	if errors.Is(err, store.ErrTaken) {
		return refuse(Taken, "Someone in this room already has that name.")
	}
	return err
}
