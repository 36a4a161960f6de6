package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course/submission"
)

// writeRunbook answers with the draft's runbook as it would be with some of the console's commands. It stores nothing.
func (s *Server) writeRunbook(c echo.Context, ws workspace) error {
	var body struct {
		// Commands are places in the history of the lab at Revision.
		Commands []int `json:"commands"`
		Revision int64 `json:"revision"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if ws.exercise.Runbook == "" {
		return fail(http.StatusNotFound, "This exercise has no runbook.")
	}
	draft, err := s.draft(c, ws)
	if err != nil {
		return err
	}
	lab, err := s.lab(c, ws)
	switch {
	case err != nil:
		return err
	case body.Revision != lab.Revision:
		return errLabMoved
	case lab.Screen.Replay != nil:
		return fail(http.StatusConflict, "This lab is a replay, which does not start where the runbook does. Go back to your own lab first.")
	}
	var typed []submission.Typed
	after := -1
	for _, index := range body.Commands {
		if index <= after || index >= len(lab.History) {
			return fail(http.StatusBadRequest, `"commands" must be places in the console's history, in order.`)
		}
		after = index
		entry := lab.History[index]
		typed = append(typed, submission.Typed{Command: entry.Command, Answers: entry.Answers, Files: lab.History.FilesAt(index)})
	}
	runbook, err := s.pool.Runbook(c.Request().Context(), queueOf(c), ws.exercise, draft.Files, typed)
	if limit, passed := worker.PassedLimit(err); passed {
		return fail(http.StatusRequestEntityTooLarge, "The lab stopped at a limit: %s. Choose fewer commands.", limit)
	}
	return answer(c, runbook, err)
}
