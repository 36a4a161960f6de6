package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

type boardView struct {
	desk
	Class   *workshop.Class
	Agenda  workshop.Agenda
	Timer   *timer
	Address string
	Rows    []boardRow
	Ticks   []tick
}

// boardRow draws a learner's exercises as a few SVG paths. A cell for each would be 30,000 elements in a large room.
type boardRow struct {
	ID      store.LearnerID
	Name    string
	Class   string
	Status  string
	Count   int
	Passed  string
	Trying  string
	Current string
}

// tick numbers a column of the board. At is a percentage of its width.
type tick struct {
	Number int
	At     float64
}

func (s *Server) boardPage(c echo.Context, d desk) error {
	current := s.course()
	class, err := s.workshop.Class(c.Request().Context(), d.Room, current)
	if err != nil {
		return err
	}
	view := boardView{
		desk: d, Class: class, Agenda: workshop.Resolve(current, d.Room.Agenda), Timer: s.timerOf(d.Room), Address: s.site.URLs()[0],
	}
	for _, standing := range class.Learners {
		view.Rows = append(view.Rows, rowOf(standing, class.Exercises))
	}
	columns := len(class.Exercises)
	for n := 1; n <= columns; n++ {
		if n == 1 || columns <= 25 || n%10 == 0 {
			view.Ticks = append(view.Ticks, tick{n, (float64(n) - 0.6) * 100 / float64(columns)})
		}
	}
	return render(c, http.StatusOK, "teach_board", d.frame("Board"), view)
}

func rowOf(standing workshop.Standing, columns []workshop.Tally) boardRow {
	progress := standing.Progress
	row := boardRow{
		ID: standing.ID, Name: standing.Name, Count: standing.Passed,
		Passed:  runs(len(progress), func(i int) bool { return progress[i] != nil && progress[i].Passed() }),
		Trying:  runs(len(progress), func(i int) bool { return progress[i] != nil && !progress[i].Passed() }),
		Current: runs(len(progress), func(i int) bool { return standing.Trouble != nil && columns[i].Exercise == standing.On }),
	}
	switch {
	case standing.Hand.Raised():
		row.Class = "warn"
		row.Status = "hand up"
	case standing.Trouble != nil:
		row.Class = "bad"
		row.Status = "stuck"
	case !standing.Present:
		row.Status = "away"
	}
	return row
}

// runs is a path with a line along each run of chosen columns. The stylesheet's dashes cut it into cells.
func runs(columns int, chosen func(int) bool) string {
	var path strings.Builder
	for i := 0; i < columns; i++ {
		start := i
		for i < columns && chosen(i) {
			i++
		}
		if i > start {
			fmt.Fprintf(&path, "M%d 0H%d", start, i)
		}
	}
	return path.String()
}

type numberedTally struct {
	workshop.Tally
	Number int
}

// Begun lists the exercises that someone has begun, from the one that most are failing.
func (v boardView) Begun() []numberedTally {
	var begun []numberedTally
	for i, tally := range v.Class.Exercises {
		if tally.Passed+tally.Trying > 0 {
			begun = append(begun, numberedTally{tally, i + 1})
		}
	}
	slices.SortStableFunc(begun, func(a, b numberedTally) int { return cmp.Or(b.Failing-a.Failing, b.Trying-a.Trying) })
	return begun
}

// Titles names the columns for the page's script, a line each.
func (v boardView) Titles() string {
	titles := make([]string, len(v.Class.Exercises))
	for i, tally := range v.Class.Exercises {
		titles[i] = tally.ID + " " + course.Plain(tally.Title)
	}
	return strings.Join(titles, "\n")
}

func announce(c echo.Context, room *store.Room) (err error) {
	room.Announcement = ""
	if c.FormValue("clear") == "" {
		room.Announcement, err = workshop.CleanMessage(c.FormValue("text"))
	}
	return err
}

const maxMinutes = 600

func minutesField(c echo.Context) (int, error) {
	minutes, err := strconv.Atoi(c.FormValue("minutes"))
	if err != nil || minutes < 1 || minutes > maxMinutes {
		return 0, fail(http.StatusBadRequest, "Give a whole number of minutes, from 1 to %d.", maxMinutes)
	}
	return minutes, nil
}

func (s *Server) setTimer(c echo.Context, room *store.Room) error {
	room.TimerLabel = ""
	room.TimerEndsAt = (time.Time{})
	if c.FormValue("clear") != "" {
		return nil
	}
	minutes, err := minutesField(c)
	if err != nil {
		return err
	}
	room.TimerEndsAt = s.store.Now().Add(time.Duration(minutes) * time.Minute).Round(0)
	room.TimerLabel, err = workshop.CleanMessage(c.FormValue("label"))
	return err
}

func setSolutions(c echo.Context, room *store.Room) error {
	room.WithholdSolutions = c.FormValue("solutions") == "withhold"
	return nil
}
