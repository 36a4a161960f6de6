package teach

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// roomView is what every page about one room knows. Their views embed it.
type roomView struct {
	Room *workshop.Room
	// URL is the board's, which the room's other addresses extend.
	URL        string
	Instructor bool
	Now        time.Time
}

func roomURL(id store.RoomID) string { return fmt.Sprintf("/teach/rooms/%d", id) }

func (h *Handler) viewOf(c echo.Context, room *workshop.Room) roomView {
	return roomView{
		Room:       room,
		URL:        roomURL(room.ID),
		Instructor: access.VisitorOf(c).Staff.Role == store.RoleInstructor,
		Now:        h.Store.Now(),
	}
}

func (r roomView) frame(title string) page.Frame {
	return page.Frame{
		Title:  title,
		Crumbs: []page.Link{{Text: r.Room.Name, URL: r.URL}},
		Nav:    r.nav(),
		Entry:  "teach",
		Layout: page.Wide,
	}
}

// Timer is nil if there is none to show.
func (r roomView) Timer() *page.Timer { return page.TimerOf(r.Room, r.Now) }

// Minutes gives "45 min" or "3 h 20 min".
func (roomView) Minutes(total int) string {
	if total < 60 {
		return fmt.Sprintf("%d min", total)
	}
	return fmt.Sprintf("%d h %02d min", total/60, total%60)
}

// Span writes a duration as Minutes does.
func (r roomView) Span(length time.Duration) string { return r.Minutes(int(length.Minutes())) }

// Ago gives "just now", "45 min ago" or a date.
func (r roomView) Ago(then time.Time) string {
	switch since := r.Now.Sub(then); {
	case since < time.Minute:
		return "just now"
	case since < 24*time.Hour:
		return r.Span(since) + " ago"
	}
	return then.Local().Format("2 Jan 2006")
}

// redirectBack returns to the page of the room that a form was on, or else to its board.
func (r roomView) redirectBack(c echo.Context) error {
	from, err := url.Parse(c.Request().Referer())
	if err == nil && strings.HasPrefix(from.Path, r.URL+"/") {
		return c.Redirect(http.StatusSeeOther, from.RequestURI())
	}
	return c.Redirect(http.StatusSeeOther, r.URL)
}

// inRoom adapts a handler that needs the room that :room names.
func (h *Handler) inRoom(handler func(echo.Context, roomView) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		room := h.Workshop.Room(access.RoomID(c))
		if room == nil {
			return failure.New(http.StatusNotFound, "There is no such room. It may have been deleted.")
		}
		return handler(c, h.viewOf(c, room))
	}
}

// changeRoom adapts a form that edits the room.
func (h *Handler) changeRoom(edit func(echo.Context, *store.Room) error) echo.HandlerFunc {
	return h.inRoom(func(c echo.Context, room roomView) error {
		// The body is read first, so that a slow one cannot hold up every room's changes.
		if _, err := c.FormParams(); err != nil {
			return failure.New(http.StatusBadRequest, "The form could not be read.")
		}
		change := func(stored *store.Room) error { return edit(c, stored) }
		if err := h.Workshop.Change(c.Request().Context(), room.Room.ID, change); err != nil {
			return err
		}
		return room.redirectBack(c)
	})
}

// withLearner adapts a handler that needs the learner that :learner names, who must be in :room.
func (h *Handler) withLearner(handler func(echo.Context, roomView, store.Learner) error) echo.HandlerFunc {
	return h.inRoom(func(c echo.Context, room roomView) error {
		id := store.LearnerID(request.Number(c, "learner"))
		learner, err := h.Store.Learner(c.Request().Context(), room.Room.ID, id)
		if err != nil {
			return err
		}
		return handler(c, room, learner)
	})
}
