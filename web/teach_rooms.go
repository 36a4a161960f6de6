package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

func (s *Server) roomsPage(c echo.Context) error {
	type row struct {
		*workshop.Room
		URL      string
		Learners int
	}
	var rows []row
	for _, room := range s.workshop.Rooms() {
		size, err := s.store.CountLearners(c.Request().Context(), room.ID)
		if err != nil {
			return err
		}
		rows = append(rows, row{room, roomURL(room.ID), size})
	}
	return render(c, http.StatusOK, "teach_rooms", frame{Title: "Rooms", Entry: "teach", Nav: []link{{"Rooms", "/teach/rooms"}, {"Course", "/"}}}, rows)
}

func (s *Server) createRoom(c echo.Context) error {
	room, err := s.workshop.CreateRoom(c.Request().Context(), c.FormValue("name"))
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, roomURL(room.ID))
}

func (s *Server) settingsPage(c echo.Context, d desk) error {
	around := d.frame("Settings")
	around.Layout = ""
	return render(c, http.StatusOK, "teach_settings", around, struct {
		desk
		Addresses []string
	}{d, s.site.URLs()})
}

func setNameAndStatus(c echo.Context, room *store.Room) error {
	room.Name = c.FormValue("name")
	room.Status = store.RoomStatus(c.FormValue("status"))
	if !slices.Contains([]store.RoomStatus{store.RoomOpen, store.RoomClosed, store.RoomArchived}, room.Status) {
		return fail(http.StatusBadRequest, "A room is open, closed or archived.")
	}
	return nil
}

func (s *Server) inviteAssistant(c echo.Context, d desk) error {
	token, err := s.store.InviteAssistant(c.Request().Context(), d.Room.ID)
	if err != nil {
		return err
	}
	view := secretView{
		Heading: "Assistant link", Link: EnterURL(s.site.URLs()[0], token), Back: d.URL + "/settings",
		Explanation: "It signs one browser in, once, to help in this room. Keep it off the projector. It is shown only this once.",
	}
	view.QR, err = newQRCode(view.Link)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, "teach_secret", d.frame(view.Heading), view)
}

func (s *Server) dismissAssistants(c echo.Context, d desk) error {
	return d.back(c, s.store.DismissAssistants(c.Request().Context(), d.Room.ID))
}

func (s *Server) deleteRoom(c echo.Context, d desk) error {
	if !strings.EqualFold(strings.TrimSpace(c.FormValue("code")), d.Room.Code) {
		return fail(http.StatusBadRequest, "That is not this room's code, so nothing was deleted.")
	}
	if err := s.workshop.DeleteRoom(c.Request().Context(), d.Room.ID); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/teach/rooms")
}
