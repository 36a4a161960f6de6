package teach

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

// enter accepts an instructor's or an assistant's link.
func (h *Handler) enter(c echo.Context) error {
	token, err := h.Store.AcceptInvitation(c.Request().Context(), c.QueryParam("token"))
	if errors.Is(err, store.ErrNotFound) {
		if _, err := h.Sessions.Staff(c); err == nil {
			return c.Redirect(http.StatusSeeOther, "/teach")
		}
		return failure.New(http.StatusForbidden, "This link has been used or replaced: each works once. "+
			"An assistant asks the instructor for another. The instructor runs: tfdojo instructor-link")
	}
	if err != nil {
		return err
	}
	h.Sessions.SignInStaff(c, token)
	return c.Redirect(http.StatusSeeOther, "/teach")
}

func (h *Handler) leave(c echo.Context) error {
	if err := h.Sessions.SignOutStaff(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/join")
}

var secretTemplate = page.New[secretView](templates, "secret.html")

// secretView shows a code or a link once. Only its hash is kept.
type secretView struct {
	Heading, Explanation string
	Code, Link, Back     string
	QR                   *qrCode
}

func (h *Handler) inviteAssistant(c echo.Context, room roomView) error {
	token, err := h.Store.InviteAssistant(c.Request().Context(), room.Room.ID)
	if err != nil {
		return err
	}
	link := EnterURL(h.Addresses()[0], token)
	code, err := newQRCode(link)
	if err != nil {
		return err
	}
	view := secretView{
		Heading:     "Assistant link",
		Explanation: "It signs one browser in, once, to help in this room. Keep it off the projector. It is shown only this once.",
		Link:        link,
		Back:        room.URL + "/settings",
		QR:          code,
	}
	return secretTemplate.Render(c, room.frame(view.Heading), view)
}

func (h *Handler) dismissAssistants(c echo.Context, room roomView) error {
	if err := h.Store.DismissAssistants(c.Request().Context(), room.Room.ID); err != nil {
		return err
	}
	return room.redirectBack(c)
}
