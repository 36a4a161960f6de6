package workshop

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// Regrade is what grading a room's attempts again would change. Nothing is stored until ApplyRegrade.
type Regrade struct {
	// ID tells this preview from a later one.
	ID      string
	Graded  int
	Changes []Change
}

// Change is the attempts of one learner at one exercise whose verdicts would differ.
type Change struct {
	Learner  store.Learner
	Exercise *course.Exercise
	Attempts []ChangedAttempt
	// Passed and WouldPass are for the exercise as a whole, by its attempts alone. Overridden says that a ruling stands above both.
	Passed, WouldPass, Overridden bool
}

// ChangedAttempt is an attempt with its old verdict and its new one. Neither has files.
type ChangedAttempt struct{ Before, After store.Attempt }

// PreviewRegrade grades every stored attempt at the given exercises as they are today. It takes one worker at a time, as a
// learner does, so a room can go on working.
func (w *Workshop) PreviewRegrade(
	ctx context.Context, pool *worker.Pool, room store.RoomID, exercises []*course.Exercise,
) (*Regrade, error) {
	learners, err := w.store.Learners(ctx, room)
	if err != nil {
		return nil, err
	}
	preview := &Regrade{ID: rand.Text()}
	for _, exercise := range exercises {
		grader := regrader{pool: pool, exercise: exercise, verdicts: map[[sha256.Size]byte]*verdict.Verdict{}}
		for _, learner := range learners {
			attempts, err := w.store.WholeAttempts(ctx, learner.ID, exercise.ID)
			if err != nil {
				return nil, err
			}
			preview.Graded += len(attempts)
			change, err := grader.compare(ctx, attempts)
			if err != nil {
				return nil, err
			}
			if change.Attempts == nil {
				continue
			}
			progress, err := w.store.ExerciseProgress(ctx, learner.ID, exercise.ID)
			if err != nil {
				return nil, err
			}
			change.Learner = learner
			change.Overridden = progress.Override != store.NoOverride
			preview.Changes = append(preview.Changes, change)
		}
	}
	w.previews.Store(room, preview)
	return preview, nil
}

// regrader grades each distinct answer once. Many in a room are the same, the starter above all.
type regrader struct {
	pool     *worker.Pool
	exercise *course.Exercise
	verdicts map[[sha256.Size]byte]*verdict.Verdict
}

func (r regrader) compare(ctx context.Context, attempts []store.Attempt) (Change, error) {
	change := Change{Exercise: r.exercise}
	for _, before := range attempts {
		graded, err := r.grade(ctx, before.Files)
		if err != nil {
			return change, err
		}
		before.Files = nil
		after := before
		after.SetVerdict(graded)
		change.Passed = change.Passed || before.Status == verdict.Passed
		change.WouldPass = change.WouldPass || after.Status == verdict.Passed
		if after.Status != before.Status || !slices.Equal(graded.FailedChecks(), before.Verdict.FailedChecks()) {
			change.Attempts = append(change.Attempts, ChangedAttempt{before, after})
		}
	}
	return change, nil
}

func (r regrader) grade(ctx context.Context, files course.Files) (*verdict.Verdict, error) {
	encoded, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(encoded)
	if known := r.verdicts[key]; known != nil {
		return known, nil
	}
	graded, err := r.pool.Check(ctx, "regrade", r.exercise, files)
	if err != nil {
		return nil, err
	}
	r.verdicts[key] = graded
	return graded, nil
}

// ApplyRegrade stores exactly what the room's latest preview showed.
func (w *Workshop) ApplyRegrade(ctx context.Context, room store.RoomID, id string) error {
	value, _ := w.previews.Load(room)
	preview, _ := value.(*Regrade)
	if preview == nil || preview.ID != id {
		return refuse(Taken, "That preview is out of date or has been applied. Preview the regrade again.")
	}
	var regraded []store.Attempt
	for _, change := range preview.Changes {
		for _, attempt := range change.Attempts {
			regraded = append(regraded, attempt.After)
		}
	}
	if err := w.store.Regrade(ctx, regraded); err != nil {
		return err
	}
	w.previews.CompareAndDelete(room, preview)
	return nil
}
