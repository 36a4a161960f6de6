package access

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

// The two kinds of session have a cookie each, so that an instructor can join as a learner without being signed out.
const (
	learnerCookie  = "tfdojo_learner"
	staffCookie    = "tfdojo_staff"
	recoveryCookie = "tfdojo_recovery"
	cookieSeconds  = 180 * 24 * 60 * 60
)

var errSignedOut = failure.New(http.StatusUnauthorized,
	"Join the room to go on. If you have already joined, use your recovery code.")

// Sessions signs browsers in and out, by their cookies.
type Sessions struct {
	Store *store.Store
	// Workshop is nil for a single learner with no sign-in.
	Workshop *workshop.Workshop
	// BehindTLS means that browsers reach the server through a proxy that speaks HTTPS.
	BehindTLS bool
}

// Member returns the learner who has joined a room in this browser, and an error if nobody has.
func (s *Sessions) Member(c echo.Context) (Visitor, error) {
	session, err := s.session(c, learnerCookie)
	if err != nil {
		return Visitor{}, err
	}
	room := s.Workshop.Room(session.Room)
	learner, err := s.Store.Learner(c.Request().Context(), session.Room, session.Learner)
	if errors.Is(err, store.ErrNotFound) || room == nil {
		return Visitor{}, errSignedOut
	}
	return Visitor{Learner: learner, Room: room}, err
}

// Staff returns the instructor or assistant who is signed in to this browser, and an error if nobody is.
func (s *Sessions) Staff(c echo.Context) (Visitor, error) {
	session, err := s.session(c, staffCookie)
	return Visitor{Learner: store.Learner{ID: session.Learner}, Staff: session}, err
}

// session returns errSignedOut unless the named cookie holds a session of its own kind.
func (s *Sessions) session(c echo.Context, cookie string) (store.Session, error) {
	token := cookieValue(c, cookie)
	if token == "" {
		return store.Session{}, errSignedOut
	}
	session, err := s.Store.Session(c.Request().Context(), token)
	if errors.Is(err, store.ErrNotFound) {
		return store.Session{}, errSignedOut
	}
	if err == nil && cookieFor(session.Role) != cookie {
		return store.Session{}, errSignedOut
	}
	return session, err
}

func cookieFor(role store.Role) string {
	if role == store.RoleLearner {
		return learnerCookie
	}
	return staffCookie
}

// SignInLearner gives the browser a session of a learner who has joined, or used their recovery code.
func (s *Sessions) SignInLearner(c echo.Context, entry workshop.Entry) {
	s.setCookie(c, learnerCookie, entry.Token)
	s.KeepRecoveryCode(c, entry.RecoveryCode)
}

// SignOutLearner ends the session, and has the browser forget the recovery code.
func (s *Sessions) SignOutLearner(c echo.Context) error {
	if err := s.end(c, learnerCookie); err != nil {
		return err
	}
	s.setCookie(c, recoveryCookie, "")
	return nil
}

// SignInStaff gives the browser an instructor's or an assistant's session.
func (s *Sessions) SignInStaff(c echo.Context, token string) { s.setCookie(c, staffCookie, token) }

// SignOutStaff ends that session.
func (s *Sessions) SignOutStaff(c echo.Context) error { return s.end(c, staffCookie) }

func (s *Sessions) end(c echo.Context, cookie string) error {
	if err := s.Store.EndSession(c.Request().Context(), cookieValue(c, cookie)); err != nil {
		return err
	}
	s.setCookie(c, cookie, "")
	return nil
}

// KeepRecoveryCode has the browser keep the code, to show it again. The server keeps only its hash.
func (s *Sessions) KeepRecoveryCode(c echo.Context, code string) {
	s.setCookie(c, recoveryCookie, code)
}

// RecoveryCode returns the visitor's own. It is empty if the code has been replaced since this browser learned it.
func (s *Sessions) RecoveryCode(c echo.Context) (string, error) {
	code := cookieValue(c, recoveryCookie)
	current, err := s.Workshop.HoldsRecoveryCode(c.Request().Context(), VisitorOf(c).Learner.ID, code)
	if !current {
		return "", err
	}
	return code, err
}

func cookieValue(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie deletes the cookie when value is empty.
func (s *Sessions) setCookie(c echo.Context, name, value string) {
	cookie := &http.Cookie{
		Name:     name,
		Value:    value,
		Path:     "/",
		MaxAge:   cookieSeconds,
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		// Over plain HTTP a browser would drop a secure cookie.
		Secure: c.IsTLS() || s.BehindTLS,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}
