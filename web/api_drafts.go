package web

import (
	"errors"
	"fmt"
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// draft returns the saved draft, or the starter at revision 0.
func (s *Server) draft(c echo.Context, ws workspace) (store.Draft, error) {
	draft, err := s.store.Draft(c.Request().Context(), ws.learner, ws.id)
	return ws.shown(draft), err
}

// owner tells apart the learners who share a browser.
func (ws workspace) owner() string { return fmt.Sprint(ws.learner) }

// shown is a stored draft as the learner gets it.
func (ws workspace) shown(draft store.Draft) store.Draft {
	if draft.Revision == 0 {
		draft.Files = ws.starter
	}
	return draft
}

// withReadOnly returns files with the exercise's read-only ones as they are today, whatever a draft holds for them.
func (ws workspace) withReadOnly(files course.Files) course.Files {
	files = course.Overlay(files)
	for name, text := range ws.starter {
		if ws.exercise != nil && ws.exercise.ReadOnly(name) {
			files[name] = text
		}
	}
	return files
}

// editable returns the files that the learner may change, less the runbook.
func (ws workspace) editable(files course.Files) course.Files {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name, _ string) bool { return name == ws.exercise.Runbook || ws.exercise.ReadOnly(name) })
	return files
}

// changed names the files that differ between two versions of the learner's work.
func (ws workspace) changed(a, b course.Files) []string {
	return append([]string{}, course.Changed(ws.withReadOnly(a), ws.withReadOnly(b))...)
}

func (s *Server) getDraft(c echo.Context, ws workspace) error {
	draft, err := s.draft(c, ws)
	return answer(c, draft, err)
}

// answer sends value as JSON, unless getting it failed.
func answer(c echo.Context, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, value)
}

// done answers 204, unless the work failed.
func done(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (s *Server) putDraft(c echo.Context, ws workspace) error {
	var body struct {
		Files    course.Files `json:"files"`
		Revision int64        `json:"revision"`
		Keep     bool         `json:"keep"`
		Owner    string       `json:"owner"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if err := checkSize(body.Files); err != nil {
		return err
	}
	// Someone else has signed in on this browser since the page opened. Its revision may equal theirs by chance.
	if body.Owner != "" && body.Owner != ws.owner() {
		body.Revision = -1
	}
	var keep store.Reason
	if body.Keep {
		keep = store.Replaced
	}
	saved, err := s.store.SaveDraft(c.Request().Context(), ws.learner, ws.id, store.Draft{Files: body.Files, Revision: body.Revision}, keep)
	if errors.Is(err, store.ErrStale) {
		return answerStale(c, ws.shown(saved), "Your text is kept in its history.")
	}
	return answer(c, saved, err)
}

func answerStale(c echo.Context, newer store.Draft, consequence string) error {
	return c.JSON(http.StatusConflict, struct {
		failure
		store.Draft
	}{failure{Code: "stale", Message: "This draft has newer work, from another tab or the console. " + consequence}, newer})
}

// replaceDraft takes an optional body, by which a page says which draft it means to replace.
func (s *Server) replaceDraft(c echo.Context, ws workspace, files course.Files, why store.Reason) error {
	var body struct {
		Revision *int64 `json:"revision"`
		Owner    string `json:"owner"`
	}
	if c.Request().ContentLength != 0 {
		if err := readJSON(c, &body); err != nil {
			return err
		}
	}
	if body.Owner != "" && body.Owner != ws.owner() {
		body.Revision = new(int64(-1))
	}
	saved, err := s.store.ReplaceDraft(c.Request().Context(), ws.learner, ws.id, files, body.Revision, why)
	if errors.Is(err, store.ErrStale) {
		return answerStale(c, ws.shown(saved), "Nothing was replaced.")
	}
	return answer(c, saved, err)
}

func (s *Server) resetDraft(c echo.Context, ws workspace) error {
	return s.replaceDraft(c, ws, ws.starter, store.Reset)
}
