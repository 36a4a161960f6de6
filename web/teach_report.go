package web

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

type reportView struct {
	desk
	Class     *workshop.Class
	Learners  []effort
	Exercises []effort
	Overrides []ruling
}

// effort adds up a row or a column of the class.
type effort struct{ Attempts, Hints, Solutions int }

func (e *effort) add(p *store.Progress) {
	e.Attempts += p.Attempts
	e.Hints += p.HintsOpened()
	if !p.SolutionAt.IsZero() {
		e.Solutions++
	}
}

type ruling struct {
	Name, Title, Reason string
	Override            store.Override
}

func (s *Server) reportPage(c echo.Context, d desk) error {
	class, err := s.workshop.Report(c.Request().Context(), d.Room, s.course())
	if err != nil {
		return err
	}
	view := reportView{desk: d, Class: class, Learners: make([]effort, len(class.Learners)), Exercises: make([]effort, len(class.Exercises))}
	for row, standing := range class.Learners {
		for column, p := range standing.Progress {
			if p == nil {
				continue
			}
			view.Learners[row].add(p)
			view.Exercises[column].add(p)
			if p.Override != store.NoOverride {
				view.Overrides = append(view.Overrides, ruling{standing.Name, class.Exercises[column].Title, p.OverrideReason, p.Override})
			}
		}
	}
	return render(c, http.StatusOK, "teach_report", d.frame("Report"), view)
}

func (s *Server) reportCSV(c echo.Context, d desk) error {
	class, err := s.workshop.Report(c.Request().Context(), d.Room, s.course())
	if err != nil {
		return err
	}
	attach(c, "tfdojo-report-"+d.Room.Code+"-"+d.Now.Format(time.DateOnly)+".csv")
	c.Response().Header().Set(echo.HeaderContentType, "text/csv; charset=utf-8")
	return class.WriteCSV(c.Response())
}

func (s *Server) previewRegrade(c echo.Context, d desk) error {
	current := s.course()
	exercises := current.Exercises
	if id := c.FormValue("exercise"); id != "" {
		exercises = []*course.Exercise{current.Exercise(id)}
		if exercises[0] == nil {
			return fail(http.StatusNotFound, "There is no exercise with that id.")
		}
	}
	preview, err := s.workshop.PreviewRegrade(c.Request().Context(), s.pool, d.Room.ID, exercises)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, "teach_regrade", d.frame("Regrade"), struct {
		desk
		*workshop.Regrade
	}{d, preview})
}

func (s *Server) applyRegrade(c echo.Context, d desk) error {
	if err := s.workshop.ApplyRegrade(c.Request().Context(), d.Room.ID, c.FormValue("preview")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, d.URL+"/report")
}
