package teach

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

const maxSteps = 300

var agendaTemplate = page.New[agendaView](templates, "agenda.html")

type agendaView struct {
	roomView
	Agenda workshop.Agenda
	Ready  []readyAgenda
	Tracks []*course.Track
	// Lessons and Exercises hold the ids of those on the agenda.
	Lessons, Exercises map[string]bool
}

type readyAgenda struct {
	course.Agenda
	Minutes int
}

func (h *Handler) agendaPage(c echo.Context, room roomView) error {
	current := h.Course()
	view := agendaView{
		roomView:  room,
		Agenda:    workshop.Resolve(current, room.Room.Agenda),
		Tracks:    current.Tracks,
		Lessons:   map[string]bool{},
		Exercises: map[string]bool{},
	}
	ready, _ := current.Agendas() // `course check` reports the faulty ones.
	for _, agenda := range ready {
		steps := workshop.Resolve(current, workshop.ReadySteps(current, agenda))
		view.Ready = append(view.Ready, readyAgenda{Agenda: agenda, Minutes: steps.Minutes()})
	}
	for _, step := range room.Room.Agenda {
		view.Lessons[step.Lesson] = true
		for _, id := range step.Exercises {
			view.Exercises[id] = true
		}
	}
	return agendaTemplate.Render(c, room.frame("Agenda"), view)
}

// StartOf is how many minutes into the day a step begins.
func (v agendaView) StartOf(step workshop.Step) int { return v.Agenda[:step.Index].Minutes() }

func (h *Handler) chooseReady(c echo.Context, room *store.Room) error {
	current := h.Course()
	ready, _ := current.Agendas() // `course check` reports the faulty ones.
	for _, agenda := range ready {
		if agenda.ID == c.FormValue("agenda") {
			room.Agenda = workshop.ReadySteps(current, agenda)
			room.Notes = agenda.Notes
			return nil
		}
	}
	return failure.New(http.StatusNotFound, "The course has no agenda with that id.")
}

func (h *Handler) chooseLessons(c echo.Context, room *store.Room) error {
	form := c.Request().PostForm
	room.Agenda = workshop.Choose(h.Course(), room.Agenda, form["lesson"], form["exercise"])
	if room.Agenda == nil {
		room.Notes = ""
	}
	return nil
}

func releaseAll(_ echo.Context, room *store.Room) error {
	for i := range room.Agenda {
		room.Agenda[i].Released = true
	}
	return nil
}

func addBreak(c echo.Context, room *store.Room) error {
	title, err := workshop.CleanMessage(c.FormValue("title"))
	if err != nil {
		return err
	}
	if title == "" || len(room.Agenda) == 0 || len(room.Agenda) >= maxSteps {
		return failure.New(http.StatusBadRequest, "A break needs a title, and an agenda of fewer than %d steps to join.", maxSteps)
	}
	minutes, err := minutesField(c)
	if err != nil {
		return err
	}
	room.Agenda = append(room.Agenda, store.Step{Title: title, Minutes: minutes})
	return nil
}

func changeStep(c echo.Context, room *store.Room) error {
	steps := room.Agenda
	i, err := strconv.Atoi(c.Param("step"))
	// The form names the lesson too, so that a page from before a change cannot release the wrong one.
	if err != nil || i < 0 || i >= len(steps) || steps[i].Lesson != c.FormValue("lesson") {
		return failure.New(http.StatusConflict, "The agenda has changed since that page was loaded. Go back and reload it.")
	}
	switch c.FormValue("action") {
	case "release":
		steps[i].Released = true
	case "withdraw":
		steps[i].Released = false
	case "up":
		previous := max(i-1, 0)
		steps[i], steps[previous] = steps[previous], steps[i]
	case "down":
		next := min(i+1, len(steps)-1)
		steps[i], steps[next] = steps[next], steps[i]
	case "remove":
		if len(steps) == 1 {
			return failure.New(http.StatusConflict,
				"A room without an agenda has the whole course open. If you want that, choose “Open the whole course”.")
		}
		room.Agenda = slices.Delete(steps, i, i+1)
	case "note":
		steps[i].Note, err = workshop.CleanMessage(c.FormValue("note"))
	default:
		return failure.New(http.StatusBadRequest, "A step cannot do that.")
	}
	return err
}
