package api

import (
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// Endpoint is one row of the route table.
type Endpoint struct {
	Method string
	// Path is below /api/v1. One that starts with {workspace} exists for each exercise and for the playground.
	Path string
	rule access.Rule
	Operation
}

func (e Endpoint) paths() []string {
	if rest, found := strings.CutPrefix(e.Path, "{workspace}"); found {
		return []string{"/exercises/:id" + rest, "/playground" + rest}
	}
	return []string{e.Path}
}

// Operation is a handler, with the types that it takes and gives.
type Operation struct {
	Body, Reply reflect.Type
	handler     echo.HandlerFunc
}

// None is the body of a request that has none, and the reply 204.
type None struct{}

// Download is a reply that is a file, and not JSON.
type Download struct {
	name, contentType string
	content           []byte
}

// operation finds what a request is about, then reads its body, and sends what handle makes of the two.
func operation[Subject, Body, Reply any](
	find func(echo.Context) (Subject, error),
	handle func(echo.Context, Subject, Body) (Reply, error),
) Operation {
	handler := func(c echo.Context) error {
		subject, err := find(c)
		if err != nil {
			return err
		}
		var body Body
		if err := readBody(c, &body); err != nil {
			return err
		}
		reply, err := handle(c, subject, body)
		if stale, ok := errors.AsType[*StaleDraft](err); ok {
			return c.JSON(stale.Status, stale)
		}
		if err != nil {
			return err
		}
		return send(c, reply)
	}
	return Operation{Body: reflect.TypeFor[Body](), Reply: reflect.TypeFor[Reply](), handler: handler}
}

func send(c echo.Context, reply any) error {
	switch reply := reply.(type) {
	case None:
		return c.NoContent(http.StatusNoContent)
	case Download:
		request.Attach(c, reply.name)
		return c.Blob(http.StatusOK, reply.contentType, reply.content)
	}
	return c.JSON(http.StatusOK, reply)
}
