package request

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

// Workspace is one learner's place to edit: an exercise or the playground.
type Workspace struct {
	Learner store.LearnerID
	// ID is the workspace's name in the store.
	ID string
	// Exercise is nil in the playground.
	Exercise *course.Exercise
	Starter  course.Files
}

// FindWorkspace returns the visitor's workspace for the exercise that :id names, or the playground on a route without :id.
func FindWorkspace(c echo.Context, current *course.Course) (Workspace, error) {
	visitor := access.VisitorOf(c)
	if !slices.Contains(c.ParamNames(), "id") {
		return playground(visitor.Learner.ID, current), nil
	}
	exercise := current.Exercise(c.Param("id"))
	if exercise == nil {
		return Workspace{}, failure.New(http.StatusNotFound, "There is no exercise with that id.")
	}
	if !visitor.SeesExercise(exercise.ID) {
		return Workspace{}, failure.New(http.StatusForbidden, "Your instructor has not released this exercise yet.")
	}
	return ExerciseWorkspace(visitor.Learner.ID, exercise), nil
}

// ExerciseWorkspace is where a learner works on an exercise.
func ExerciseWorkspace(learner store.LearnerID, exercise *course.Exercise) Workspace {
	return Workspace{Learner: learner, ID: exercise.ID, Exercise: exercise, Starter: exercise.Starter()}
}

func playground(learner store.LearnerID, current *course.Course) Workspace {
	starter := course.Files{"main.tf": ""}
	if len(current.Templates) > 0 {
		starter = current.Templates[0].Files
	}
	return Workspace{Learner: learner, ID: store.Playground, Starter: starter}
}

// Owner tells apart the learners who share a browser.
func (ws Workspace) Owner() string { return fmt.Sprint(ws.Learner) }

// Draft returns the saved draft, or the starter at revision 0.
func (ws Workspace) Draft(ctx context.Context, db *store.Store) (store.Draft, error) {
	draft, err := db.Draft(ctx, ws.Learner, ws.ID)
	return ws.OrStarter(draft), err
}

// OrStarter gives a draft that was never saved the starter's files.
func (ws Workspace) OrStarter(draft store.Draft) store.Draft {
	if draft.Revision == 0 {
		draft.Files = ws.Starter
	}
	return draft
}

// WithReadOnly returns files with the exercise's read-only ones as they are today, whatever a draft holds for them.
func (ws Workspace) WithReadOnly(files course.Files) course.Files {
	files = course.Overlay(files)
	for name, text := range ws.Starter {
		if ws.Exercise != nil && ws.Exercise.ReadOnly(name) {
			files[name] = text
		}
	}
	return files
}

// Changed names the files that differ between two versions of the learner's work. It is never nil.
func (ws Workspace) Changed(a, b course.Files) []string {
	changed := course.Changed(ws.WithReadOnly(a), ws.WithReadOnly(b))
	return append([]string{}, changed...)
}
