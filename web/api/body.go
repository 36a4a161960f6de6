package api

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

// selfReader is a body that is more, or less, than one JSON object.
type selfReader interface{ read(echo.Context) error }

func (*None) read(echo.Context) error { return nil }

func readBody(c echo.Context, into any) error {
	if body, ok := into.(selfReader); ok {
		return body.read(c)
	}
	return readJSON(c, into)
}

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
		return failure.New(http.StatusBadRequest, "The field %q cannot hold a JSON %s.", wrong.Field, wrong.Value)
	}
	if err != nil {
		return failure.New(http.StatusBadRequest, "The body must be one JSON object.")
	}
	return nil
}

// FilesRequest carries the text on screen, which may not be the saved draft. Its files are within the limits.
type FilesRequest struct {
	Files course.Files `json:"files"`
}

func (r *FilesRequest) read(c echo.Context) error {
	if err := readJSON(c, r); err != nil {
		return err
	}
	return checkSize(r.Files)
}

// checkSize refuses files that are missing or past a limit. A bad name is not refused here: the text under it must still be
// saved, and a verdict explains it.
func checkSize(files course.Files) error {
	if files == nil {
		return failure.New(http.StatusBadRequest, `The body needs "files": an object from file name to text.`)
	}
	if refusal := submission.Screen(files); refusal != nil && refusal.Status == verdict.TooLarge {
		return refusal
	}
	return nil
}
