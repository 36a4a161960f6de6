// Package search searches the course, for its page and for the API.
package search

import (
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

// Index indexes the course at the first search, not at start-up, and again when the course changes.
// The zero value is ready to use.
type Index struct {
	mu      sync.Mutex
	indexed *course.Course
	index   *store.Index
}

// Find searches the part of the course that the visitor may see.
func (x *Index) Find(c echo.Context, current *course.Course, typed string) ([]store.Result, error) {
	hidden := hiddenPages(current, access.VisitorOf(c))
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.update(current); err != nil {
		return nil, err
	}
	return x.index.Search(c.Request().Context(), typed, hidden)
}

func hiddenPages(current *course.Course, visitor access.Visitor) []string {
	var hidden []string
	for _, lesson := range current.Lessons {
		if !visitor.SeesLesson(lesson.ID) {
			hidden = append(hidden, page.LessonURL(lesson))
		}
	}
	for _, exercise := range current.Exercises {
		if !visitor.SeesExercise(exercise.ID) {
			hidden = append(hidden, page.ExerciseURL(exercise))
		}
	}
	return hidden
}

func (x *Index) update(current *course.Course) error {
	if x.indexed == current {
		return nil
	}
	fresh, err := store.NewIndex(documentsOf(current))
	if err != nil {
		return err
	}
	if x.index != nil {
		err = x.index.Close()
	}
	x.indexed = current
	x.index = fresh
	return err
}

// documentsOf holds tasks, but no hint, debrief or solution.
func documentsOf(current *course.Course) []store.Document {
	var documents []store.Document
	for _, lesson := range current.Lessons {
		documents = append(documents, store.Document{
			Kind:  "lesson",
			Title: course.Plain(lesson.Title),
			URL:   page.LessonURL(lesson),
			Text:  course.Plain(lesson.Summary) + " " + lesson.Page().Text,
		})
		for _, heading := range lesson.Errors {
			documents = append(documents, errorDocument(lesson, heading))
		}
	}
	for _, term := range current.Glossary() {
		documents = append(documents, store.Document{
			Kind:  "term",
			Title: course.Plain(term.Name),
			URL:   "/glossary#" + term.ID,
			Text:  term.Text,
			Page:  page.LessonURL(term.Lesson),
		})
	}
	for _, exercise := range current.Exercises {
		documents = append(documents, store.Document{
			Kind:  "exercise",
			Title: course.Plain(exercise.Title),
			URL:   page.ExerciseURL(exercise),
			Text:  exercise.Task().Text,
		})
	}
	return documents
}

func errorDocument(lesson *course.Lesson, heading string) store.Document {
	where := course.Explanation{Lesson: lesson.ID, Anchor: lesson.Page().Passages[heading].ID}
	return store.Document{
		Kind:  "error",
		Title: heading,
		URL:   where.URL(),
		Text:  "Explained in “" + course.Plain(lesson.Title) + "”.",
		Page:  page.LessonURL(lesson),
	}
}
