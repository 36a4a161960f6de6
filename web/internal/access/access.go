// Package access says who may use each route, and finds out who is asking.
package access

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

// Rule is who may use a route.
type Rule int

const (
	// Anyone needs no session.
	Anyone Rule = iota + 1
	// Learner is the single learner, or anyone signed in to a workshop. Staff have work of their own.
	Learner
	// AnyoneInWorkshop needs no session. Its routes, like those of the rules below, exist only in a workshop.
	AnyoneInWorkshop
	// Member is a learner who has joined a room.
	Member
	// Staff is the instructor, or an assistant of the room that :room names.
	Staff
	// Instructor is the instructor alone.
	Instructor
)

// Route is one row of a route table.
type Route struct {
	Method  string
	Path    string
	Rule    Rule
	Handler echo.HandlerFunc
}

// Get is a GET route under this rule.
func (r Rule) Get(path string, handler echo.HandlerFunc) Route {
	return Route{http.MethodGet, path, r, handler}
}

// Post is a POST route under this rule.
func (r Rule) Post(path string, handler echo.HandlerFunc) Route {
	return Route{http.MethodPost, path, r, handler}
}

// IsAPI reports whether a request wants JSON, and not a page.
func IsAPI(c echo.Context) bool { return strings.HasPrefix(c.Request().URL.Path, "/api/") }

// RoomID reads :room. Anything but a number gives 0, which is the id of no room.
func RoomID(c echo.Context) store.RoomID {
	id, _ := strconv.ParseInt(c.Param("room"), 10, 64)
	return store.RoomID(id)
}

// Guard lets through only those whom rule admits, and tells the handler who they are. It panics on the zero rule.
func (s *Sessions) Guard(rule Rule) echo.MiddlewareFunc {
	if rule < Anyone || rule > Instructor {
		panic(fmt.Sprintf("a route has no access rule (%d)", rule))
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			visitor, err := s.admit(c, rule)
			if errors.Is(err, errSignedOut) && !IsAPI(c) {
				return c.Redirect(http.StatusSeeOther, "/join")
			}
			if err != nil {
				return err
			}
			c.Set(visitorKey, visitor)
			return next(c)
		}
	}
}

func (s *Sessions) admit(c echo.Context, rule Rule) (Visitor, error) {
	switch {
	case rule == Anyone:
		return Visitor{}, nil
	case s.Workshop == nil && rule == Learner:
		return Visitor{Learner: store.Learner{ID: store.Local}}, nil
	case s.Workshop == nil:
		return Visitor{}, failure.New(http.StatusNotFound,
			"This is part of a workshop. To run one, start tfdojo with: tfdojo serve --workshop")
	case rule == AnyoneInWorkshop:
		return Visitor{}, nil
	case rule == Staff || rule == Instructor:
		return s.admitStaff(c, rule)
	}
	return s.admitLearner(c, rule)
}

func (s *Sessions) admitLearner(c echo.Context, rule Rule) (Visitor, error) {
	visitor, err := s.Member(c)
	if errors.Is(err, errSignedOut) && rule == Learner {
		return s.Staff(c)
	}
	if err != nil {
		return Visitor{}, err
	}
	if !onlyReads(c) && visitor.Room.Status == store.RoomArchived {
		return Visitor{}, failure.New(http.StatusForbidden,
			"This room is archived. You can still read your work, and export it from the Progress page.")
	}
	return visitor, s.Workshop.Admit(visitor.Learner.ID)
}

// onlyReads counts a download too, which is a POST when it carries the text on screen.
func onlyReads(c echo.Context) bool {
	method := c.Request().Method
	return method == http.MethodGet || method == http.MethodHead || path.Base(c.Path()) == "download"
}

func (s *Sessions) admitStaff(c echo.Context, rule Rule) (Visitor, error) {
	visitor, err := s.Staff(c)
	if errors.Is(err, errSignedOut) {
		if _, err := s.Member(c); err == nil {
			return Visitor{}, failure.New(http.StatusForbidden, "This page is for the instructor.")
		}
		return Visitor{}, failure.New(http.StatusUnauthorized,
			"Open the instructor link that tfdojo printed when it started. For a new one, run: tfdojo instructor-link")
	}
	if err != nil || visitor.Staff.Role == store.RoleInstructor {
		return visitor, err
	}
	if rule == Instructor {
		return Visitor{}, failure.New(http.StatusForbidden, "Only the instructor can do that.")
	}
	if c.Param("room") != "" && RoomID(c) != visitor.Staff.Room {
		return Visitor{}, failure.New(http.StatusForbidden, "You assist in another room.")
	}
	return visitor, nil
}
