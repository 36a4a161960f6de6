package teach

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

var learnerTemplate = page.New[learnerView](templates, "learner.html")

type learnerView struct {
	roomView
	Learner store.Learner
	// Self is this page's address, without its query.
	Self  string
	Notes []store.Note
	// Begun lists the exercises that the learner has begun, and Exercise, in course order.
	Begun    []begunExercise
	Choices  []*course.Exercise
	Exercise *course.Exercise
	Progress store.Progress
	work
}

type begunExercise struct {
	Exercise *course.Exercise
	store.Progress
}

// work is what a learner has written for one exercise.
type work struct {
	Draft    store.Draft
	Attempts []store.Attempt
	// Attempt is the one asked for, or else the latest. Files are its if it was asked for, and otherwise the draft's.
	Attempt    *store.Attempt
	ShowsDraft bool
	Files      []sourceFile
}

var codeSpan = regexp.MustCompile("`([^`]+)`")

// Finding renders a failed check's message. That quotes the learner's text, so nothing but its backticks is markup.
func (learnerView) Finding(message string) template.HTML {
	escaped := template.HTMLEscapeString(message)
	return template.HTML(codeSpan.ReplaceAllString(escaped, "<code>$1</code>"))
}

func (r roomView) learnerURL(learner store.Learner) string {
	return fmt.Sprintf("%s/learners/%d", r.URL, learner.ID)
}

func (h *Handler) learnerPage(c echo.Context, room roomView, learner store.Learner) error {
	ctx := c.Request().Context()
	current := h.Course()
	progress, err := h.Store.Progress(ctx, learner.ID)
	if err != nil {
		return err
	}
	notes, err := h.Store.Notes(ctx, learner.ID)
	if err != nil {
		return err
	}
	shown := cmp.Or(c.QueryParam("exercise"), learner.Hand.Exercise, latestExercise(current, progress))
	view := learnerView{
		roomView: room,
		Learner:  learner,
		Self:     room.learnerURL(learner),
		Notes:    notes,
		Choices:  room.Room.Exercises(current),
		Exercise: current.Exercise(shown),
	}
	for _, exercise := range current.Exercises {
		if made, begun := progress[exercise.ID]; begun || exercise == view.Exercise {
			view.Begun = append(view.Begun, begunExercise{Exercise: exercise, Progress: made})
		}
	}
	if view.Exercise != nil {
		view.Progress = progress[view.Exercise.ID]
		view.work, err = h.workIn(c, request.ExerciseWorkspace(learner.ID, view.Exercise))
		if err != nil {
			return err
		}
	}
	return learnerTemplate.Render(c, room.frame(learner.Name), view)
}

// latestExercise returns the id of the course's exercise that was last worked on, or "".
func latestExercise(current *course.Course, progress map[string]store.Progress) string {
	var latest store.Progress
	for id, made := range progress {
		if current.Exercise(id) != nil && !made.ActiveAt.Before(latest.ActiveAt) {
			latest = made
		}
	}
	return latest.Exercise
}

func (h *Handler) workIn(c echo.Context, ws request.Workspace) (work, error) {
	ctx := c.Request().Context()
	draft, err := ws.Draft(ctx, h.Store)
	if err != nil {
		return work{}, err
	}
	attempts, err := h.Store.Attempts(ctx, ws.Learner, ws.ID)
	if err != nil {
		return work{}, err
	}
	found := work{Draft: draft, Attempts: attempts, ShowsDraft: true, Files: ownFiles(ws.Exercise, draft.Files)}
	if len(attempts) == 0 {
		return found, nil
	}
	asked, _ := strconv.ParseInt(c.QueryParam("attempt"), 10, 64) // Anything but a number asks for none.
	attempt, err := h.Store.Attempt(ctx, ws.Learner, ws.ID, cmp.Or(asked, attempts[0].ID))
	if err != nil {
		return work{}, err
	}
	found.Attempt = &attempt
	if asked != 0 {
		found.ShowsDraft = false
		found.Files = ownFiles(ws.Exercise, attempt.Files)
	}
	return found, nil
}

// sourceFile is a learner's file as plain text. It is not highlighted, because the server parses nothing that a learner wrote.
type sourceFile struct{ Name, Text string }

// ownFiles leaves out what the learner cannot change.
func ownFiles(exercise *course.Exercise, files course.Files) []sourceFile {
	var own []sourceFile
	for _, name := range course.Names(files) {
		if !exercise.ReadOnly(name) {
			own = append(own, sourceFile{Name: name, Text: files[name]})
		}
	}
	return own
}
