package web

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// stepRequest names a step of a graded scenario, and the files to play it with.
type stepRequest struct {
	verdict.StepRef
	Files course.Files `json:"files"`
}

// playStep runs a scenario up to one step, on the files in the body or else on the draft.
func (s *Server) playStep(c echo.Context, ws workspace) (step stepRequest, outcome *worker.Outcome, err error) {
	if err := readJSON(c, &step); err != nil {
		return step, nil, err
	}
	if step.Files == nil {
		draft, err := s.draft(c, ws)
		if err != nil {
			return step, nil, err
		}
		step.Files = draft.Files
	}
	if err := checkSize(step.Files); err != nil {
		return step, nil, err
	}
	outcome, err = s.pool.Replay(c.Request().Context(), queueOf(c), ws.exercise, step.Files, step.StepRef)
	return step, outcome, err
}

func (s *Server) showStep(c echo.Context, ws workspace) error {
	_, outcome, err := s.playStep(c, ws)
	if err != nil {
		return err
	}
	return answer(c, resultOf(outcome), nil)
}

type replayResult struct {
	consoleResult
	// DraftDiffers names the files in which the draft is not what was played.
	DraftDiffers []string `json:"draft_differs"`
}

func (s *Server) replayStep(c echo.Context, ws workspace) error {
	step, outcome, err := s.playStep(c, ws)
	if err != nil {
		return err
	}
	draft, err := s.draft(c, ws)
	if err != nil {
		return err
	}
	differs := ws.changed(step.Files, draft.Files)
	if outcome.World == nil {
		return answer(c, replayResult{resultOf(outcome), differs}, nil)
	}
	lab, err := s.lab(c, ws)
	if err != nil {
		return err
	}
	lab.Screen = store.Screen{Replay: &store.Replay{Step: step.Step, Seen: draft.Files}}
	result, err := s.keepOutcome(c, ws, record(lab, ws, worker.Line{Files: step.Files}, outcome), store.LabEdit{}, outcome)
	return answer(c, replayResult{result, differs}, err)
}
