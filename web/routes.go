package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/search"
	"github.com/tfdojo/tfdojo/web/join"
	"github.com/tfdojo/tfdojo/web/learn"
	"github.com/tfdojo/tfdojo/web/teach"
)

// routes is every route that the server has. Each audience's handler gets only what it needs.
func (s *Server) routes(sessions *access.Sessions) []access.Route {
	config := s.config
	index := &search.Index{}
	learning := &learn.Handler{Course: config.Course, Store: config.Store, Pool: config.Pool, Search: index}
	joining := &join.Handler{
		Store:     config.Store,
		Workshop:  config.Workshop,
		Sessions:  sessions,
		Downloads: config.Downloads,
		CourseNav: learn.Nav,
	}
	teaching := &teach.Handler{
		Course:    config.Course,
		Store:     config.Store,
		Pool:      config.Pool,
		Workshop:  config.Workshop,
		Sessions:  sessions,
		Addresses: func() []string { return s.site.URLs() },
	}
	calls := &api.Handler{
		Course:   config.Course,
		Store:    config.Store,
		Pool:     config.Pool,
		Workshop: config.Workshop,
		Sessions: sessions,
		Search:   index,
	}
	own := []access.Route{
		access.Anyone.Get("/healthz", serveHealth),
		access.Anyone.Get("/static/:name", serveAsset),
	}
	return slices.Concat(own, learning.Routes(), joining.Routes(), teaching.Routes(), calls.Routes())
}

func serveHealth(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }
