package teach

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

var (
	reportTemplate  = page.New[reportView](templates, "report.html")
	regradeTemplate = page.New[regradeView](templates, "regrade.html")
)

type reportView struct {
	roomView
	Class     *workshop.Class
	Learners  []effort
	Exercises []effort
	Overrides []overrideRow
}

// effort adds up a row or a column of the class.
type effort struct{ Attempts, Hints, Solutions int }

func (e *effort) add(progress *store.Progress) {
	e.Attempts += progress.Attempts
	e.Hints += progress.HintsOpened()
	if !progress.SolutionAt.IsZero() {
		e.Solutions++
	}
}

type overrideRow struct {
	Name, Title, Reason string
	Override            store.Override
}

func (h *Handler) reportPage(c echo.Context, room roomView) error {
	class, err := h.Workshop.Report(c.Request().Context(), room.Room, h.Course())
	if err != nil {
		return err
	}
	view := reportView{
		roomView:  room,
		Class:     class,
		Learners:  make([]effort, len(class.Learners)),
		Exercises: make([]effort, len(class.Exercises)),
	}
	for row, standing := range class.Learners {
		for column, progress := range standing.Progress {
			if progress == nil {
				continue
			}
			view.Learners[row].add(progress)
			view.Exercises[column].add(progress)
			if progress.Override != store.NoOverride {
				view.Overrides = append(view.Overrides, overrideRow{
					Name:     standing.Name,
					Title:    class.Exercises[column].Title,
					Reason:   progress.OverrideReason,
					Override: progress.Override,
				})
			}
		}
	}
	return reportTemplate.Render(c, room.frame("Report"), view)
}

func (h *Handler) reportCSV(c echo.Context, room roomView) error {
	class, err := h.Workshop.Report(c.Request().Context(), room.Room, h.Course())
	if err != nil {
		return err
	}
	request.Attach(c, "tfdojo-report-"+room.Room.Code+"-"+room.Now.Format(time.DateOnly)+".csv")
	c.Response().Header().Set(echo.HeaderContentType, "text/csv; charset=utf-8")
	return class.WriteCSV(c.Response())
}

type regradeView struct {
	roomView
	*workshop.Regrade
}

func (h *Handler) previewRegrade(c echo.Context, room roomView) error {
	current := h.Course()
	exercises := current.Exercises
	if id := c.FormValue("exercise"); id != "" {
		exercise := current.Exercise(id)
		if exercise == nil {
			return failure.New(http.StatusNotFound, "There is no exercise with that id.")
		}
		exercises = []*course.Exercise{exercise}
	}
	preview, err := h.Workshop.PreviewRegrade(c.Request().Context(), h.Pool, room.Room.ID, exercises)
	if err != nil {
		return err
	}
	return regradeTemplate.Render(c, room.frame("Regrade"), regradeView{roomView: room, Regrade: preview})
}

func (h *Handler) applyRegrade(c echo.Context, room roomView) error {
	if err := h.Workshop.ApplyRegrade(c.Request().Context(), room.Room.ID, c.FormValue("preview")); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, room.URL+"/report")
}
