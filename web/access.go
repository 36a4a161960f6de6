package web

import (
	"errors"
	"fmt"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

// access is who may use a route. The zero value is no rule, and New panics on it.
type access int

const (
	anyone access = iota + 1
	// learner is the single learner, or anyone signed in to a workshop. Staff have work of their own.
	learner
	// The rest exist only in a workshop.
	entrance   // anyone
	member     // a learner who has joined a room
	staff      // the instructor, or an assistant of the room that :room names
	instructor // the instructor alone
)

// The two kinds of session have a cookie each, so that an instructor can join as a learner without being signed out.
const (
	learnerCookie  = "tfdojo_learner"
	staffCookie    = "tfdojo_staff"
	recoveryCookie = "tfdojo_recovery"
	cookieSeconds  = 180 * 24 * 60 * 60
)

// visitor is who is asking.
type visitor struct {
	Learner store.Learner
	// Room is the room that the visitor has joined. It is nil for the single learner and for staff, who see everything.
	Room *workshop.Room
	// Staff is zero for anyone else.
	Staff store.Session
}

func visitorOf(c echo.Context) visitor {
	v, _ := c.Get("visitor").(visitor)
	return v
}

func (v visitor) SeesLesson(id string) bool   { return v.Room == nil || v.Room.LessonReleased(id) }
func (v visitor) SeesExercise(id string) bool { return v.Room == nil || v.Room.ExerciseReleased(id) }
func (v visitor) MaySeeSolutions() bool       { return v.Room == nil || !v.Room.WithholdSolutions }

var errSignedOut = fail(http.StatusUnauthorized, "Join the room to go on. If you have already joined, use your recovery code.")

// guard lets through only those whom rule admits, and tells the handler who they are.
func (s *Server) guard(rule access) echo.MiddlewareFunc {
	if rule < anyone || rule > instructor {
		panic(fmt.Sprintf("a route has no access rule (%d)", rule))
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			v, err := s.admit(c, rule)
			if errors.Is(err, errSignedOut) && !isAPI(c) {
				return c.Redirect(http.StatusSeeOther, "/join")
			}
			if err != nil {
				return err
			}
			c.Set("visitor", v)
			return next(c)
		}
	}
}

func (s *Server) admit(c echo.Context, rule access) (visitor, error) {
	switch {
	case rule == anyone:
		return visitor{}, nil
	case s.workshop == nil && rule == learner:
		return visitor{Learner: store.Learner{ID: store.Local}}, nil
	case s.workshop == nil:
		return visitor{}, fail(http.StatusNotFound, "This is part of a workshop. To run one, start tfdojo with: tfdojo serve --workshop")
	case rule == entrance:
		return visitor{}, nil
	case rule == staff || rule == instructor:
		return s.admitStaff(c, rule)
	}
	v, err := s.member(c)
	if errors.Is(err, errSignedOut) && rule == learner {
		return s.staff(c)
	}
	if err != nil {
		return v, err
	}
	if !onlyReads(c) && v.Room.Status == store.RoomArchived {
		return v, fail(http.StatusForbidden, "This room is archived. You can still read your work, and export it from the Progress page.")
	}
	return v, s.workshop.Admit(v.Learner.ID)
}

// onlyReads counts a download too, which is a POST when it carries the text on screen.
func onlyReads(c echo.Context) bool {
	method := c.Request().Method
	return method == http.MethodGet || method == http.MethodHead || path.Base(c.Path()) == "download"
}

func (s *Server) admitStaff(c echo.Context, rule access) (visitor, error) {
	v, err := s.staff(c)
	if errors.Is(err, errSignedOut) {
		if _, err := s.member(c); err == nil {
			return v, fail(http.StatusForbidden, "This page is for the instructor.")
		}
		return v, fail(http.StatusUnauthorized, "Open the instructor link that tfdojo printed when it started. "+
			"For a new one, run: tfdojo instructor-link")
	}
	if err != nil || v.Staff.Role == store.RoleInstructor {
		return v, err
	}
	if rule == instructor {
		return v, fail(http.StatusForbidden, "Only the instructor can do that.")
	}
	if c.Param("room") != "" && store.RoomID(number(c, "room")) != v.Staff.Room {
		return v, fail(http.StatusForbidden, "You assist in another room.")
	}
	return v, nil
}

func (s *Server) member(c echo.Context) (visitor, error) {
	session, err := s.session(c, learnerCookie)
	if err != nil {
		return visitor{}, err
	}
	v := visitor{Room: s.workshop.Room(session.Room)}
	v.Learner, err = s.store.Learner(c.Request().Context(), session.Room, session.Learner)
	if errors.Is(err, store.ErrNotFound) || v.Room == nil {
		return visitor{}, errSignedOut
	}
	return v, err
}

func (s *Server) staff(c echo.Context) (visitor, error) {
	session, err := s.session(c, staffCookie)
	return visitor{Learner: store.Learner{ID: session.Learner}, Staff: session}, err
}

// session returns errSignedOut unless the named cookie holds a session of its own kind.
func (s *Server) session(c echo.Context, name string) (store.Session, error) {
	token := cookieValue(c, name)
	if token == "" {
		return store.Session{}, errSignedOut
	}
	session, err := s.store.Session(c.Request().Context(), token)
	if errors.Is(err, store.ErrNotFound) || err == nil && (session.Role == store.RoleLearner) != (name == learnerCookie) {
		return store.Session{}, errSignedOut
	}
	return session, err
}

func cookieValue(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie deletes the cookie when value is empty. It is Secure only under TLS: over plain HTTP a browser would drop it.
func (s *Server) setCookie(c echo.Context, name, value string) {
	public := s.config.PublicURL
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: c.IsTLS() || public != nil && public.Scheme == "https",
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}
