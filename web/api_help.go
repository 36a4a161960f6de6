package web

import (
	"html/template"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// goalHints is as much of one goal's hints as the learner has asked for.
type goalHints struct {
	Opened []template.HTML `json:"opened"`
	Total  int             `json:"total"`
}

// openedHints returns them by check id.
func openedHints(exercise *course.Exercise, progress store.Progress) map[string]goalHints {
	byCheck := map[string]goalHints{}
	for _, goal := range exercise.Goals() {
		hints := goalHints{Opened: []template.HTML{}, Total: len(goal.Hints)}
		for _, hint := range goal.Hints[:min(progress.Hints[goal.ID], hints.Total)] {
			hints.Opened = append(hints.Opened, course.Inline(hint))
		}
		byCheck[goal.ID] = hints
	}
	return byCheck
}

func (s *Server) progressIn(c echo.Context, ws workspace) (store.Progress, error) {
	return s.store.ExerciseProgress(c.Request().Context(), ws.learner, ws.id)
}

func (s *Server) getHints(c echo.Context, ws workspace) error {
	progress, err := s.progressIn(c, ws)
	return answer(c, echo.Map{"hints": openedHints(ws.exercise, progress)}, err)
}

func (s *Server) openHint(c echo.Context, ws workspace) error {
	var body struct {
		Check string `json:"check"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	goals := ws.exercise.Goals()
	i := slices.IndexFunc(goals, func(goal course.Goal) bool { return goal.ID == body.Check })
	if i < 0 {
		return fail(http.StatusNotFound, "This exercise has no check with that id.")
	}
	if err := s.store.OpenHint(c.Request().Context(), ws.learner, ws.id, body.Check, len(goals[i].Hints)); err != nil {
		return err
	}
	return s.getHints(c, ws)
}

var errWithheld = fail(http.StatusForbidden, "Your instructor is withholding solutions for now.")

func (s *Server) getSolution(c echo.Context, ws workspace) error {
	if !visitorOf(c).MaySeeSolutions() {
		return errWithheld
	}
	progress, err := s.progressIn(c, ws)
	if err == nil && !progress.Passed() && progress.SolutionAt.IsZero() {
		return fail(http.StatusForbidden, "The solution opens after a pass, or when you ask for it.")
	}
	return answer(c, echo.Map{"files": ws.exercise.Solution()}, err)
}

func (s *Server) requestSolution(c echo.Context, ws workspace) error {
	if !visitorOf(c).MaySeeSolutions() {
		return errWithheld
	}
	progress, err := s.progressIn(c, ws)
	// Comparing notes after a pass is not asking for help.
	if err == nil && !progress.Passed() {
		err = s.store.RequestSolution(c.Request().Context(), ws.learner, ws.id)
	}
	return answer(c, echo.Map{"files": ws.exercise.Solution()}, err)
}

func (s *Server) getDebrief(c echo.Context, ws workspace) error {
	progress, err := s.progressIn(c, ws)
	if err == nil && !progress.Passed() {
		return fail(http.StatusForbidden, "The debrief opens after a pass.")
	}
	return answer(c, echo.Map{"debrief": ws.exercise.Task().Debrief}, err)
}
