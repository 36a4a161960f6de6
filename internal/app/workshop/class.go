package workshop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// Class is a room's learners by its exercises, at one moment.
type Class struct {
	Now       time.Time
	Learners  []Standing
	Exercises []Tally
}

// Standing is how one learner is doing.
type Standing struct {
	store.Learner
	// Progress follows Class.Exercises. It is nil where they have not begun.
	Progress []*store.Progress
	Passed   int
	// Present says that they have a page in view.
	Present bool
	// On is the exercise that they have open, or else the last that they worked on. It may be nil.
	On *course.Exercise
	// Trouble is nil for a learner who needs no help.
	Trouble *Trouble
}

// Tally is how the class is doing at one exercise.
type Tally struct {
	*course.Exercise
	Released       bool
	Passed, Trying int
	// Goal is the one that most of those still trying failed last time, as Markdown. Failing is how many did.
	Goal    string
	Failing int
}

// Class reads where everyone in a room stands.
func (w *Workshop) Class(ctx context.Context, room *Room, current *course.Course) (*Class, error) {
	return w.class(ctx, room, room.Exercises(current), w.store.RoomOverview)
}

type progressReader func(context.Context, store.RoomID) ([]store.Progress, error)

func (w *Workshop) class(ctx context.Context, room *Room, exercises []*course.Exercise, read progressReader) (*Class, error) {
	learners, err := w.store.Learners(ctx, room.ID)
	if err != nil {
		return nil, err
	}
	progress, err := read(ctx, room.ID)
	if err != nil {
		return nil, err
	}
	class := &Class{Now: w.store.Now(), Learners: make([]Standing, len(learners)), Exercises: make([]Tally, len(exercises))}
	rows := map[store.LearnerID]*Standing{}
	columns := map[string]int{}
	for i, learner := range learners {
		class.Learners[i] = Standing{Learner: learner, Progress: make([]*store.Progress, len(exercises))}
		rows[learner.ID] = &class.Learners[i]
	}
	for i, exercise := range exercises {
		columns[exercise.ID] = i
	}
	for i, p := range progress {
		if column, listed := columns[p.Exercise]; listed && rows[p.Learner] != nil {
			rows[p.Learner].Progress[column] = &progress[i]
		}
	}
	for i, exercise := range exercises {
		class.Exercises[i] = class.tally(i, exercise)
		class.Exercises[i].Released = room.ExerciseReleased(exercise.ID)
	}
	for i := range class.Learners {
		class.Learners[i].assess(exercises, columns, w.lastSeen(learners[i].ID), class.Now)
	}
	return class, nil
}

func (c *Class) tally(column int, exercise *course.Exercise) Tally {
	tally := Tally{Exercise: exercise}
	failing := map[string]int{}
	for _, learner := range c.Learners {
		switch p := learner.Progress[column]; {
		case p == nil:
		case p.Passed():
			tally.Passed++
		default:
			tally.Trying++
			for check := range p.Failing {
				failing[check]++
			}
		}
	}
	tally.Goal, tally.Failing = commonest(exercise, failing)
	return tally
}

// untried stand for the checks of an attempt that never reached them.
var untried = []course.Goal{
	{ID: string(verdict.Invalid), Text: "The files are valid"},
	{ID: string(verdict.Unsupported), Text: "The answer uses only what is simulated"},
	{ID: string(verdict.TooLarge), Text: "The answer is within the limits"},
}

// commonest returns the goal with the highest count. Of equals it takes the first, which the others tend to follow from.
func commonest(exercise *course.Exercise, counts map[string]int) (goal string, count int) {
	if len(counts) == 0 {
		return "", 0
	}
	for _, each := range slices.Concat(untried, exercise.Goals()) {
		if counts[each.ID] > count {
			goal = each.Text
			count = counts[each.ID]
		}
	}
	return goal, count
}

// Present counts the learners who have a page in view.
func (c *Class) Present() int {
	count := 0
	for _, learner := range c.Learners {
		if learner.Present {
			count++
		}
	}
	return count
}

// Stuck lists who needs help, most urgent first: raised hands in the order that they went up, and then the rest.
func (c *Class) Stuck() []Standing {
	stuck := slices.DeleteFunc(slices.Clone(c.Learners), func(s Standing) bool { return s.Trouble == nil })
	slices.SortStableFunc(stuck, func(a, b Standing) int {
		switch {
		case a.Hand.Raised() && b.Hand.Raised():
			return a.Hand.At.Compare(b.Hand.At)
		case a.Hand.Raised():
			return -1
		case b.Hand.Raised():
			return 1
		}
		return cmp.Compare(b.Trouble.weight(), a.Trouble.weight())
	})
	return stuck
}
