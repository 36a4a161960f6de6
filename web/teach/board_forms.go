package teach

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

func announce(c echo.Context, room *store.Room) error {
	if c.FormValue("clear") != "" {
		room.Announcement = ""
		return nil
	}
	text, err := workshop.CleanMessage(c.FormValue("text"))
	if err != nil {
		return err
	}
	room.Announcement = text
	return nil
}

const maxMinutes = 600

func minutesField(c echo.Context) (int, error) {
	minutes, err := strconv.Atoi(c.FormValue("minutes"))
	if err != nil || minutes < 1 || minutes > maxMinutes {
		return 0, failure.New(http.StatusBadRequest, "Give a whole number of minutes, from 1 to %d.", maxMinutes)
	}
	return minutes, nil
}

func (h *Handler) setTimer(c echo.Context, room *store.Room) error {
	if c.FormValue("clear") != "" {
		room.TimerLabel = ""
		room.TimerEndsAt = time.Time{}
		return nil
	}
	minutes, err := minutesField(c)
	if err != nil {
		return err
	}
	label, err := workshop.CleanMessage(c.FormValue("label"))
	if err != nil {
		return err
	}
	end := h.Store.Now().Add(time.Duration(minutes) * time.Minute)
	room.TimerLabel = label
	// Round drops the monotonic reading, so that the timer goes by the wall clock.
	room.TimerEndsAt = end.Round(0)
	return nil
}

func setSolutions(c echo.Context, room *store.Room) error {
	room.WithholdSolutions = c.FormValue("solutions") == "withhold"
	return nil
}
