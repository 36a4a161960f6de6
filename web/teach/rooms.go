package teach

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

var (
	roomsTemplate    = page.New[[]roomRow](templates, "rooms.html")
	settingsTemplate = page.New[settingsView](templates, "settings.html")
)

type roomRow struct {
	*workshop.Room
	URL      string
	Learners int
}

func (h *Handler) roomsPage(c echo.Context) error {
	var rows []roomRow
	for _, room := range h.Workshop.Rooms() {
		size, err := h.Store.CountLearners(c.Request().Context(), room.ID)
		if err != nil {
			return err
		}
		rows = append(rows, roomRow{Room: room, URL: roomURL(room.ID), Learners: size})
	}
	frame := page.Frame{Title: "Rooms", Entry: "teach", Nav: []page.Link{roomsLink, courseLink}}
	return roomsTemplate.Render(c, frame, rows)
}

func (h *Handler) createRoom(c echo.Context) error {
	room, err := h.Workshop.CreateRoom(c.Request().Context(), c.FormValue("name"))
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, roomURL(room.ID))
}

type settingsView struct {
	roomView
	Addresses []string
}

func (h *Handler) settingsPage(c echo.Context, room roomView) error {
	frame := room.frame("Settings")
	frame.Layout = page.Column
	return settingsTemplate.Render(c, frame, settingsView{roomView: room, Addresses: h.Addresses()})
}

func setNameAndStatus(c echo.Context, room *store.Room) error {
	room.Name = c.FormValue("name")
	room.Status = store.RoomStatus(c.FormValue("status"))
	if !slices.Contains([]store.RoomStatus{store.RoomOpen, store.RoomClosed, store.RoomArchived}, room.Status) {
		return failure.New(http.StatusBadRequest, "A room is open, closed or archived.")
	}
	return nil
}

func (h *Handler) deleteRoom(c echo.Context, room roomView) error {
	if !strings.EqualFold(strings.TrimSpace(c.FormValue("code")), room.Room.Code) {
		return failure.New(http.StatusBadRequest, "That is not this room's code, so nothing was deleted.")
	}
	if err := h.Workshop.DeleteRoom(c.Request().Context(), room.Room.ID); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, roomsLink.URL)
}
