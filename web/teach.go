package web

import (
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

// enter accepts an instructor's or an assistant's link.
func (s *Server) enter(c echo.Context) error {
	token, err := s.store.AcceptInvitation(c.Request().Context(), c.QueryParam("token"))
	if errors.Is(err, store.ErrNotFound) {
		if _, err := s.staff(c); err == nil {
			return c.Redirect(http.StatusSeeOther, "/teach")
		}
		return fail(http.StatusForbidden, "This link has been used or replaced: each works once. An assistant asks the instructor "+
			"for another. The instructor runs: tfdojo instructor-link")
	}
	if err != nil {
		return err
	}
	s.setCookie(c, staffCookie, token)
	return c.Redirect(http.StatusSeeOther, "/teach")
}

func (s *Server) leaveStaff(c echo.Context) error {
	if err := s.store.EndSession(c.Request().Context(), cookieValue(c, staffCookie)); err != nil {
		return err
	}
	s.setCookie(c, staffCookie, "")
	return c.Redirect(http.StatusSeeOther, "/join")
}

// teachPage is the board of the assistant's room, or of the room in use.
func (s *Server) teachPage(c echo.Context) error {
	room := s.workshop.Current()
	if session := visitorOf(c).Staff; session.Role == store.RoleAssistant {
		room = s.workshop.Room(session.Room)
	}
	if room == nil {
		return c.Redirect(http.StatusSeeOther, "/teach/rooms")
	}
	return s.boardPage(c, s.desk(c, room))
}

// desk is what every page about one room knows. Their views embed it.
type desk struct {
	Room *workshop.Room
	// URL is the board's, which the room's other addresses extend.
	URL        string
	Instructor bool
	Now        time.Time
}

func roomURL(id store.RoomID) string { return fmt.Sprintf("/teach/rooms/%d", id) }

func (s *Server) desk(c echo.Context, room *workshop.Room) desk {
	return desk{Room: room, URL: roomURL(room.ID), Instructor: visitorOf(c).Staff.Role == store.RoleInstructor, Now: s.store.Now()}
}

func (d desk) frame(title string) frame {
	nav := []link{{"Board", d.URL}, {"Agenda", d.URL + "/agenda"}, {"Projector", d.URL + "/projector"}}
	if d.Instructor {
		nav = append(nav, link{"Report", d.URL + "/report"}, link{"Settings", d.URL + "/settings"}, link{"Rooms", "/teach/rooms"})
	}
	return frame{Title: title, Crumbs: []link{{d.Room.Name, d.URL}}, Nav: append(nav, link{"Course", "/"}), Entry: "teach", Layout: "wide"}
}

// Inline renders a line of the course's Markdown, and Markdown a passage. Neither passes raw HTML through.
func (desk) Inline(line string) template.HTML     { return course.Inline(line) }
func (desk) Markdown(source string) template.HTML { return course.Markdown(source) }
func (desk) Plain(line string) string             { return course.Plain(line) }

// Minutes gives "45 min" or "3 h 20 min".
func (desk) Minutes(total int) string {
	if total < 60 {
		return fmt.Sprintf("%d min", total)
	}
	return fmt.Sprintf("%d h %02d min", total/60, total%60)
}

func (d desk) Span(length time.Duration) string { return d.Minutes(int(length.Minutes())) }

func (d desk) Ago(then time.Time) string {
	switch since := d.Now.Sub(then); {
	case since < time.Minute:
		return "just now"
	case since < 24*time.Hour:
		return d.Span(since) + " ago"
	}
	return then.Local().Format("2 Jan 2006")
}

// inRoom adapts a handler that needs the room that :room names.
func (s *Server) inRoom(handler func(echo.Context, desk) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		room := s.workshop.Room(store.RoomID(number(c, "room")))
		if room == nil {
			return fail(http.StatusNotFound, "There is no such room. It may have been deleted.")
		}
		return handler(c, s.desk(c, room))
	}
}

// changeRoom adapts a form that edits the room.
func (s *Server) changeRoom(edit func(echo.Context, *store.Room) error) echo.HandlerFunc {
	return s.inRoom(func(c echo.Context, d desk) error {
		// The body is read first, so that a slow one cannot hold up every room's changes.
		if _, err := c.FormParams(); err != nil {
			return fail(http.StatusBadRequest, "The form could not be read.")
		}
		return d.back(c, s.workshop.Change(c.Request().Context(), d.Room.ID, func(room *store.Room) error { return edit(c, room) }))
	})
}

// back returns to the page that a form was on, unless its work failed.
func (d desk) back(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	to := d.URL
	if from, err := url.Parse(c.Request().Referer()); err == nil && strings.HasPrefix(from.Path, d.URL+"/") {
		to = from.RequestURI()
	}
	return c.Redirect(http.StatusSeeOther, to)
}

// withLearner adapts a handler that needs the learner that :learner names, who must be in :room.
func (s *Server) withLearner(handler func(echo.Context, desk, store.Learner) error) echo.HandlerFunc {
	return s.inRoom(func(c echo.Context, d desk) error {
		who, err := s.store.Learner(c.Request().Context(), d.Room.ID, store.LearnerID(number(c, "learner")))
		if err != nil {
			return err
		}
		return handler(c, d, who)
	})
}

// secretView shows a code or a link once. Only its hash is kept.
type secretView struct {
	Heading, Explanation string
	Code, Link, Back     string
	QR                   *qrCode
}

// sourceFile is a learner's file as plain text. It is not highlighted, because the server parses nothing that a learner wrote.
type sourceFile struct{ Name, Text string }

// ownFiles leaves out what the learner cannot change.
func ownFiles(exercise *course.Exercise, files course.Files) []sourceFile {
	var own []sourceFile
	for _, name := range course.Names(files) {
		if !exercise.ReadOnly(name) {
			own = append(own, sourceFile{name, files[name]})
		}
	}
	return own
}
