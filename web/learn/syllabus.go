package learn

import (
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

// syllabus is the part of the course that a visitor may see, with their progress through it.
type syllabus struct {
	Tracks []trackEntry
	// Items are those of every track.
	Items items
}

type trackEntry struct {
	*course.Track
	Entries []lessonEntry
	Items   items
}

type lessonEntry struct {
	*course.Lesson
	// Released is false for a lesson that is listed only because one of its exercises is released.
	Released, Read bool
	Items          items
}

func (h *Handler) syllabus(c echo.Context) (syllabus, error) {
	ctx := c.Request().Context()
	visitor := access.VisitorOf(c)
	progress, err := h.Store.Progress(ctx, visitor.Learner.ID)
	if err != nil {
		return syllabus{}, err
	}
	read, err := h.Store.LessonsRead(ctx, visitor.Learner.ID)
	if err != nil {
		return syllabus{}, err
	}
	var all syllabus
	for _, track := range h.Course().Tracks {
		listed := trackEntry{Track: track}
		for _, lesson := range track.Lessons {
			entry := newLessonEntry(visitor, lesson, read[lesson.ID], progress)
			if len(entry.Items) > 0 {
				listed.Entries = append(listed.Entries, entry)
				listed.Items = append(listed.Items, entry.Items...)
			}
		}
		if len(listed.Items) > 0 {
			all.Tracks = append(all.Tracks, listed)
			all.Items = append(all.Items, listed.Items...)
		}
	}
	return all, nil
}

func newLessonEntry(visitor access.Visitor, lesson *course.Lesson, readAt time.Time, progress map[string]store.Progress) lessonEntry {
	entry := lessonEntry{Lesson: lesson, Released: visitor.SeesLesson(lesson.ID), Read: !readAt.IsZero()}
	for _, exercise := range lesson.Exercises {
		if visitor.SeesExercise(exercise.ID) {
			entry.Items = append(entry.Items, exerciseItem(exercise, progress[exercise.ID]))
		}
	}
	if entry.Released {
		// Someone who has gone straight to the exercises is not sent back to read.
		done := entry.Read || entry.Items.Begun()
		reading := item{Title: lesson.Title, URL: page.LessonURL(lesson), Done: done, visited: readAt}
		entry.Items = slices.Insert(entry.Items, 0, reading)
	}
	return entry
}

func exerciseItem(exercise *course.Exercise, progress store.Progress) item {
	return item{
		Title:    exercise.Title,
		URL:      page.ExerciseURL(exercise),
		Exercise: exercise,
		Progress: progress,
		Done:     progress.Passed(),
		visited:  progress.ActiveAt,
	}
}
