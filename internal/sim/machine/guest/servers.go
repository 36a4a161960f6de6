package guest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Listener is a program that accepts connections on a port.
type Listener struct {
	// Owner is its service, or else the name of its program.
	Owner string `json:"owner"`
	// Loopback says that only the machine itself can connect.
	Loopback bool `json:"loopback,omitempty"`
	// Web or App answers HTTP. With neither, the port speaks something else.
	Web *httpd.Server `json:"web,omitempty"`
	App *App          `json:"app,omitempty"`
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
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Listeners)), func(l Listener) bool { return l.Owner == owner })
}

// Answer is a response, with the application that made it, if one did.
type Answer struct {
	httpmsg.Response
	App *App
}

// Serve answers a request; ok is false if nothing on the port speaks HTTP. It changes nothing.
func (s *System) Serve(port int, request httpmsg.Request) (answer Answer, ok bool) {
	hops := 0
	var local httpd.Local
	local = func(port int, request httpmsg.Request) (httpmsg.Response, bool) {
		listener := s.Listeners[port]
		hops++
		switch {
		case hops > 4:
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

func isWebServer(service string) bool {
	return service == "nginx" || service == "apache2" || service == "httpd"
}

func (s *System) readWebServer(service string) (*httpd.Server, error) {
	server := &httpd.Server{Name: "Apache", User: "www-data"}
	var err error
	switch service {
	case "nginx":
		server.Name = "nginx"
		server.Sites, err = httpd.Nginx(s.Disk)
	case "apache2":
		server.Sites, err = httpd.Apache(s.Disk, "/etc/apache2/ports.conf", "/etc/apache2/sites-enabled/*.conf")
	default:
		server.Sites, err = httpd.Apache(s.Disk, "/etc/httpd/conf/httpd.conf", "/etc/httpd/conf.d/*.conf")
	}
	if s.Family == Amazon {
		server.User = strings.ToLower(server.Name)
	}
	return server, err
}

// loadWebServer reads the configuration and opens its ports. A faulty one leaves the old one in use.
func (s *System) loadWebServer(service string) error {
	server, err := s.readWebServer(service)
	if err != nil {
		return err
	}
	s.closePorts(service)
	for _, site := range server.Sites {
		if err := s.Listen(site.Port, Listener{Owner: service, Web: server}); err != nil {
			return err
		}
	}
	return nil
}

func (g *Guest) testConfiguration(p *shell.Process, service string) int {
	_, err := g.readWebServer(service)
	if what, ok := errors.AsType[httpd.Unmodelled](err); ok {
		return p.NotSimulated("%s", what)
	}
	if err != nil {
		return p.Fail("[emerg] %v", err)
	}
	p.Errorf("%s: the configuration syntax is ok", p.Args[0])
	return 0
}

func (g *Guest) nginx(p *shell.Process) int {
	options, ok := p.Options("t v s=")
	switch {
	case !ok:
		return 2
	case options.Has("v"):
		p.Errorf("nginx version: nginx/1.18.0")
		return 0
	case needsRoot(p, `nginx: [emerg] open() "/run/nginx.pid" failed (13: Permission denied)`):
		return 1
	case options.Has("t"):
		return g.testConfiguration(p, "nginx")
	case !options.Has("s") && g.Services["nginx"].Active:
		return p.Fail("[emerg] bind() to 0.0.0.0:80 failed (98: Address already in use)")
	}
	return g.control(p, strings.Replace(cmp.Or(options.Value("s"), "start"), "quit", "stop", 1), "nginx", false)
}

func (g *Guest) apachectl(p *shell.Process) int {
	service := map[Family]string{Ubuntu: "apache2", Amazon: "httpd"}[g.Family]
	action := strings.Join(p.Args[1:], " ")
	if action == "configtest" || action == "-t" {
		return g.testConfiguration(p, service)
	}
	return p.Run("systemctl", strings.Replace(action, "graceful", "reload", 1), service)
}

func (g *Guest) a2site(p *shell.Process) int {
	for _, site := range p.Args[1:] {
		file := strings.TrimSuffix(site, ".conf") + ".conf"
		if !g.Disk.Exists("/etc/apache2/sites-available/" + file) {
			return p.Fail("Site %s does not exist!", site)
		}
		err := p.Files().RemoveAll("/etc/apache2/sites-enabled/" + file)
		if err == nil && p.Args[0] == "a2ensite" {
			err = p.Files().Symlink("../sites-available/"+file, "/etc/apache2/sites-enabled/"+file)
		}
		if err != nil {
			return p.Fail("%s", vfs.Reason(err))
		}
	}
	return 0
}

func (g *Guest) busybox(p *shell.Process) int {
	if len(p.Args) < 2 || p.Args[1] != "httpd" {
		return p.NotSimulated("busybox, apart from \"busybox httpd\"")
	}
	options, ok := p.Options("f v p= h=")
	if !ok {
		return 2
	}
	return g.serveFolder(p, cmp.Or(options.Value("p"), "80"), options.Value("h"), Listener{Owner: "busybox"}, options.Has("f"))
}

func (g *Guest) python(p *shell.Process) int {
	if len(p.Args) == 2 && p.Args[1] == "--version" {
		p.Printf("Python 3.10.12\n")
		return 0
	}
	if len(p.Args) < 3 || p.Args[1] != "-m" || p.Args[2] != "http.server" {
		return p.NotSimulated("Python, apart from \"python3 -m http.server\"")
	}
	options, ok := p.Options("m= d|directory= b|bind=")
	if !ok {
		return 2
	}
	port, _ := verb(options.Operands)
	listener := Listener{Owner: "python3", Loopback: options.Value("b") == "127.0.0.1" || options.Value("b") == "localhost"}
	return g.serveFolder(p, cmp.Or(port, "8000"), options.Value("d"), listener, true)
}

// serveFolder opens a port and returns, leaving the listener to stand for the process.
func (g *Guest) serveFolder(p *shell.Process, portText, dir string, listener Listener, blocks bool) int {
	port, err := strconv.Atoi(portText)
	_, taken := g.Listeners[port]
	switch {
	case err != nil || port < 1 || port > 65535:
		return p.Fail("invalid port %q", portText)
	case port < 1024 && p.User != vfs.Root:
		return p.Fail("bind: Permission denied")
	case taken:
		return p.Fail("bind: Address already in use")
	case blocks && !p.Background:
		return p.NotSimulated("a server in the foreground, which never returns; end its line with & or make it a service")
	}
	rule := httpd.Rule{Root: p.Abs(dir), Index: []string{"index.html"}}
	listener.Web = &httpd.Server{Name: listener.Owner, User: p.User, Sites: []httpd.Site{{Port: port, Rule: rule}}}
	listener.Owner = cmp.Or(p.Env[unitVariable], listener.Owner)
	g.Listeners[port] = listener
	return 0
}

func (g *Guest) ss(p *shell.Process) int {
	if _, ok := p.Options("l t n p u a"); !ok {
		return 2
	}
	p.Printf("State  Local Address:Port  Process\n")
	for _, port := range slices.Sorted(maps.Keys(g.Listeners)) {
		address := map[bool]string{true: "127.0.0.1", false: "0.0.0.0"}[g.Listeners[port].Loopback]
		p.Printf("LISTEN %-19s %s\n", fmt.Sprintf("%s:%d", address, port), g.Listeners[port].Owner)
	}
	return 0
}
