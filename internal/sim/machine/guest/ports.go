package guest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// Listener is a program that accepts connections on a port.
type Listener struct {
	// Owner is its service, or else the name of its program.
	Owner string
	// Loopback says that only the machine itself can connect.
	Loopback bool
	// Web or App answers HTTP. With neither, the port speaks something else.
	Web *httpd.Server
	App *App
}

// Listen opens a port.
func (s *System) Listen(port int, listener Listener) error {
	if holder, taken := s.Listeners[port]; taken && holder.Owner != listener.Owner {
		return fmt.Errorf("bind() to 0.0.0.0:%d failed (98: Address already in use)", port)
	}
	s.Listeners[port] = listener
	return nil
}

func (s *System) closePorts(owner string) {
	maps.DeleteFunc(s.Listeners, func(_ int, listener Listener) bool { return listener.Owner == owner })
}

func (s *System) ownsPort(owner string) bool {
	for _, listener := range s.Listeners {
		if listener.Owner == owner {
			return true
		}
	}
	return false
}

// Answer is a response, with the application that made it, if one did.
type Answer struct {
	httpmsg.Response
	App *App
}

const maxProxyHops = 4

// Serve answers a request; ok is false if nothing on the port speaks HTTP. It changes nothing.
func (s *System) Serve(port int, request httpmsg.Request) (answer Answer, ok bool) {
	hops := 0
	var local httpd.Local
	local = func(port int, request httpmsg.Request) (httpmsg.Response, bool) {
		listener := s.Listeners[port]
		hops++
		switch {
		case hops > maxProxyHops:
			return httpmsg.Page(http.StatusLoopDetected, listener.Owner), true
		case listener.App != nil:
			answer.App = listener.App
			return listener.App.serve(request), true
		case listener.Web != nil:
			return listener.Web.Serve(s.Disk, port, request, local), true
		}
		return httpmsg.Response{}, false
	}
	response, ok := local(port, request)
	answer.Response = response
	return answer, ok
}

func (g *Guest) ss(p *shell.Process) int {
	_, ok := p.ParseOptions(
		shell.Flag("l"),
		shell.Flag("t"),
		shell.Flag("n"),
		shell.Flag("p"),
		shell.Flag("u"),
		shell.Flag("a"),
	)
	if !ok {
		return 2
	}
	p.Printf("State  Local Address:Port  Process\n")
	for _, port := range slices.Sorted(maps.Keys(g.Listeners)) {
		listener := g.Listeners[port]
		address := "0.0.0.0"
		if listener.Loopback {
			address = "127.0.0.1"
		}
		p.Printf("LISTEN %-19s %s\n", fmt.Sprintf("%s:%d", address, port), listener.Owner)
	}
	return 0
}
