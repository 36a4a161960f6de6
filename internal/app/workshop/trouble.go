package workshop

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

const (
	// A learner is stuck after failing one check so many times in a row,
	stuckAfterFailures = 3
	// or after meeting no new goal for this long, or for the exercise's own minutes if that is longer.
	stuckAfter = 10 * time.Minute
	// failureWeight ranks the one kind of trouble against the other.
	failureWeight = 3 * time.Minute
)

// Trouble is why a learner may need help, besides a raised hand. Whatever is no cause for concern is zero.
type Trouble struct {
	// Goal, as Markdown, has failed Failures times in a row.
	Goal     string
	Failures int
	// Stalled is how long they have met no new goal.
	Stalled time.Duration
}

func (t *Trouble) weight() time.Duration { return t.Stalled + time.Duration(t.Failures)*failureWeight }

// assess fills in what follows from the learner's progress. columns gives each exercise's place by id.
func (s *Standing) assess(exercises []*course.Exercise, columns map[string]int, seen presence, now time.Time) {
	var latest store.Progress
	for i, p := range s.Progress {
		if p == nil {
			continue
		}
		if p.Passed() {
			s.Passed++
		}
		if p.ActiveAt.After(latest.ActiveAt) {
			s.On = exercises[i]
			latest = *p
		}
	}
	s.Present = now.Sub(seen.at) < presentFor || now.Sub(latest.ActiveAt) < presentFor
	if i, open := columns[seen.exercise]; open && seen.at.Add(presentFor).After(latest.ActiveAt) {
		s.On = exercises[i]
		latest = store.Progress{}
		if s.Progress[i] != nil {
			latest = *s.Progress[i]
		}
	}
	trouble := Trouble{}
	if s.On != nil && !latest.Passed() {
		trouble = troubleWith(s.On, latest, seen, now)
	}
	if trouble != (Trouble{}) || s.Hand.Raised() {
		s.Trouble = &trouble
	}
	if i, asked := columns[s.Hand.Exercise]; asked && s.On == nil {
		s.On = exercises[i]
	}
}

func troubleWith(exercise *course.Exercise, p store.Progress, seen presence, now time.Time) (trouble Trouble) {
	inView := seen.exercise == exercise.ID && now.Sub(seen.at) < presentFor
	if !inView && now.Sub(p.ActiveAt) > store.Sitting {
		return Trouble{} // They have left it.
	}
	if goal, failures := commonest(exercise, p.Failing); failures >= stuckAfterFailures {
		trouble.Goal = goal
		trouble.Failures = failures
	}
	advanced := p.AdvancedAt
	if inView && seen.since.Sub(p.ActiveAt) > store.Sitting {
		advanced = seen.since // They have typed nothing since they opened it.
	}
	if stalled := now.Sub(advanced); stalled >= max(stuckAfter, time.Duration(exercise.Minutes)*time.Minute) {
		trouble.Stalled = stalled
	}
	return trouble
}
