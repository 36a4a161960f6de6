package web

import (
	"embed"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/learn"
)

//go:embed templates
var templates embed.FS

var errorTemplate = page.New[*failure.Failure](templates, "error.html")

// answerError answers any route's error, as JSON or as a page.
func answerError(err error, c echo.Context) {
	known := failure.Explain(err)
	if known == nil || known.Status == http.StatusInsufficientStorage {
		// The route's pattern is logged, never the URL, which can hold a token.
		slog.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "reason", err)
	}
	if c.Response().Committed {
		return
	}
	if known == nil {
		known = failure.New(http.StatusInternalServerError,
			"tfdojo failed to answer. What was saved is safe, and the server's log has the reason.")
	}
	if err := sendFailure(c, known); err != nil {
		slog.Debug("an error could not be sent", "reason", err)
	}
}

func sendFailure(c echo.Context, known *failure.Failure) error {
	if known.Status == http.StatusTooManyRequests || known.Status == http.StatusServiceUnavailable {
		c.Response().Header().Set(echo.HeaderRetryAfter, "2")
	}
	if access.IsAPI(c) {
		return c.JSON(known.Status, known)
	}
	return errorTemplate.RenderStatus(c, known.Status, page.Frame{Title: known.Heading(), Nav: learn.Nav}, known)
}
