package learn

import (
	"log/slog"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

var lessonTemplate = page.New[lessonView](templates, "lesson.html")

type lessonView struct {
	*course.Lesson
	Prerequisites  []*course.Lesson
	Practice       items
	Earlier, Later *item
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

func (h *Handler) lessonPage(c echo.Context) error {
	lesson, err := request.Lesson(c, h.Course())
	if err != nil {
		return err
	}
	all, err := h.syllabus(c)
	if err != nil {
		return err
	}
	view := lessonView{Lesson: lesson, Prerequisites: released(c, lesson.BuildsOn), Practice: all.Items.exercisesOf(lesson)}
	view.Earlier, view.Later = all.Items.lessons().around(page.LessonURL(lesson))
	// The words are worth reading without the examples' output, and the page says that it is missing.
	view.shown, err = h.Pool.Examples(c.Request().Context(), lesson)
	if err != nil {
		slog.Warn("a lesson's examples did not run", "lesson", lesson.ID, "reason", err)
	}
	frame := page.Frame{
		Title:  course.Plain(lesson.Title),
		Crumbs: []page.Link{trackLink(lesson.Track)},
		Entry:  "lesson",
		Layout: page.Wide,
	}
	return render(c, lessonTemplate, frame, view)
}

// released picks the lessons that the visitor may see.
func released(c echo.Context, lessons []*course.Lesson) []*course.Lesson {
	visitor := access.VisitorOf(c)
	return filter(lessons, func(lesson *course.Lesson) bool { return visitor.SeesLesson(lesson.ID) })
}
