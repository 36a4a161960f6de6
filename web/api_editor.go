package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course/editor"
	"github.com/tfdojo/tfdojo/internal/sim"
)

// editorHelp answers a question from the editor with a worker's job.
func editorHelp[Answer any](ask func(context.Context, string, editor.Request) (Answer, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var request editor.Request
		if err := readJSON(c, &request); err != nil {
			return err
		}
		if err := checkSize(request.Files); err != nil {
			return err
		}
		help, err := ask(c.Request().Context(), queueOf(c), request)
		if halt, ok := errors.AsType[*sim.Halt](err); ok {
			return fail(http.StatusRequestEntityTooLarge, "%s.", halt.Error())
		}
		return answer(c, help, err)
	}
}
