package api

import (
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// History lists a workspace's versions, newest first, without their text.
type History struct {
	Attempts  []AttemptRow  `json:"attempts"`
	Snapshots []SnapshotRow `json:"snapshots"`
}

// AttemptRow is an attempt in a History. Differs names the files in which it is not the draft.
type AttemptRow struct {
	store.Attempt
	Differs []string `json:"differs"`
}

// SnapshotRow is a snapshot in a History. Differs names the files in which it is not the draft.
type SnapshotRow struct {
	store.Snapshot
	Differs []string `json:"differs"`
}

func (h *Handler) getHistory(c echo.Context, ws request.Workspace, _ None) (History, error) {
	ctx := c.Request().Context()
	draft, err := h.draft(c, ws)
	if err != nil {
		return History{}, err
	}
	attempts, err := h.Store.WholeAttempts(ctx, ws.Learner, ws.ID)
	if err != nil {
		return History{}, err
	}
	snapshots, err := h.Store.Snapshots(ctx, ws.Learner, ws.ID)
	if err != nil {
		return History{}, err
	}
	history := History{Attempts: []AttemptRow{}, Snapshots: []SnapshotRow{}}
	for _, attempt := range slices.Backward(attempts) {
		row := AttemptRow{Attempt: attempt, Differs: ws.Changed(attempt.Files, draft.Files)}
		row.Files = nil
		row.Verdict = nil
		history.Attempts = append(history.Attempts, row)
	}
	for _, snapshot := range snapshots {
		row := SnapshotRow{Snapshot: snapshot, Differs: ws.Changed(snapshot.Files, draft.Files)}
		row.Files = nil
		history.Snapshots = append(history.Snapshots, row)
	}
	return history, nil
}

// foundAttempt is the attempt that :n names.
type foundAttempt struct {
	ws      request.Workspace
	attempt store.Attempt
}

func (h *Handler) findAttempt(c echo.Context) (foundAttempt, error) {
	ws, err := h.findWorkspace(c)
	if err != nil {
		return foundAttempt{}, err
	}
	attempt, err := h.Store.Attempt(c.Request().Context(), ws.Learner, ws.ID, request.Number(c, "n"))
	return foundAttempt{ws, attempt}, err
}

func (h *Handler) getAttempt(c echo.Context, found foundAttempt, _ None) (store.Attempt, error) {
	attempt := found.attempt
	shown, err := h.verdictToShow(c, found.ws, attempt.Verdict)
	attempt.Verdict = shown
	return attempt, err
}

// AttemptRuns tells what happened in each of an attempt's scenarios.
type AttemptRuns struct {
	Runs []verdict.Run `json:"runs"`
}

// getRuns grades an attempt again, since its runs are not stored.
func (h *Handler) getRuns(c echo.Context, found foundAttempt, _ None) (AttemptRuns, error) {
	graded, err := h.Pool.Check(c.Request().Context(), queueOf(c), found.ws.Exercise, found.attempt.Files)
	if err != nil {
		return AttemptRuns{}, err
	}
	return AttemptRuns{Runs: graded.Runs}, nil
}

func (h *Handler) restoreAttempt(c echo.Context, found foundAttempt, body ReplaceRequest) (store.Draft, error) {
	return h.replaceDraft(c, found.ws, body, found.attempt.Files, store.Restore)
}

// foundSnapshot is the snapshot that :n names.
type foundSnapshot struct {
	ws       request.Workspace
	snapshot store.Snapshot
}

func (h *Handler) findSnapshot(c echo.Context) (foundSnapshot, error) {
	ws, err := h.findWorkspace(c)
	if err != nil {
		return foundSnapshot{}, err
	}
	snapshot, err := h.Store.Snapshot(c.Request().Context(), ws.Learner, ws.ID, request.Number(c, "n"))
	return foundSnapshot{ws, snapshot}, err
}

func getSnapshot(_ echo.Context, found foundSnapshot, _ None) (store.Snapshot, error) {
	return found.snapshot, nil
}

func (h *Handler) restoreSnapshot(c echo.Context, found foundSnapshot, body ReplaceRequest) (store.Draft, error) {
	return h.replaceDraft(c, found.ws, body, found.snapshot.Files, store.Restore)
}
