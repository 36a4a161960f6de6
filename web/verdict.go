package web

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// verdictToShow is a verdict, new or stored, as its learner may see it now.
func (s *Server) verdictToShow(c echo.Context, ws workspace, graded *verdict.Verdict) (*verdict.Verdict, error) {
	progress, err := s.progressIn(c, ws)
	if err != nil {
		return nil, err
	}
	// A stored verdict has the links of the course as it was then.
	graded.Link(ws.exercise)
	graded.KeepLinks(visitorOf(c).SeesLesson)
	return graded.ForLearner(ws.exercise, func(goal string) int { return progress.Hints[goal] }), nil
}
