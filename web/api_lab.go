package web

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course/picture"
)

// consoleView is all that a page needs to show a console as it was left.
type consoleView struct {
	History  []consoleEntry  `json:"history"`
	Revision int64           `json:"revision"`
	Prompt   *promptView     `json:"prompt,omitempty"`
	Pictures picture.Set     `json:"pictures"`
	Earlier  picture.Set     `json:"earlier"`
	Standing worker.Standing `json:"standing"`
	// Replay is the step whose lab this is.
	Replay        string `json:"replay,omitempty"`
	HasEarlierLab bool   `json:"has_earlier_lab"`
}

type consoleEntry struct {
	Command string `json:"command"`
	Output  string `json:"output"`
	Exit    int    `json:"exit"`
	Dir     string `json:"dir,omitempty"`
}

type promptView struct {
	Command string   `json:"command"`
	Answers []string `json:"answers"`
	Output  string   `json:"output"`
}

func (s *Server) lab(c echo.Context, ws workspace) (store.Lab, error) {
	return s.store.Lab(c.Request().Context(), ws.learner, ws.id)
}

func (s *Server) getConsole(c echo.Context, ws workspace) error {
	lab, err := s.lab(c, ws)
	if err != nil {
		return err
	}
	view := consoleView{
		History: []consoleEntry{}, Revision: lab.Revision, Pictures: lab.Screen.Pictures, Earlier: lab.Screen.Earlier,
		Standing: worker.NewStanding(), HasEarlierLab: lab.HasEarlier,
	}
	last := ""
	for _, entry := range lab.History {
		view.History = append(view.History, consoleEntry{entry.Command, entry.Output, entry.Exit, entry.Dir})
		last = entry.Command
	}
	if prompt := lab.Screen.Prompt; prompt != nil {
		view.Prompt = &promptView{prompt.Command, append([]string{}, prompt.Answers...), prompt.Output}
	}
	if lab.Screen.Replay != nil {
		view.Replay = lab.Screen.Replay.Step
	}
	if lab.World != nil {
		look, err := s.pool.Look(c.Request().Context(), queueOf(c), lab.World, last)
		if err != nil {
			return err
		}
		view.Standing = *look.Standing
		view.Pictures = view.Pictures.Over(look.Pictures)
	}
	return answer(c, view, nil)
}

func (s *Server) getLabFile(c echo.Context, ws workspace) error {
	missing := fail(http.StatusNotFound, "The lab has no file of that name.")
	lab, err := s.lab(c, ws)
	if err != nil {
		return err
	}
	if lab.World == nil {
		return missing
	}
	file, err := s.pool.ReadFile(c.Request().Context(), queueOf(c), lab.World, c.QueryParam("name"))
	if err == nil && file == nil {
		return missing
	}
	return answer(c, file, err)
}

func (s *Server) resetLab(c echo.Context, ws workspace) error {
	return done(c, s.store.ResetLab(c.Request().Context(), ws.learner, ws.id))
}

func (s *Server) returnToLab(c echo.Context, ws workspace) error {
	err := s.store.ReturnToLab(c.Request().Context(), ws.learner, ws.id)
	if errors.Is(err, store.ErrNotFound) {
		err = fail(http.StatusNotFound, "There is no earlier lab to return to.")
	}
	return done(c, err)
}
