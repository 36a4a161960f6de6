package api

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// StepRequest names a step of a graded scenario, and the files to play it with. Without any it is played on the draft.
type StepRequest struct {
	verdict.StepRef
	Files course.Files `json:"files"`
}

// playStep runs a scenario up to one step, and returns the files that it used too.
func (h *Handler) playStep(c echo.Context, ws request.Workspace, step StepRequest) (*worker.Outcome, course.Files, error) {
	files := step.Files
	if files == nil {
		draft, err := h.draft(c, ws)
		if err != nil {
			return nil, nil, err
		}
		files = draft.Files
	}
	if err := checkSize(files); err != nil {
		return nil, nil, err
	}
	outcome, err := h.Pool.Replay(c.Request().Context(), queueOf(c), ws.Exercise, files, step.StepRef)
	return outcome, files, err
}

func (h *Handler) showStep(c echo.Context, ws request.Workspace, step StepRequest) (CommandResult, error) {
	outcome, _, err := h.playStep(c, ws, step)
	if err != nil {
		return CommandResult{}, err
	}
	return resultOf(outcome), nil
}

// ReplayResult is the result of a step whose lab is now the console's.
type ReplayResult struct {
	CommandResult
	// DraftDiffers names the files in which the draft is not what was played.
	DraftDiffers []string `json:"draft_differs"`
}

func (h *Handler) replayStep(c echo.Context, ws request.Workspace, step StepRequest) (ReplayResult, error) {
	outcome, played, err := h.playStep(c, ws, step)
	if err != nil {
		return ReplayResult{}, err
	}
	draft, err := h.draft(c, ws)
	if err != nil {
		return ReplayResult{}, err
	}
	differs := ws.Changed(played, draft.Files)
	if outcome.World == nil {
		return ReplayResult{CommandResult: resultOf(outcome), DraftDiffers: differs}, nil
	}
	lab, err := h.lab(c, ws)
	if err != nil {
		return ReplayResult{}, err
	}
	lab.Screen = store.Screen{Replay: &store.Replay{Step: step.Step, Seen: draft.Files}}
	record(&lab, ws, worker.Line{Files: played}, outcome)
	result, err := h.saveLab(c, ws, lab, store.LabEdit{}, outcome)
	return ReplayResult{CommandResult: result, DraftDiffers: differs}, err
}
