package teach

import (
	"errors"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

// projectedExercises is as many bars as can be read from the back of a room.
const projectedExercises = 6

var projectorTemplate = page.New[projectorView](templates, "projector.html")

// projectorView holds no learner, so that the page cannot show a name.
type projectorView struct {
	roomView
	Address   string
	Others    []string
	QR        *qrCode
	Learners  int
	Exercises []workshop.Tally
	Shown     *shownAnswer
}

type shownAnswer struct {
	Exercise *course.Exercise
	Attempt  store.Attempt
	Files    []sourceFile
}

func (h *Handler) projectorPage(c echo.Context, room roomView) error {
	ctx := c.Request().Context()
	class, err := h.Workshop.Class(ctx, room.Room, h.Course())
	if err != nil {
		return err
	}
	addresses := h.Addresses()
	chosen := max(slices.Index(addresses, c.QueryParam("address")), 0)
	code, err := newQRCode(addresses[chosen] + "/join?code=" + room.Room.Code)
	if err != nil {
		return err
	}
	view := projectorView{
		roomView:  room,
		Address:   addresses[chosen],
		Others:    slices.Concat(addresses[:chosen], addresses[chosen+1:]),
		QR:        code,
		Learners:  len(class.Learners),
		Exercises: busiest(class.Exercises, len(room.Room.Agenda) > 0),
	}
	attempt, err := h.Store.RoomAttempt(ctx, room.Room.ID, room.Room.Shown)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if exercise := h.Course().Exercise(attempt.Exercise); exercise != nil {
		view.Shown = &shownAnswer{Exercise: exercise, Attempt: attempt, Files: ownFiles(exercise, attempt.Files)}
	}
	frame := room.frame("Projector")
	frame.Layout = page.Bare
	return projectorTemplate.Render(c, frame, view)
}

// busiest picks the exercises that the class is at: the latest released, or without an agenda those that most are trying.
func busiest(exercises []workshop.Tally, hasAgenda bool) []workshop.Tally {
	var open []workshop.Tally
	for _, tally := range exercises {
		if tally.Released && (hasAgenda || isBegun(tally)) {
			open = append(open, tally)
		}
	}
	// Slide a window along the exercises, and keep the last place where it holds the most learners still trying.
	best := 0
	most := -1
	for start := 0; start+projectedExercises <= len(open); start++ {
		trying := 0
		for _, tally := range open[start : start+projectedExercises] {
			trying += tally.Trying
		}
		reached := start == 0 || slices.ContainsFunc(open[start:], isBegun)
		if trying >= most && reached {
			best = start
			most = trying
		}
	}
	return open[best:min(best+projectedExercises, len(open))]
}

func (h *Handler) showAttempt(c echo.Context, room *store.Room) error {
	room.Shown, _ = strconv.ParseInt(c.FormValue("attempt"), 10, 64) // Anything but a number takes the answer down.
	if room.Shown == 0 {
		return nil
	}
	_, err := h.Store.RoomAttempt(c.Request().Context(), room.ID, room.Shown)
	return err
}
