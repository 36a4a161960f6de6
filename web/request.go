package web

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// readJSON reads the body as JSON whatever type it claims, so that curl needs no header.
func readJSON(c echo.Context, into any) error {
	body, err := io.ReadAll(c.Request().Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	}
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fail(http.StatusBadRequest, "The field %q cannot hold a JSON %s.", wrong.Field, wrong.Value)
	}
	if err != nil {
		return fail(http.StatusBadRequest, "The body must be one JSON object.")
	}
	return nil
}

// checkSize refuses files that are missing or past a limit. A bad name is not refused here: the text under it must still be
// saved, and a verdict explains it.
func checkSize(files course.Files) error {
	if files == nil {
		return fail(http.StatusBadRequest, `The body needs "files": an object from file name to text.`)
	}
	if refusal := submission.Screen(files); refusal != nil && refusal.Status == verdict.TooLarge {
		return refusal
	}
	return nil
}

// number reads a path parameter. Anything but a number gives 0, which is the id of nothing.
func number(c echo.Context, name string) int64 {
	n, _ := strconv.ParseInt(c.Param(name), 10, 64)
	return n
}

// attach makes the answer a download.
func attach(c echo.Context, name string) {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// lesson returns the lesson that :id names, if the visitor may see it.
func (s *Server) lesson(c echo.Context) (*course.Lesson, error) {
	lesson := s.course().Lesson(c.Param("id"))
	if lesson == nil {
		return nil, fail(http.StatusNotFound, "There is no lesson with that id.")
	}
	if !visitorOf(c).SeesLesson(lesson.ID) {
		return nil, fail(http.StatusForbidden, "Your instructor has not released this lesson yet.")
	}
	return lesson, nil
}

// exercise returns the exercise that :id names, if the visitor may see it.
func (s *Server) exercise(c echo.Context) (*course.Exercise, error) {
	exercise := s.course().Exercise(c.Param("id"))
	if exercise == nil {
		return nil, fail(http.StatusNotFound, "There is no exercise with that id.")
	}
	if !visitorOf(c).SeesExercise(exercise.ID) {
		return nil, fail(http.StatusForbidden, "Your instructor has not released this exercise yet.")
	}
	return exercise, nil
}

// workspace is one learner's place to edit: an exercise or the playground.
type workspace struct {
	learner store.LearnerID
	// id is the workspace's name in the store.
	id string
	// exercise is nil in the playground.
	exercise *course.Exercise
	starter  course.Files
}

// workspace returns the exercise that :id names, or the playground on a route without :id.
func (s *Server) workspace(c echo.Context) (workspace, error) {
	ws := workspace{learner: visitorOf(c).Learner.ID, id: store.Playground, starter: course.Files{"main.tf": ""}}
	if len(c.ParamNames()) == 0 || c.ParamNames()[0] != "id" {
		if templates := s.course().Templates; len(templates) > 0 {
			ws.starter = templates[0].Files
		}
		return ws, nil
	}
	exercise, err := s.exercise(c)
	if err != nil {
		return ws, err
	}
	ws.id, ws.exercise, ws.starter = exercise.ID, exercise, exercise.Starter()
	return ws, nil
}

// inWorkspace adapts a handler that needs the workspace of its route.
func (s *Server) inWorkspace(handler func(echo.Context, workspace) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		ws, err := s.workspace(c)
		if err != nil {
			return err
		}
		return handler(c, ws)
	}
}
