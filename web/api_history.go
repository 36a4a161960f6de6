package web

import (
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// historyView lists versions without their text. Differs names the files in which each is not the draft.
type historyView struct {
	Attempts  []attemptRow  `json:"attempts"`
	Snapshots []snapshotRow `json:"snapshots"`
}

type attemptRow struct {
	store.Attempt
	Differs []string `json:"differs"`
}

type snapshotRow struct {
	store.Snapshot
	Differs []string `json:"differs"`
}

func (s *Server) getHistory(c echo.Context, ws workspace) error {
	draft, err := s.draft(c, ws)
	if err != nil {
		return err
	}
	attempts, err := s.store.WholeAttempts(c.Request().Context(), ws.learner, ws.id)
	if err != nil {
		return err
	}
	snapshots, err := s.store.Snapshots(c.Request().Context(), ws.learner, ws.id)
	view := historyView{Attempts: []attemptRow{}, Snapshots: []snapshotRow{}}
	for _, attempt := range slices.Backward(attempts) {
		row := attemptRow{attempt, ws.changed(attempt.Files, draft.Files)}
		row.Files = nil
		row.Verdict = nil
		view.Attempts = append(view.Attempts, row)
	}
	for _, snapshot := range snapshots {
		row := snapshotRow{snapshot, ws.changed(snapshot.Files, draft.Files)}
		row.Files = nil
		view.Snapshots = append(view.Snapshots, row)
	}
	return answer(c, view, err)
}

func (s *Server) getAttempt(c echo.Context, ws workspace) error {
	attempt, err := s.store.Attempt(c.Request().Context(), ws.learner, ws.id, number(c, "n"))
	if err != nil {
		return err
	}
	attempt.Verdict, err = s.verdictToShow(c, ws, attempt.Verdict)
	return answer(c, attempt, err)
}

type attemptRuns struct {
	Runs []verdict.Run `json:"runs"`
}

// getRuns grades an attempt again, since its runs are not stored.
func (s *Server) getRuns(c echo.Context, ws workspace) error {
	attempt, err := s.store.Attempt(c.Request().Context(), ws.learner, ws.id, number(c, "n"))
	if err != nil {
		return err
	}
	graded, err := s.pool.Check(c.Request().Context(), queueOf(c), ws.exercise, attempt.Files)
	if err != nil {
		return err
	}
	return answer(c, attemptRuns{graded.Runs}, nil)
}

func (s *Server) restoreAttempt(c echo.Context, ws workspace) error {
	attempt, err := s.store.Attempt(c.Request().Context(), ws.learner, ws.id, number(c, "n"))
	if err != nil {
		return err
	}
	return s.replaceDraft(c, ws, attempt.Files, store.Restore)
}

func (s *Server) getSnapshot(c echo.Context, ws workspace) error {
	snapshot, err := s.store.Snapshot(c.Request().Context(), ws.learner, ws.id, number(c, "n"))
	return answer(c, snapshot, err)
}

func (s *Server) restoreSnapshot(c echo.Context, ws workspace) error {
	snapshot, err := s.store.Snapshot(c.Request().Context(), ws.learner, ws.id, number(c, "n"))
	if err != nil {
		return err
	}
	return s.replaceDraft(c, ws, snapshot.Files, store.Restore)
}
