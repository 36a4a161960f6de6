package guest

import (
	"errors"
	"net/http"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
)

// AppService is the service that runs an image's application.
const AppService = "app"

// Fault is what is wrong with a build.
type Fault string

// The faults that a build can have.
const (
	// Errors answers 500, but passes a health check of /health.
	Errors Fault = "errors"
	// Unhealthy answers 500 to everything.
	Unhealthy Fault = "unhealthy"
	// Crash exits before it opens its port.
	Crash Fault = "crash"
)

// App is one build of a web application. It never changes.
type App struct {
	Name    string
	Version string
	Page    string
	Port    int
	Startup time.Duration
	Fault   Fault
}

// InstallApp makes the system run app at every boot.
func (s *System) InstallApp(app *App) {
	s.App = app
	s.Services[AppService] = Service{Enabled: true}
	s.put("/opt/app/VERSION", app.Version+"\n")
}

func (a *App) serve(request httpmsg.Request) httpmsg.Response {
	response := httpmsg.Response{Status: http.StatusOK, Body: a.Page, Server: a.Name}
	health := request.Path == "/health" || request.Path == "/healthz"
	switch {
	case a.Fault == Unhealthy, a.Fault == Errors && !health:
		return httpmsg.Page(http.StatusInternalServerError, a.Name)
	case health:
		response.Body = "ok\n"
	case request.Path == "/version":
		response.Body = a.Version + "\n"
	case request.Path != "/" && request.Path != "/index.html":
		return httpmsg.Page(http.StatusNotFound, a.Name)
	}
	return response
}

var errCrashed = errors.New("the application exited with status 1 while starting")

// launchApp opens the port once the application has started up.
func (g *Guest) launchApp(owner string, port int, app *App) {
	g.starting[owner] = g.Go(func() {
		g.Host.Sim.Sleep(app.Startup)
		err := errCrashed
		if app.Fault != Crash {
			err = g.Listen(port, Listener{Owner: owner, App: app})
		}
		if err != nil && owner == AppService {
			g.fail(owner, err)
		}
	})
}
