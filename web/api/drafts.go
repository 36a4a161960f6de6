package api

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// neverCurrent is a revision that no draft has, so that what is sent with it is stale.
const neverCurrent int64 = -1

// StaleDraft refuses a change to a draft that has moved on, and carries the newer one.
type StaleDraft struct {
	failure.Failure
	store.Draft
}

func staleDraft(newer store.Draft, consequence string) *StaleDraft {
	message := "This draft has newer work, from another tab or the console. " + consequence
	return &StaleDraft{Failure: failure.Failure{Status: http.StatusConflict, Code: "stale", Message: message}, Draft: newer}
}

// isSomeoneElse reports whether another learner has signed in on the browser since a page opened for owner.
// The page's revision may equal theirs by chance.
func isSomeoneElse(owner string, ws request.Workspace) bool {
	return owner != "" && owner != ws.Owner()
}

func (h *Handler) draft(c echo.Context, ws request.Workspace) (store.Draft, error) {
	return ws.Draft(c.Request().Context(), h.Store)
}

func (h *Handler) getDraft(c echo.Context, ws request.Workspace, _ None) (store.Draft, error) {
	return h.draft(c, ws)
}

// SaveRequest is an edit of the draft at Revision.
type SaveRequest struct {
	Files    course.Files `json:"files"`
	Revision int64        `json:"revision"`
	// Keep asks for the replaced text to be put in the history.
	Keep  bool   `json:"keep"`
	Owner string `json:"owner"`
}

func (h *Handler) putDraft(c echo.Context, ws request.Workspace, body SaveRequest) (store.Draft, error) {
	if err := checkSize(body.Files); err != nil {
		return store.Draft{}, err
	}
	edited := store.Draft{Files: body.Files, Revision: body.Revision}
	if isSomeoneElse(body.Owner, ws) {
		edited.Revision = neverCurrent
	}
	var keep store.Reason
	if body.Keep {
		keep = store.Replaced
	}
	saved, err := h.Store.SaveDraft(c.Request().Context(), ws.Learner, ws.ID, edited, keep)
	if errors.Is(err, store.ErrStale) {
		return store.Draft{}, staleDraft(ws.OrStarter(saved), "Your text is kept in its history.")
	}
	return saved, err
}

// ReplaceRequest is an optional body, by which a page says which draft it means to replace.
type ReplaceRequest struct {
	Revision *int64 `json:"revision"`
	Owner    string `json:"owner"`
}

func (r *ReplaceRequest) read(c echo.Context) error {
	if c.Request().ContentLength == 0 {
		return nil
	}
	return readJSON(c, r)
}

func (h *Handler) replaceDraft(
	c echo.Context, ws request.Workspace, body ReplaceRequest, files course.Files, why store.Reason,
) (store.Draft, error) {
	revision := body.Revision
	if isSomeoneElse(body.Owner, ws) {
		revision = new(neverCurrent)
	}
	saved, err := h.Store.ReplaceDraft(c.Request().Context(), ws.Learner, ws.ID, files, revision, why)
	if errors.Is(err, store.ErrStale) {
		return store.Draft{}, staleDraft(ws.OrStarter(saved), "Nothing was replaced.")
	}
	return saved, err
}

func (h *Handler) resetDraft(c echo.Context, ws request.Workspace, body ReplaceRequest) (store.Draft, error) {
	return h.replaceDraft(c, ws, body, ws.Starter, store.Reset)
}
