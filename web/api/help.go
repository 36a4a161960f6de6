package api

import (
	"html/template"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// Hints holds each goal's hints, by check id.
type Hints struct {
	Hints map[string]GoalHints `json:"hints"`
}

// GoalHints is as much of one goal's hints as the learner has asked for.
type GoalHints struct {
	Opened []template.HTML `json:"opened"`
	Total  int             `json:"total"`
}

func (h *Handler) progressIn(c echo.Context, ws request.Workspace) (store.Progress, error) {
	return h.Store.ExerciseProgress(c.Request().Context(), ws.Learner, ws.ID)
}

func (h *Handler) getHints(c echo.Context, ws request.Workspace, _ None) (Hints, error) {
	progress, err := h.progressIn(c, ws)
	if err != nil {
		return Hints{}, err
	}
	byCheck := map[string]GoalHints{}
	for _, goal := range ws.Exercise.Goals() {
		hints := GoalHints{Opened: []template.HTML{}, Total: len(goal.Hints)}
		opened := min(progress.Hints[goal.ID], hints.Total)
		for _, hint := range goal.Hints[:opened] {
			hints.Opened = append(hints.Opened, course.Inline(hint))
		}
		byCheck[goal.ID] = hints
	}
	return Hints{Hints: byCheck}, nil
}

// HintRequest asks for a goal's next hint.
type HintRequest struct {
	Check string `json:"check"`
}

func (h *Handler) openHint(c echo.Context, ws request.Workspace, body HintRequest) (Hints, error) {
	goals := ws.Exercise.Goals()
	index := slices.IndexFunc(goals, func(goal course.Goal) bool { return goal.ID == body.Check })
	if index < 0 {
		return Hints{}, failure.New(http.StatusNotFound, "This exercise has no check with that id.")
	}
	if err := h.Store.OpenHint(c.Request().Context(), ws.Learner, ws.ID, body.Check, len(goals[index].Hints)); err != nil {
		return Hints{}, err
	}
	return h.getHints(c, ws, None{})
}

// Solution is the author's answer.
type Solution struct {
	Files course.Files `json:"files"`
}

var errWithheld = failure.New(http.StatusForbidden, "Your instructor is withholding solutions for now.")

func (h *Handler) getSolution(c echo.Context, ws request.Workspace, _ None) (Solution, error) {
	if !access.VisitorOf(c).MaySeeSolutions() {
		return Solution{}, errWithheld
	}
	progress, err := h.progressIn(c, ws)
	if err != nil {
		return Solution{}, err
	}
	if !progress.Passed() && progress.SolutionAt.IsZero() {
		return Solution{}, failure.New(http.StatusForbidden, "The solution opens after a pass, or when you ask for it.")
	}
	return Solution{Files: ws.Exercise.Solution()}, nil
}

func (h *Handler) requestSolution(c echo.Context, ws request.Workspace, _ None) (Solution, error) {
	if !access.VisitorOf(c).MaySeeSolutions() {
		return Solution{}, errWithheld
	}
	progress, err := h.progressIn(c, ws)
	if err != nil {
		return Solution{}, err
	}
	// Comparing notes after a pass is not asking for help.
	if !progress.Passed() {
		err = h.Store.RequestSolution(c.Request().Context(), ws.Learner, ws.ID)
	}
	return Solution{Files: ws.Exercise.Solution()}, err
}

// Debrief is what there is to learn from an exercise once it is passed.
type Debrief struct {
	Debrief template.HTML `json:"debrief"`
}

func (h *Handler) getDebrief(c echo.Context, ws request.Workspace, _ None) (Debrief, error) {
	progress, err := h.progressIn(c, ws)
	if err != nil {
		return Debrief{}, err
	}
	if !progress.Passed() {
		return Debrief{}, failure.New(http.StatusForbidden, "The debrief opens after a pass.")
	}
	return Debrief{Debrief: ws.Exercise.Task().Debrief}, nil
}
