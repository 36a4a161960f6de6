// Package web serves the course: its pages, its JSON API and a workshop's pages.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

// drainTime is how long the requests under way get to finish once the server is told to stop.
const drainTime = 20 * time.Second

// Config is what a Server stands on.
type Config struct {
	// Course returns the course as it is now.
	Course func() *course.Course
	Store  *store.Store
	Pool   *worker.Pool
	// Workshop is nil for a single learner with no sign-in.
	Workshop *workshop.Workshop
	// Hosts are the names, besides loopback ones, that a single learner's server answers to.
	Hosts []string
	// PublicURL is where learners find the server, if not at one of the machine's own addresses.
	PublicURL *url.URL
	// Proxies are the networks whose X-Forwarded-For is believed.
	Proxies []*net.IPNet
	// Downloads is a folder of release archives for the join page to offer.
	Downloads string
}

// Server is the web application.
type Server struct {
	course   func() *course.Course
	store    *store.Store
	pool     *worker.Pool
	workshop *workshop.Workshop
	config   Config

	echo   *echo.Echo
	search searcher
	// site is set by Serve.
	site Site
}

// New builds a server.
func New(config Config) *Server {
	s := &Server{course: config.Course, store: config.Store, pool: config.Pool, workshop: config.Workshop, config: config, echo: echo.New()}
	s.echo.HTTPErrorHandler = s.answerError
	s.echo.IPExtractor = clientAddress(config.Proxies)
	s.echo.Use(recoverPanics, secureHeaders, s.checkHost, s.checkOrigin(), limitBody, compress())
	for _, r := range s.routes() {
		s.echo.Add(r.method, r.path, r.handler, s.guard(r.access))
		if r.method == http.MethodGet && r.path != enterPath {
			s.echo.HEAD(r.path, r.handler, s.guard(r.access))
		}
	}
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// Serve answers on listener until ctx ends, and then finishes the requests under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener, site Site) error {
	s.site = site
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 20 * time.Second,
		ReadTimeout:       5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
