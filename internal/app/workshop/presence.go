package workshop

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// presentFor is several of a page's polls, so that one lost request does not show a learner as away.
const presentFor = 15 * time.Second

// presence is where a learner's page last said they were. It is not stored: pages report again within seconds.
type presence struct {
	exercise string
	// since is when they opened it, and at when it was last in view.
	since, at time.Time
}

// See records that a learner has a page in view: an exercise, or any other if exercise is empty.
func (w *Workshop) See(learner store.LearnerID, exercise string) {
	now := w.store.Now()
	seen := w.lastSeen(learner)
	if seen.exercise != exercise || now.Sub(seen.at) > store.Sitting {
		seen.since = now
	}
	w.presences.Store(learner, presence{exercise, seen.since, now})
}

func (w *Workshop) lastSeen(learner store.LearnerID) presence {
	value, _ := w.presences.Load(learner)
	seen, _ := value.(presence)
	return seen
}
