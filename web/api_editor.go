package web

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
)

// editorHelp answers a question from the editor with a worker's job.
func editorHelp[Answer any](ask func(context.Context, string, protocol.Request) (Answer, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var request protocol.Request
		if err := readJSON(c, &request); err != nil {
			return err
		}
		if err := checkSize(request.Files); err != nil {
			return err
		}
		help, err := ask(c.Request().Context(), queueOf(c), request)
		if limit, passed := worker.PassedLimit(err); passed {
			return fail(http.StatusRequestEntityTooLarge, "Too large: %s.", limit)
		}
		return answer(c, help, err)
	}
}
