package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// bench is the editor and its panels. Its JSON is BenchData in the client.
type bench struct {
	Path     string      `json:"path"`
	Owner    string      `json:"owner"`
	Draft    store.Draft `json:"draft"`
	ReadOnly []string    `json:"read_only"`
	Runbook  string      `json:"runbook,omitempty"`
	// The rest are for an exercise.
	Graded       bool `json:"-"`
	Attempted    bool `json:"attempted"`
	SolutionOpen bool `json:"solution_open"`

	Panels []panel `json:"-"`
}

type panel struct{ ID, Label string }

// allPanels is in the order of the tabs.
var allPanels = []panel{
	{"result", "Result"}, {"console", "Console"}, {"plan", "Plan"}, {"timeline", "Timeline"}, {"graph", "Graph"},
	{"traffic", "Traffic"}, {"pipeline", "Pipeline"}, {"history", "History"},
}

func (s *Server) bench(c echo.Context, ws workspace, path string, shows func(panel string) bool) (bench, error) {
	draft, err := s.draft(c, ws)
	draft.Files = ws.withReadOnly(draft.Files)
	panels := slices.DeleteFunc(slices.Clone(allPanels), func(p panel) bool { return p.ID != "history" && !shows(p.ID) })
	return bench{Path: path, Owner: ws.owner(), Draft: draft, Panels: panels}, err
}

type exerciseView struct {
	*course.Exercise
	Bench bench
	// Number is the exercise's place among the Of that follow its lesson.
	Number, Of             int
	Passed, MaySeeSolution bool
	Next                   *stop
}

func (s *Server) exercisePage(c echo.Context, ws workspace) error {
	exercise := ws.exercise
	v := visitorOf(c)
	all, err := s.syllabus(c)
	if err != nil {
		return err
	}
	progress, err := s.progressIn(c, ws)
	if err != nil {
		return err
	}
	b, err := s.bench(c, ws, exerciseURL(exercise), func(panel string) bool {
		return panel == "result" || slices.Contains(exercise.Panels, panel)
	})
	if err != nil {
		return err
	}
	b.Graded = true
	b.Runbook = exercise.Runbook
	b.Attempted = progress.Attempts > 0
	b.SolutionOpen = progress.Passed() || !progress.SolutionAt.IsZero()
	b.ReadOnly = slices.DeleteFunc(course.Names(ws.starter), func(name string) bool { return !exercise.ReadOnly(name) })

	siblings := all.exercisesOf(exercise.Lesson)
	view := exerciseView{Exercise: exercise, Bench: b, Of: len(siblings), Passed: progress.Passed(), MaySeeSolution: v.MaySeeSolutions()}
	view.Number = 1 + slices.IndexFunc(siblings, func(s stop) bool { return s.Exercise.ID == exercise.ID })
	_, view.Next = all.Stops.around(exerciseURL(exercise))
	around := frame{Title: course.Plain(exercise.Title), Crumbs: []link{trackLink(exercise.Lesson.Track)}, Entry: "exercise", Layout: "app"}
	if v.SeesLesson(exercise.Lesson.ID) {
		around.Crumbs = append(around.Crumbs, link{course.Plain(exercise.Lesson.Title), lessonURL(exercise.Lesson)})
	}
	return renderCoursePage(c, "exercise", around, view)
}

func (s *Server) playgroundPage(c echo.Context, ws workspace) error {
	b, err := s.bench(c, ws, "/playground", func(panel string) bool { return panel != "result" })
	if err != nil {
		return err
	}
	return renderCoursePage(c, "playground", frame{Title: "Playground", Entry: "playground", Layout: "app"}, struct {
		Bench     bench
		Templates []*course.Template
	}{b, s.course().Templates})
}
