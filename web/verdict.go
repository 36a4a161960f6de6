package web

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course/grade"
)

// verdictToShow is a verdict, new or stored, as its learner may see it now.
func (s *Server) verdictToShow(c echo.Context, ws workspace, verdict *grade.Verdict) (*grade.Verdict, error) {
	progress, err := s.progressIn(c, ws)
	if err != nil {
		return nil, err
	}
	// A stored verdict has the links of the course as it was then.
	verdict.Link(ws.exercise)
	verdict.KeepLinks(visitorOf(c).SeesLesson)
	return verdict.ForLearner(ws.exercise, func(goal string) int { return progress.Hints[goal] }), nil
}
