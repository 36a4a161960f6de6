// Package request finds what a request is about: a lesson, a workspace, or a file that it carries.
package request

import (
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

// Number reads a path parameter. Anything but a number gives 0, which is the id of nothing.
func Number(c echo.Context, name string) int64 {
	number, _ := strconv.ParseInt(c.Param(name), 10, 64)
	return number
}

// Attach makes the answer a download.
func Attach(c echo.Context, name string) {
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": name})
	c.Response().Header().Set(echo.HeaderContentDisposition, disposition)
}

// Lesson returns the lesson that :id names, if the visitor may see it.
func Lesson(c echo.Context, current *course.Course) (*course.Lesson, error) {
	lesson := current.Lesson(c.Param("id"))
	if lesson == nil {
		return nil, failure.New(http.StatusNotFound, "There is no lesson with that id.")
	}
	if !access.VisitorOf(c).SeesLesson(lesson.ID) {
		return nil, failure.New(http.StatusForbidden, "Your instructor has not released this lesson yet.")
	}
	return lesson, nil
}

// Archive reads an uploaded progress file.
func Archive(file io.Reader) (*store.Archive, error) {
	archive, err := store.ReadArchive(file)
	if err != nil {
		return nil, failure.New(http.StatusBadRequest, "This file cannot be imported: %v.", err)
	}
	return archive, nil
}
