package workshop

import (
	"slices"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// Step is a step of an agenda as the course has it today.
type Step struct {
	Index int
	// Title is a line of Markdown.
	Title string
	// Lesson is nil for a break, and for a lesson that has left the course.
	Lesson    *course.Lesson
	Exercises []*course.Exercise
	Minutes   int
	Note      string
	Released  bool
}

// Agenda is a room's steps, in order.
type Agenda []Step

// Resolve looks an agenda's lessons and exercises up in the course.
func Resolve(current *course.Course, steps []store.Step) Agenda {
	agenda := make(Agenda, len(steps))
	for i, stored := range steps {
		step := Step{Index: i, Title: stored.Title, Minutes: stored.Minutes, Note: stored.Note, Released: stored.Released}
		step.Lesson = current.Lesson(stored.Lesson)
		if step.Lesson != nil {
			step.Title = step.Lesson.Title
			step.Minutes = step.Lesson.Minutes
		} else if stored.Lesson != "" {
			step.Title = stored.Lesson + " (no longer in the course)"
		}
		for _, id := range stored.Exercises {
			if exercise := current.Exercise(id); exercise != nil {
				step.Exercises = append(step.Exercises, exercise)
				step.Minutes += exercise.Minutes
			}
		}
		agenda[i] = step
	}
	return agenda
}

// Minutes is how long the whole agenda takes.
func (a Agenda) Minutes() int {
	total := 0
	for _, step := range a {
		total += step.Minutes
	}
	return total
}

// Next returns the first lesson still to be released, or nil.
func (a Agenda) Next() *Step {
	if i := slices.IndexFunc(a, func(s Step) bool { return s.Lesson != nil && !s.Released }); i >= 0 {
		return &a[i]
	}
	return nil
}

// Latest returns the last lesson that is released, or nil.
func (a Agenda) Latest() *Step {
	for i, step := range slices.Backward(a) {
		if step.Lesson != nil && step.Released {
			return &a[i]
		}
	}
	return nil
}

// Exercises lists what the room is to work on: its agenda's exercises, or without an agenda the whole course's.
func (r *Room) Exercises(current *course.Course) []*course.Exercise {
	if len(r.Agenda) == 0 {
		return current.Exercises
	}
	var exercises []*course.Exercise
	for _, step := range Resolve(current, r.Agenda) {
		exercises = append(exercises, step.Exercises...)
	}
	return exercises
}

// ReadySteps turns a ready agenda into a room's, with its first lesson released.
func ReadySteps(current *course.Course, ready course.Agenda) []store.Step {
	var steps []store.Step
	for _, planned := range ready.Steps {
		step := store.Step{Lesson: planned.Lesson, Title: planned.Title, Minutes: planned.Minutes, Note: planned.Note}
		if planned.Lesson != "" {
			lesson := current.Lesson(planned.Lesson)
			if lesson == nil {
				continue
			}
			for _, exercise := range lesson.Exercises {
				if !exercise.Stretch && len(step.Exercises) < planned.Exercises {
					step.Exercises = append(step.Exercises, exercise.ID)
				}
			}
		}
		steps = append(steps, step)
	}
	return releaseFirst(steps)
}

// Choose returns an agenda of just the given lessons and exercises; an exercise brings its lesson. Steps that stay keep
// their order, notes and release, and new ones follow in course order.
func Choose(current *course.Course, agenda []store.Step, lessons, exercises []string) []store.Step {
	var added []store.Step
	chosen := map[string][]string{}
	for _, lesson := range current.Lessons {
		var ids []string
		for _, exercise := range lesson.Exercises {
			if slices.Contains(exercises, exercise.ID) {
				ids = append(ids, exercise.ID)
			}
		}
		if ids == nil && !slices.Contains(lessons, lesson.ID) {
			continue
		}
		chosen[lesson.ID] = ids
		if !slices.ContainsFunc(agenda, func(s store.Step) bool { return s.Lesson == lesson.ID }) {
			added = append(added, store.Step{Lesson: lesson.ID, Exercises: ids})
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	var steps []store.Step
	for _, step := range agenda {
		if ids, stays := chosen[step.Lesson]; stays || step.Lesson == "" {
			step.Exercises = ids
			steps = append(steps, step)
		}
	}
	if len(agenda) == 0 {
		return releaseFirst(added)
	}
	return append(steps, added...)
}

// releaseFirst gives learners somewhere to start.
func releaseFirst(steps []store.Step) []store.Step {
	if i := slices.IndexFunc(steps, func(s store.Step) bool { return s.Lesson != "" }); i >= 0 {
		steps[i].Released = true
	}
	return steps
}
