package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

func TestAHandlersFaultIsAnsweredWithoutItsDetail(t *testing.T) {
	server := New(Config{})
	server.echo.GET("/api/panics", func(echo.Context) error { panic("detail") })
	server.echo.GET("/fails", func(echo.Context) error { return errors.New("detail") })
	server.echo.GET("/api/full", func(echo.Context) error { return fmt.Errorf("detail: %w", store.ErrDiskFull) })
	server.echo.GET("/late", func(c echo.Context) error {
		return errors.Join(c.String(http.StatusOK, "begun"), errors.New("detail"))
	})
	for _, test := range []struct {
		path   string
		status int
		says   string
	}{
		{"/api/panics", http.StatusInternalServerError, `"code":"internal"`},
		{"/fails", http.StatusInternalServerError, "<h1>Something went wrong</h1>"},
		{"/api/full", http.StatusInsufficientStorage, `"code":"disk_full"`},
		{"/late", http.StatusOK, "begun"},
	} {
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost"+test.path, nil))
		body := answer.Body.String()
		if answer.Code != test.status || !strings.Contains(body, test.says) || strings.Contains(body, "detail") {
			t.Errorf("%s answers %d:\n%s", test.path, answer.Code, body)
		}
	}
}
