package teach

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

var boardTemplate = page.New[boardView](templates, "board.html")

type boardView struct {
	roomView
	Class   *workshop.Class
	Agenda  workshop.Agenda
	Address string
	Rows    []boardRow
	Ticks   []tick
}

// teachPage is the board of the assistant's room, or of the room in use.
func (h *Handler) teachPage(c echo.Context) error {
	room := h.Workshop.Current()
	if session := access.VisitorOf(c).Staff; session.Role == store.RoleAssistant {
		room = h.Workshop.Room(session.Room)
	}
	if room == nil {
		return c.Redirect(http.StatusSeeOther, roomsLink.URL)
	}
	return h.boardPage(c, h.viewOf(c, room))
}

func (h *Handler) boardPage(c echo.Context, room roomView) error {
	current := h.Course()
	class, err := h.Workshop.Class(c.Request().Context(), room.Room, current)
	if err != nil {
		return err
	}
	view := boardView{
		roomView: room,
		Class:    class,
		Agenda:   workshop.Resolve(current, room.Room.Agenda),
		Address:  h.Addresses()[0],
		Ticks:    ticksFor(len(class.Exercises)),
	}
	for _, standing := range class.Learners {
		view.Rows = append(view.Rows, rowOf(standing, class.Exercises))
	}
	return boardTemplate.Render(c, room.frame("Board"), view)
}

// tick numbers a column of the board. At is a percentage of its width.
type tick struct {
	Number int
	At     float64
}

// ticksFor numbers every column while there is room, and otherwise the first and every tenth.
func ticksFor(columns int) []tick {
	var ticks []tick
	for n := 1; n <= columns; n++ {
		if n == 1 || columns <= 25 || n%10 == 0 {
			ticks = append(ticks, tick{Number: n, At: (float64(n) - 0.6) * 100 / float64(columns)})
		}
	}
	return ticks
}

// boardRow draws a learner's exercises as a few SVG paths. A cell for each would be 30,000 elements in a large room.
type boardRow struct {
	ID   store.LearnerID
	Name string
	// Class is the CSS class of the badge that says Status.
	Class, Status string
	// Count is how many exercises are passed.
	Count                   int
	Passed, Trying, Current string
}

func rowOf(standing workshop.Standing, columns []workshop.Tally) boardRow {
	progress := standing.Progress
	passed := func(i int) bool { return progress[i] != nil && progress[i].Passed() }
	trying := func(i int) bool { return progress[i] != nil && !progress[i].Passed() }
	stuckOn := func(i int) bool { return standing.Trouble != nil && columns[i].Exercise == standing.On }
	row := boardRow{
		ID:      standing.ID,
		Name:    standing.Name,
		Count:   standing.Passed,
		Passed:  pathOver(len(progress), passed),
		Trying:  pathOver(len(progress), trying),
		Current: pathOver(len(progress), stuckOn),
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

// pathOver is an SVG path with a line along each run of chosen columns. The stylesheet's dashes cut it into cells.
func pathOver(columns int, chosen func(int) bool) string {
	var lines strings.Builder
	for i := 0; i < columns; i++ {
		start := i
		for i < columns && chosen(i) {
			i++
		}
		if i > start {
			fmt.Fprintf(&lines, "M%d 0H%d", start, i)
		}
	}
	return lines.String()
}

type numberedTally struct {
	workshop.Tally
	Number int
}

// Begun lists the exercises that someone has begun, from the one that most are failing.
func (v boardView) Begun() []numberedTally {
	var begun []numberedTally
	for i, tally := range v.Class.Exercises {
		if isBegun(tally) {
			begun = append(begun, numberedTally{Tally: tally, Number: i + 1})
		}
	}
	slices.SortStableFunc(begun, func(a, b numberedTally) int { return cmp.Or(b.Failing-a.Failing, b.Trying-a.Trying) })
	return begun
}

func isBegun(tally workshop.Tally) bool { return tally.Passed+tally.Trying > 0 }

// Titles names the columns for the page's script, a line each.
func (v boardView) Titles() string {
	titles := make([]string, len(v.Class.Exercises))
	for i, tally := range v.Class.Exercises {
		titles[i] = tally.ID + " " + course.Plain(tally.Title)
	}
	return strings.Join(titles, "\n")
}
