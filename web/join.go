package web

import (
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

type joinView struct {
	Code, Name, RecoveryCode string
	JoinError, RecoverError  string
	// Current is the name of whoever has already joined in this browser.
	Current  string
	Releases []string
}

func (s *Server) joinPage(c echo.Context) error {
	return s.renderJoin(c, http.StatusOK, joinView{Code: c.QueryParam("code")})
}

func (s *Server) renderJoin(c echo.Context, status int, view joinView) error {
	if v, err := s.member(c); err == nil {
		view.Current = v.Learner.Name
	}
	view.Releases = s.releases()
	return render(c, status, "join", frame{Title: "Join", Nav: []link{}, Entry: "teach"}, view)
}

func (s *Server) joinForm(c echo.Context) error {
	view := joinView{Code: c.FormValue("code"), Name: c.FormValue("name")}
	entry, err := s.workshop.Join(c.Request().Context(), c.RealIP(), view.Code, view.Name)
	if refused := explain(err); refused != nil {
		view.JoinError = refused.Message
		return s.renderJoin(c, refused.status, view)
	}
	if err != nil {
		return err
	}
	s.seat(c, entry)
	return c.Redirect(http.StatusSeeOther, "/me")
}

func (s *Server) recoverForm(c echo.Context) error {
	view := joinView{RecoveryCode: c.FormValue("recovery_code")}
	entry, err := s.workshop.Recover(c.Request().Context(), c.RealIP(), view.RecoveryCode)
	if refused := explain(err); refused != nil {
		view.RecoverError = refused.Message
		return s.renderJoin(c, refused.status, view)
	}
	if err != nil {
		return err
	}
	s.seat(c, entry)
	return c.Redirect(http.StatusSeeOther, "/")
}

func (s *Server) join(c echo.Context) error {
	var body struct {
		Code string `json:"code"`
		Name string `json:"name"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	entry, err := s.workshop.Join(c.Request().Context(), c.RealIP(), body.Code, body.Name)
	if err != nil {
		return err
	}
	s.seat(c, entry)
	return answer(c, echo.Map{"name": entry.Learner.Name, "room": entry.Room.Name, "recovery_code": entry.RecoveryCode}, nil)
}

func (s *Server) recover(c echo.Context) error {
	var body struct {
		RecoveryCode string `json:"recovery_code"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	entry, err := s.workshop.Recover(c.Request().Context(), c.RealIP(), body.RecoveryCode)
	if err != nil {
		return err
	}
	s.seat(c, entry)
	return answer(c, echo.Map{"name": entry.Learner.Name, "room": entry.Room.Name}, nil)
}

// seat signs a learner in. The server keeps only a hash of the recovery code, so the browser keeps the code, to show it again.
func (s *Server) seat(c echo.Context, entry workshop.Entry) {
	s.setCookie(c, learnerCookie, entry.Token)
	s.setCookie(c, recoveryCookie, entry.RecoveryCode)
}

func (s *Server) leave(c echo.Context) error {
	if err := s.store.EndSession(c.Request().Context(), cookieValue(c, learnerCookie)); err != nil {
		return err
	}
	s.seat(c, workshop.Entry{})
	return c.Redirect(http.StatusSeeOther, "/join")
}

// releases lists the archives and checksums in the downloads folder. Nothing else there is offered, in case the folder was
// a home folder's Downloads.
func (s *Server) releases() []string {
	if s.config.Downloads == "" {
		return nil
	}
	entries, _ := os.ReadDir(s.config.Downloads) // A folder that has gone offers nothing.
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		archive := strings.HasPrefix(name, "tfdojo") && (strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tar.gz"))
		if entry.Type().IsRegular() && (archive || name == "SHA256SUMS" || name == "checksums.txt") {
			names = append(names, name)
		}
	}
	return names
}

func (s *Server) getRelease(c echo.Context) error {
	name := c.Param("name")
	if !slices.Contains(s.releases(), name) {
		return echo.ErrNotFound
	}
	attach(c, name)
	http.ServeFileFS(c.Response(), c.Request(), os.DirFS(s.config.Downloads), name)
	return nil
}
