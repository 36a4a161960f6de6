package api

import (
	"context"
	"html/template"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// CheckResult is the verdict on a new attempt.
type CheckResult struct {
	*verdict.Verdict
	Attempt int64 `json:"attempt"`
	// Debrief comes with a pass.
	Debrief template.HTML `json:"debrief,omitzero"`
}

func (h *Handler) check(c echo.Context, ws request.Workspace, body FilesRequest) (CheckResult, error) {
	// An answer that has arrived is graded and kept even if its tab has closed.
	ctx := context.WithoutCancel(c.Request().Context())
	graded, err := h.Pool.Check(ctx, queueOf(c), ws.Exercise, body.Files)
	if err != nil {
		return CheckResult{}, err
	}
	attempt, err := h.Store.RecordAttempt(ctx, ws.Learner, ws.ID, body.Files, graded)
	if err != nil {
		return CheckResult{}, err
	}
	shown, err := h.verdictToShow(c, ws, graded)
	if err != nil {
		return CheckResult{}, err
	}
	result := CheckResult{Verdict: shown, Attempt: attempt.ID}
	if graded.Status == verdict.Passed {
		result.Debrief = ws.Exercise.Task().Debrief
	}
	return result, nil
}

// verdictToShow is a verdict, new or stored, as its learner may see it now.
func (h *Handler) verdictToShow(c echo.Context, ws request.Workspace, graded *verdict.Verdict) (*verdict.Verdict, error) {
	progress, err := h.progressIn(c, ws)
	if err != nil {
		return nil, err
	}
	// A stored verdict has the links of the course as it was then.
	graded.Link(ws.Exercise)
	graded.KeepLinks(access.VisitorOf(c).SeesLesson)
	hintsOpened := func(goal string) int { return progress.Hints[goal] }
	return graded.ForLearner(ws.Exercise, hintsOpened), nil
}
