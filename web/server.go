// Package web wires the server together. The routes belong to learn, join, teach and api.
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
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/teach"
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
	config Config
	echo   *echo.Echo
	// site is set by Serve.
	site Site
}

// New builds a server.
func New(config Config) *Server {
	s := &Server{config: config, echo: echo.New()}
	s.echo.HTTPErrorHandler = answerError
	s.echo.IPExtractor = clientAddress(config.Proxies)
	s.echo.Use(recoverPanics, secureHeaders, checkHost(config), checkOrigin(config.PublicURL), limitBody, compress())
	sessions := &access.Sessions{
		Store:     config.Store,
		Workshop:  config.Workshop,
		BehindTLS: config.PublicURL != nil && config.PublicURL.Scheme == "https",
	}
	for _, route := range s.routes(sessions) {
		guard := sessions.Guard(route.Rule)
		s.echo.Add(route.Method, route.Path, route.Handler, guard)
		// A HEAD request, as from a link checker, must not use up an invitation.
		if route.Method == http.MethodGet && route.Path != teach.EnterPath {
			s.echo.HEAD(route.Path, route.Handler, guard)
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
