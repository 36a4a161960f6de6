package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// RunbookRequest chooses commands by their places in the history of the lab at Revision.
type RunbookRequest struct {
	Commands []int `json:"commands"`
	Revision int64 `json:"revision"`
}

// writeRunbook answers with the draft's runbook as it would be with some of the console's commands. It stores nothing.
func (h *Handler) writeRunbook(c echo.Context, ws request.Workspace, body RunbookRequest) (submission.Runbook, error) {
	if ws.Exercise.Runbook == "" {
		return submission.Runbook{}, failure.New(http.StatusNotFound, "This exercise has no runbook.")
	}
	draft, err := h.draft(c, ws)
	if err != nil {
		return submission.Runbook{}, err
	}
	lab, err := h.lab(c, ws)
	if err != nil {
		return submission.Runbook{}, err
	}
	typed, err := body.chosenFrom(lab)
	if err != nil {
		return submission.Runbook{}, err
	}
	runbook, err := h.Pool.Runbook(c.Request().Context(), queueOf(c), ws.Exercise, draft.Files, typed)
	if limit, passed := worker.PassedLimit(err); passed {
		return submission.Runbook{}, failure.New(http.StatusRequestEntityTooLarge,
			"The lab stopped at a limit: %s. Choose fewer commands.", limit)
	}
	return runbook, err
}

func (r RunbookRequest) chosenFrom(lab store.Lab) ([]submission.Typed, error) {
	if r.Revision != lab.Revision {
		return nil, errLabMoved
	}
	if lab.Screen.Replay != nil {
		return nil, failure.New(http.StatusConflict,
			"This lab is a replay, which does not start where the runbook does. Go back to your own lab first.")
	}
	var typed []submission.Typed
	previous := -1
	for _, index := range r.Commands {
		if index <= previous || index >= len(lab.History) {
			return nil, failure.New(http.StatusBadRequest, `"commands" must be places in the console's history, in order.`)
		}
		previous = index
		entry := lab.History[index]
		typed = append(typed, submission.Typed{Command: entry.Command, Answers: entry.Answers, Files: lab.History.FilesAt(index)})
	}
	return typed, nil
}
