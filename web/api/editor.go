package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

// editorHelp answers a question from the editor with a worker's job.
func editorHelp[Reply any](ask func(context.Context, string, protocol.Request) (Reply, error)) Operation {
	return operation(findVisitor, func(c echo.Context, _ access.Visitor, question protocol.Request) (Reply, error) {
		var nothing Reply
		if err := checkSize(question.Files); err != nil {
			return nothing, err
		}
		help, err := ask(c.Request().Context(), queueOf(c), question)
		if limit, passed := worker.PassedLimit(err); passed {
			return nothing, failure.New(http.StatusRequestEntityTooLarge, "Too large: %s.", limit)
		}
		return help, err
	})
}
