package web

import (
	"context"
	"html/template"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// queueOf names the visitor to the worker pool, which gives each name a fair turn.
func queueOf(c echo.Context) string { return strconv.FormatInt(int64(visitorOf(c).Learner.ID), 10) }

func (s *Server) check(c echo.Context, ws workspace) error {
	var body struct {
		Files course.Files `json:"files"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if err := checkSize(body.Files); err != nil {
		return err
	}
	// An answer that has arrived is graded and kept even if its tab has closed.
	ctx := context.WithoutCancel(c.Request().Context())
	graded, err := s.pool.Check(ctx, queueOf(c), ws.exercise, body.Files)
	if err != nil {
		return err
	}
	attempt, err := s.store.RecordAttempt(ctx, ws.learner, ws.id, body.Files, graded)
	if err != nil {
		return err
	}
	shown, err := s.verdictToShow(c, ws, graded)
	result := struct {
		*verdict.Verdict
		Attempt int64         `json:"attempt"`
		Debrief template.HTML `json:"debrief,omitzero"`
	}{Verdict: shown, Attempt: attempt.ID}
	if graded.Status == verdict.Passed {
		result.Debrief = ws.exercise.Task().Debrief
	}
	return answer(c, result, err)
}
