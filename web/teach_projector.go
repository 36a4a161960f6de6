package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/skip2/go-qrcode"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

// projectedExercises is as many bars as can be read from the back of a room.
const projectedExercises = 6

// projectorView holds no learner, so that the page cannot show a name.
type projectorView struct {
	desk
	Address   string
	Others    []string
	QR        *qrCode
	Timer     *timer
	Learners  int
	Exercises []workshop.Tally
	Shown     *shownAnswer
}

type shownAnswer struct {
	Exercise *course.Exercise
	Attempt  store.Attempt
	Files    []sourceFile
}

func (s *Server) projectorPage(c echo.Context, d desk) error {
	class, err := s.workshop.Class(c.Request().Context(), d.Room, s.course())
	if err != nil {
		return err
	}
	view := projectorView{desk: d, Timer: s.timerOf(d.Room), Learners: len(class.Learners), Exercises: busiest(class, len(d.Room.Agenda) > 0)}
	addresses := s.site.URLs()
	chosen := max(slices.Index(addresses, c.QueryParam("address")), 0)
	view.Address = addresses[chosen]
	view.Others = slices.Concat(addresses[:chosen], addresses[chosen+1:])
	view.QR, err = newQRCode(view.Address + "/join?code=" + d.Room.Code)
	if err != nil {
		return err
	}
	attempt, err := s.store.RoomAttempt(c.Request().Context(), d.Room.ID, d.Room.Shown)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if exercise := s.course().Exercise(attempt.Exercise); exercise != nil {
		view.Shown = &shownAnswer{exercise, attempt, ownFiles(exercise, attempt.Files)}
	}
	around := d.frame("Projector")
	around.Layout = "bare"
	return render(c, http.StatusOK, "teach_projector", around, view)
}

// busiest picks the exercises that the class is at: the latest released, or without an agenda those that most are trying.
func busiest(class *workshop.Class, hasAgenda bool) []workshop.Tally {
	open := slices.DeleteFunc(slices.Clone(class.Exercises), func(t workshop.Tally) bool { return !t.Released })
	begun := func(t workshop.Tally) bool { return t.Passed+t.Trying > 0 }
	if !hasAgenda {
		open = slices.DeleteFunc(open, func(t workshop.Tally) bool { return !begun(t) })
	}
	// Slide a window along the exercises, and keep the last place where it holds the most learners still trying.
	best := 0
	most := -1
	for start := 0; start+projectedExercises <= len(open); start++ {
		trying := 0
		for _, tally := range open[start : start+projectedExercises] {
			trying += tally.Trying
		}
		if trying >= most && (start == 0 || slices.ContainsFunc(open[start:], begun)) {
			best = start
			most = trying
		}
	}
	return open[best:min(best+projectedExercises, len(open))]
}

func (s *Server) showAttempt(c echo.Context, room *store.Room) error {
	room.Shown, _ = strconv.ParseInt(c.FormValue("attempt"), 10, 64)
	if room.Shown == 0 {
		return nil
	}
	_, err := s.store.RoomAttempt(c.Request().Context(), room.ID, room.Shown)
	return err
}

// qrCode is a QR code as one SVG path.
type qrCode struct {
	Size int
	Path string
}

func newQRCode(text string) (*qrCode, error) {
	code, err := qrcode.New(text, qrcode.Medium)
	if err != nil {
		return nil, err
	}
	var path strings.Builder
	rows := code.Bitmap()
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return &qrCode{len(rows), path.String()}, nil
}
