// Package failure turns errors into a status and a sentence that is fit to show.
package failure

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// Failure is an error whose message is fit to show. Any other is logged and answered with a 500.
type Failure struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
	Code    string `json:"code"`
}

// New formats the message as fmt.Sprintf does.
func New(status int, format string, args ...any) *Failure {
	return &Failure{Status: status, Message: fmt.Sprintf(format, args...), Code: kinds[status].code}
}

func (f *Failure) Error() string { return f.Message }

// Heading is the title of the page that shows the message.
func (f *Failure) Heading() string { return kinds[f.Status].heading }

var kinds = map[int]struct{ code, heading string }{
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

// Explain returns nil for an error that is this program's fault.
func Explain(err error) *Failure {
	if known, ok := errors.AsType[*Failure](err); ok {
		return known
	}
	if refusal, ok := errors.AsType[*workshop.Refusal](err); ok {
		return New(refusalStatus[refusal.Kind], "%s", refusal.Message)
	}
	if refusal, ok := errors.AsType[*submission.Refusal](err); ok {
		if refusal.Status == verdict.TooLarge {
			return New(http.StatusRequestEntityTooLarge, "%s", refusal.Detail)
		}
		return New(http.StatusBadRequest, "%s", refusal.Detail)
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return New(http.StatusRequestEntityTooLarge, "The request is over the limit of %d MiB.", large.Limit>>20)
	}
	switch {
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, store.ErrNotFound):
		return New(http.StatusNotFound, "There is nothing at this address.")
	case errors.Is(err, worker.ErrNoStep):
		return New(http.StatusNotFound, "There is no such step or example.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return New(http.StatusMethodNotAllowed, "This address does not take that method.")
	case errors.Is(err, worker.ErrBusy), errors.Is(err, context.Canceled):
		return New(http.StatusServiceUnavailable, "The server is busy. Nothing was lost: try again in a moment.")
	case errors.Is(err, store.ErrDiskFull):
		return New(http.StatusInsufficientStorage, "The server's disk is full or cannot be written, so this was not saved. "+
			"Keep this page open, and free some space.")
	}
	return nil
}
