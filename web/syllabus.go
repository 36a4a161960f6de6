package web

import (
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// syllabus is the part of the course that a visitor may see, with their progress through it.
type syllabus struct {
	Tracks []trackEntry
	// Stops is the whole way through.
	Stops stops
}

type trackEntry struct {
	*course.Track
	Entries []lessonEntry
	Stops   stops
}

type lessonEntry struct {
	*course.Lesson
	// Released is false for a lesson that is listed only because one of its exercises is released.
	Released, Read bool
	Stops          stops
}

// stop is a page on the way through the course: a lesson or an exercise.
type stop struct {
	// Title is a line of Markdown.
	Title, URL string
	// Exercise is nil for a lesson.
	Exercise *course.Exercise
	Progress store.Progress
	Done     bool
	visited  time.Time
}

// State is "passed", "begun" or "not begun".
func (s stop) State() string {
	switch {
	case s.Done:
		return "passed"
	case s.visited.IsZero():
		return "not begun"
	}
	return "begun"
}

type stops []stop

// Exercises leaves out the lessons.
func (all stops) Exercises() stops {
	return slices.DeleteFunc(slices.Clone(all), func(s stop) bool { return s.Exercise == nil })
}

// Passed counts the exercises that are done.
func (all stops) Passed() int {
	return len(slices.DeleteFunc(all.Exercises(), func(s stop) bool { return !s.Done }))
}

// Begun reports whether any stop has been visited.
func (all stops) Begun() bool {
	return slices.ContainsFunc(all, func(s stop) bool { return !s.visited.IsZero() })
}

// Continue is the first stop left to do, counting from the one last visited. It is nil when all are done.
func (all stops) Continue() *stop {
	latest := 0
	for index, s := range all {
		if s.visited.After(all[latest].visited) {
			latest = index
		}
	}
	for _, s := range slices.Concat(all[latest:], all[:latest]) {
		if !s.Done {
			return &s
		}
	}
	return nil
}

// around returns the stops on either side of a page. Each may be nil.
func (all stops) around(url string) (previous, next *stop) {
	index := slices.IndexFunc(all, func(s stop) bool { return s.URL == url })
	if index > 0 {
		previous = &all[index-1]
	}
	if index+1 < len(all) {
		next = &all[index+1]
	}
	return previous, next
}

func (s *Server) syllabus(c echo.Context) (syllabus, error) {
	ctx := c.Request().Context()
	v := visitorOf(c)
	progress, err := s.store.Progress(ctx, v.Learner.ID)
	if err != nil {
		return syllabus{}, err
	}
	read, err := s.store.LessonsRead(ctx, v.Learner.ID)
	var all syllabus
	for _, track := range s.course().Tracks {
		listed := trackEntry{Track: track}
		for _, lesson := range track.Lessons {
			if entry := enterLesson(v, lesson, read[lesson.ID], progress); len(entry.Stops) > 0 {
				listed.Entries = append(listed.Entries, entry)
				listed.Stops = append(listed.Stops, entry.Stops...)
			}
		}
		if len(listed.Stops) > 0 {
			all.Tracks = append(all.Tracks, listed)
			all.Stops = append(all.Stops, listed.Stops...)
		}
	}
	return all, err
}

func enterLesson(v visitor, lesson *course.Lesson, readAt time.Time, progress map[string]store.Progress) lessonEntry {
	entry := lessonEntry{Lesson: lesson, Released: v.SeesLesson(lesson.ID), Read: !readAt.IsZero()}
	for _, exercise := range lesson.Exercises {
		if p := progress[exercise.ID]; v.SeesExercise(exercise.ID) {
			entry.Stops = append(entry.Stops, stop{
				Title: exercise.Title, URL: exerciseURL(exercise), Exercise: exercise, Progress: p, Done: p.Passed(), visited: p.ActiveAt,
			})
		}
	}
	if entry.Released {
		// Someone who has gone straight to the exercises is not sent back to read.
		reading := stop{Title: lesson.Title, URL: lessonURL(lesson), Done: entry.Read || entry.Stops.Begun(), visited: readAt}
		entry.Stops = slices.Insert(entry.Stops, 0, reading)
	}
	return entry
}

// exercisesOf lists the stops that follow a lesson.
func (all syllabus) exercisesOf(lesson *course.Lesson) stops {
	return slices.DeleteFunc(all.Stops.Exercises(), func(s stop) bool { return s.Exercise.Lesson.ID != lesson.ID })
}

// lessons leaves out the exercises.
func (all syllabus) lessons() stops {
	return slices.DeleteFunc(slices.Clone(all.Stops), func(s stop) bool { return s.Exercise != nil })
}

func lessonURL(lesson *course.Lesson) string       { return "/lessons/" + lesson.ID }
func exerciseURL(exercise *course.Exercise) string { return "/exercises/" + exercise.ID }
