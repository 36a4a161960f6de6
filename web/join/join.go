package join

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

var joinTemplate = page.New[joinView](templates, "join.html")

type joinView struct {
	Code, Name, RecoveryCode string
	JoinError, RecoverError  string
	// Current is the name of whoever has already joined in this browser.
	Current  string
	Releases []string
}

func (h *Handler) joinPage(c echo.Context) error {
	return h.renderJoin(c, http.StatusOK, joinView{Code: c.QueryParam("code")})
}

func (h *Handler) renderJoin(c echo.Context, status int, view joinView) error {
	if visitor, err := h.Sessions.Member(c); err == nil {
		view.Current = visitor.Learner.Name
	}
	view.Releases = h.releases()
	return joinTemplate.RenderStatus(c, status, page.Frame{Title: "Join", Entry: "teach"}, view)
}

func (h *Handler) join(c echo.Context) error {
	view := joinView{Code: c.FormValue("code"), Name: c.FormValue("name")}
	entry, err := h.Workshop.Join(c.Request().Context(), c.RealIP(), view.Code, view.Name)
	if refused := failure.Explain(err); refused != nil {
		view.JoinError = refused.Message
		return h.renderJoin(c, refused.Status, view)
	}
	if err != nil {
		return err
	}
	h.Sessions.SignInLearner(c, entry)
	return c.Redirect(http.StatusSeeOther, "/me")
}

func (h *Handler) recover(c echo.Context) error {
	view := joinView{RecoveryCode: c.FormValue("recovery_code")}
	entry, err := h.Workshop.Recover(c.Request().Context(), c.RealIP(), view.RecoveryCode)
	if refused := failure.Explain(err); refused != nil {
		view.RecoverError = refused.Message
		return h.renderJoin(c, refused.Status, view)
	}
	if err != nil {
		return err
	}
	h.Sessions.SignInLearner(c, entry)
	return c.Redirect(http.StatusSeeOther, "/")
}

func (h *Handler) leave(c echo.Context) error {
	if err := h.Sessions.SignOutLearner(c); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/join")
}
