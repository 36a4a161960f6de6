package web

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
)

// example returns the lesson that :id names, and :n as an index into its examples.
func (s *Server) example(c echo.Context) (*course.Lesson, int, error) {
	lesson, err := s.lesson(c)
	if err != nil {
		return nil, 0, err
	}
	index, err := strconv.Atoi(c.Param("n"))
	if err != nil || index < 0 || index >= len(lesson.Page().Examples) {
		return nil, 0, worker.ErrNoStep
	}
	return lesson, index, nil
}

func (s *Server) getExample(c echo.Context) error {
	lesson, index, err := s.example(c)
	if err != nil {
		return err
	}
	shown, err := s.pool.Examples(c.Request().Context(), lesson)
	if err != nil {
		return err
	}
	return answer(c, shown[index], nil)
}

type openedExample struct {
	Draft   store.Start `json:"draft"`
	Command string      `json:"command"`
}

// openExample sets the playground up as the lesson's lab stands just before the example runs.
func (s *Server) openExample(c echo.Context) error {
	lesson, index, err := s.example(c)
	if err != nil {
		return err
	}
	outcome, err := s.pool.ExampleLab(c.Request().Context(), queueOf(c), lesson, index)
	if err != nil {
		return err
	}
	start, err := s.store.StartOver(c.Request().Context(), visitorOf(c).Learner.ID, store.Playground, outcome.Files, outcome.World)
	return answer(c, openedExample{start, outcome.Command}, err)
}

func (s *Server) openTemplate(c echo.Context) error {
	template := s.course().Template(c.Param("template"))
	if template == nil {
		return fail(http.StatusNotFound, "There is no template with that id.")
	}
	start, err := s.store.StartOver(c.Request().Context(), visitorOf(c).Learner.ID, store.Playground, template.Files, nil)
	return answer(c, start, err)
}
