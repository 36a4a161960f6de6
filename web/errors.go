package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// failure is an error whose message is fit to show. Any other is logged and answered with a 500.
type failure struct {
	status  int
	Message string `json:"error"`
	Code    string `json:"code"`
}

func (f *failure) Error() string { return f.Message }

func fail(status int, format string, args ...any) *failure {
	return &failure{status: status, Message: fmt.Sprintf(format, args...), Code: failureKinds[status].code}
}

var failureKinds = map[int]struct{ code, heading string }{
	http.StatusBadRequest:            {"bad_request", "That did not work"},
	http.StatusUnauthorized:          {"signed_out", "You are not signed in"},
	http.StatusForbidden:             {"forbidden", "Not available"},
	http.StatusNotFound:              {"not_found", "Not found"},
	http.StatusMethodNotAllowed:      {"bad_request", "That did not work"},
	http.StatusConflict:              {"conflict", "That did not work"},
	http.StatusRequestEntityTooLarge: {"too_large", "Too large"},
	http.StatusTooManyRequests:       {"slow_down", "Slow down"},
	http.StatusInternalServerError:   {"internal", "Something went wrong"},
	http.StatusServiceUnavailable:    {"busy", "The server is busy"},
	http.StatusInsufficientStorage:   {"disk_full", "The disk is full"},
}

var refusalStatus = map[workshop.RefusalKind]int{
	workshop.Invalid:   http.StatusBadRequest,
	workshop.Unknown:   http.StatusNotFound,
	workshop.Taken:     http.StatusConflict,
	workshop.Forbidden: http.StatusForbidden,
	workshop.TooFast:   http.StatusTooManyRequests,
}

// explain returns nil for an error that is this program's fault.
func explain(err error) *failure {
	if known, ok := errors.AsType[*failure](err); ok {
		return known
	}
	if refusal, ok := errors.AsType[*workshop.Refusal](err); ok {
		return fail(refusalStatus[refusal.Kind], "%s", refusal.Message)
	}
	if refusal, ok := errors.AsType[*submission.Refusal](err); ok {
		if refusal.Status == verdict.TooLarge {
			return fail(http.StatusRequestEntityTooLarge, "%s", refusal.Detail)
		}
		return fail(http.StatusBadRequest, "%s", refusal.Detail)
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fail(http.StatusRequestEntityTooLarge, "The request is over the limit of %d MiB.", large.Limit>>20)
	}
	switch {
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, store.ErrNotFound):
		return fail(http.StatusNotFound, "There is nothing at this address.")
	case errors.Is(err, worker.ErrNoStep):
		return fail(http.StatusNotFound, "There is no such step or example.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return fail(http.StatusMethodNotAllowed, "This address does not take that method.")
	case errors.Is(err, worker.ErrBusy), errors.Is(err, context.Canceled):
		return fail(http.StatusServiceUnavailable, "The server is busy. Nothing was lost: try again in a moment.")
	case errors.Is(err, store.ErrDiskFull):
		return fail(http.StatusInsufficientStorage, "The server's disk is full or cannot be written, so this was not saved. "+
			"Keep this page open, and free some space.")
	}
	return nil
}

func (s *Server) answerError(err error, c echo.Context) {
	known := explain(err)
	if known == nil || known.status == http.StatusInsufficientStorage {
		// The route's pattern is logged, never the URL, which can hold a token.
		slog.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "reason", err)
	}
	if c.Response().Committed {
		return
	}
	if known == nil {
		known = fail(http.StatusInternalServerError, "tfdojo failed to answer. What was saved is safe, and the server's log has the reason.")
	}
	if known.status == http.StatusTooManyRequests || known.status == http.StatusServiceUnavailable {
		c.Response().Header().Set(echo.HeaderRetryAfter, "2")
	}
	if isAPI(c) {
		err = c.JSON(known.status, known)
	} else {
		heading := failureKinds[known.status].heading
		err = render(c, known.status, "error", frame{Title: heading}, struct{ Heading, Message string }{heading, known.Message})
	}
	if err != nil {
		slog.Debug("an error could not be sent", "reason", err)
	}
}

func isAPI(c echo.Context) bool { return strings.HasPrefix(c.Request().URL.Path, "/api/") }
