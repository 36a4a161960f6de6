package web

import (
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// searcher indexes the course at the first search, not at start-up, and again when the course changes.
type searcher struct {
	mu      sync.Mutex
	indexed *course.Course
	index   *store.Index
}

func (s *Server) getSearch(c echo.Context) error {
	results, err := s.searchCourse(c, c.QueryParam("q"))
	return answer(c, echo.Map{"results": results}, err)
}

// searchCourse searches the part of the course that the visitor may see.
func (s *Server) searchCourse(c echo.Context, typed string) ([]store.Result, error) {
	current := s.course()
	v := visitorOf(c)
	var hidden []string
	for _, lesson := range current.Lessons {
		if !v.SeesLesson(lesson.ID) {
			hidden = append(hidden, "/lessons/"+lesson.ID)
		}
	}
	for _, exercise := range current.Exercises {
		if !v.SeesExercise(exercise.ID) {
			hidden = append(hidden, "/exercises/"+exercise.ID)
		}
	}
	s.search.mu.Lock()
	defer s.search.mu.Unlock()
	if err := s.search.follow(current); err != nil {
		return nil, err
	}
	return s.search.index.Search(c.Request().Context(), typed, hidden)
}

func (s *searcher) follow(current *course.Course) error {
	if s.indexed == current {
		return nil
	}
	fresh, err := store.NewIndex(searchDocuments(current))
	if err != nil {
		return err
	}
	if s.index != nil {
		err = s.index.Close()
	}
	s.indexed = current
	s.index = fresh
	return err
}

// searchDocuments holds tasks, but no hint, debrief or solution.
func searchDocuments(current *course.Course) []store.Document {
	var documents []store.Document
	for _, lesson := range current.Lessons {
		text := course.Plain(lesson.Summary) + " " + lesson.Page().Text
		documents = append(documents, store.Document{Kind: "lesson", Title: course.Plain(lesson.Title), URL: lessonURL(lesson), Text: text})
		for _, heading := range lesson.Errors {
			documents = append(documents, errorDocument(lesson, heading))
		}
	}
	for _, term := range current.Glossary() {
		documents = append(documents,
			store.Document{Kind: "term", Title: course.Plain(term.Name), URL: "/glossary#" + term.ID, Text: term.Text, Page: lessonURL(term.Lesson)})
	}
	for _, exercise := range current.Exercises {
		documents = append(documents,
			store.Document{Kind: "exercise", Title: course.Plain(exercise.Title), URL: "/exercises/" + exercise.ID, Text: exercise.Task().Text})
	}
	return documents
}

func errorDocument(lesson *course.Lesson, heading string) store.Document {
	where := course.Explanation{Lesson: lesson.ID, Anchor: lesson.Page().Passages[heading].ID}
	text := "Explained in “" + course.Plain(lesson.Title) + "”."
	return store.Document{Kind: "error", Title: heading, URL: where.URL(), Text: text, Page: lessonURL(lesson)}
}
