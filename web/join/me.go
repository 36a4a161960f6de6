package join

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

var meTemplate = page.New[meView](templates, "me.html")

type meView struct {
	Name, Room, RecoveryCode string
	Notes                    []store.Note
}

// mePage is a learner's own page in a room: their recovery code, their notes and the way out.
func (h *Handler) mePage(c echo.Context) error {
	visitor := access.VisitorOf(c)
	code, err := h.Sessions.RecoveryCode(c)
	if err != nil {
		return err
	}
	notes, err := h.Store.Notes(c.Request().Context(), visitor.Learner.ID)
	if err != nil {
		return err
	}
	frame := page.Frame{Title: visitor.Learner.Name, Nav: h.CourseNav, Entry: "teach", Room: true}
	view := meView{Name: visitor.Learner.Name, Room: visitor.Room.Name, RecoveryCode: code, Notes: notes}
	return meTemplate.Render(c, frame, view)
}

func (h *Handler) renewRecoveryCode(c echo.Context) error {
	code, err := h.Workshop.NewRecoveryCode(c.Request().Context(), access.VisitorOf(c).Learner.ID)
	if err != nil {
		return err
	}
	h.Sessions.KeepRecoveryCode(c, code)
	return c.Redirect(http.StatusSeeOther, "/me")
}
