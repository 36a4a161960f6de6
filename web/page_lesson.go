package web

import (
	"log/slog"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/picture"
)

type lessonView struct {
	*course.Lesson
	Prerequisites  []*course.Lesson
	Practice       stops
	Earlier, Later *stop
	shown          []worker.Shown
}

type exampleView struct {
	*course.Example
	Lesson string
	// Run is nil if the example could not be run just now.
	Run *worker.Shown
}

// Show pairs an example with what it printed and drew.
func (l lessonView) Show(example *course.Example) exampleView {
	view := exampleView{Example: example, Lesson: l.ID}
	if example.Index < len(l.shown) {
		view.Run = &l.shown[example.Index]
	}
	return view
}

// Draw turns an author's diagram into a graph, which has a text equivalent.
func (lessonView) Draw(diagram *course.Diagram) *picture.Graph {
	edges := make([]picture.Edge, len(diagram.Edges))
	for index, edge := range diagram.Edges {
		edges[index] = picture.Edge(edge)
	}
	return picture.Sketch(diagram.Nodes, edges)
}

func (s *Server) lessonPage(c echo.Context) error {
	lesson, err := s.lesson(c)
	if err != nil {
		return err
	}
	all, err := s.syllabus(c)
	if err != nil {
		return err
	}
	view := lessonView{Lesson: lesson, Practice: all.exercisesOf(lesson)}
	view.Prerequisites = slices.DeleteFunc(slices.Clone(lesson.BuildsOn), func(other *course.Lesson) bool { return !visitorOf(c).SeesLesson(other.ID) })
	view.Earlier, view.Later = all.lessons().around(lessonURL(lesson))
	// The words are worth reading without the examples' output, and the page says that it is missing.
	view.shown, err = s.pool.Examples(c.Request().Context(), lesson)
	if err != nil {
		slog.Warn("a lesson's examples did not run", "lesson", lesson.ID, "reason", err)
	}
	around := frame{Title: course.Plain(lesson.Title), Crumbs: []link{trackLink(lesson.Track)}, Entry: "lesson", Layout: "wide"}
	return renderCoursePage(c, "lesson", around, view)
}
