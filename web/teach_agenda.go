package web

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

const maxSteps = 300

type agendaView struct {
	desk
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

func (s *Server) agendaPage(c echo.Context, d desk) error {
	current := s.course()
	view := agendaView{
		desk: d, Agenda: workshop.Resolve(current, d.Room.Agenda), Tracks: current.Tracks, Lessons: map[string]bool{}, Exercises: map[string]bool{},
	}
	ready, _ := current.Agendas() // `course check` reports the faulty ones.
	for _, agenda := range ready {
		view.Ready = append(view.Ready, readyAgenda{agenda, workshop.Resolve(current, workshop.ReadySteps(current, agenda)).Minutes()})
	}
	for _, step := range d.Room.Agenda {
		view.Lessons[step.Lesson] = true
		for _, id := range step.Exercises {
			view.Exercises[id] = true
		}
	}
	return render(c, http.StatusOK, "teach_agenda", d.frame("Agenda"), view)
}

// StartOf is how many minutes into the day a step begins.
func (v agendaView) StartOf(step workshop.Step) int { return v.Agenda[:step.Index].Minutes() }

func (s *Server) chooseReady(c echo.Context, room *store.Room) error {
	current := s.course()
	ready, _ := current.Agendas()
	i := slices.IndexFunc(ready, func(agenda course.Agenda) bool { return agenda.ID == c.FormValue("agenda") })
	if i < 0 {
		return fail(http.StatusNotFound, "The course has no agenda with that id.")
	}
	room.Agenda = workshop.ReadySteps(current, ready[i])
	room.Notes = ready[i].Notes
	return nil
}

func (s *Server) chooseLessons(c echo.Context, room *store.Room) error {
	form := c.Request().PostForm
	room.Agenda = workshop.Choose(s.course(), room.Agenda, form["lesson"], form["exercise"])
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
		return fail(http.StatusBadRequest, "A break needs a title, and an agenda of fewer than %d steps to join.", maxSteps)
	}
	minutes, err := minutesField(c)
	room.Agenda = append(room.Agenda, store.Step{Title: title, Minutes: minutes})
	return err
}

func changeStep(c echo.Context, room *store.Room) (err error) {
	steps := room.Agenda
	i, err := strconv.Atoi(c.Param("step"))
	// The form names the lesson too, so that a page from before a change cannot release the wrong one.
	if err != nil || i < 0 || i >= len(steps) || steps[i].Lesson != c.FormValue("lesson") {
		return fail(http.StatusConflict, "The agenda has changed since that page was loaded. Go back and reload it.")
	}
	switch action := c.FormValue("action"); action {
	case "release", "withdraw":
		steps[i].Released = action == "release"
	case "up":
		steps[i], steps[max(i-1, 0)] = steps[max(i-1, 0)], steps[i]
	case "down":
		next := min(i+1, len(steps)-1)
		steps[i], steps[next] = steps[next], steps[i]
	case "remove":
		if len(steps) == 1 {
			return fail(http.StatusConflict, "A room without an agenda has the whole course open. If you want that, choose “Open the whole course”.")
		}
		room.Agenda = slices.Delete(steps, i, i+1)
	case "note":
		steps[i].Note, err = workshop.CleanMessage(c.FormValue("note"))
	default:
		err = fail(http.StatusBadRequest, "A step cannot do that.")
	}
	return err
}
