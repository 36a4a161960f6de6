package guest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// Service is the state of a systemd unit. A service's name has no suffix; a timer's ends in ".timer".
type Service struct {
	Enabled bool `json:"enabled,omitempty"`
	Active  bool `json:"active,omitempty"`
	Failed  bool `json:"failed,omitempty"`
	// Interrupted marks a service that was still running when a lab command ended.
	Interrupted bool `json:"interrupted,omitempty"`
	// Due is when a timer next fires.
	Due time.Duration `json:"due,omitempty"`
	// Journal is the end of what the service has printed.
	Journal string `json:"journal,omitempty"`
}

// Status is the word that `systemctl is-active` prints.
func (s Service) Status() string {
	switch {
	case s.Active:
		return "active"
	case s.Failed:
		return "failed"
	}
	return "inactive"
}

func (s *System) change(name string, edit func(*Service)) {
	service := s.Services[name]
	edit(&service)
	s.Services[name] = service
}

const maxJournal = 4096

type journal struct {
	system  *System
	service string
}

func (j journal) Write(text []byte) (int, error) {
	j.system.change(j.service, func(service *Service) {
		service.Journal += string(text)
		service.Journal = service.Journal[max(0, len(service.Journal)-maxJournal):]
	})
	return len(text), nil
}

func serviceName(unit string) string {
	if name := strings.TrimSuffix(unit, ".service"); name != "sshd" {
		return name
	}
	return "ssh"
}

func unitName(service string) string {
	if strings.HasSuffix(service, ".timer") {
		return service
	}
	return service + ".service"
}

func (s *System) hasService(name string) bool {
	_, known := s.Services[name]
	return known || s.readUnit(name) != nil
}

// Start starts a service that is not active. A failure is also written to its journal.
func (g *Guest) Start(name string) error {
	if g.Services[name].Active {
		return nil
	}
	g.change(name, func(service *Service) {
		service.Active = true
		service.Failed = false
	})
	err := g.launch(name)
	if err != nil {
		g.fail(name, err)
	}
	return err
}

func (g *Guest) fail(name string, err error) {
	if what, ok := errors.AsType[httpd.Unmodelled](err); ok {
		g.Host.Sim.NotSimulated("%s", what)
	}
	g.closePorts(name)
	fmt.Fprintf(journal{g.System, name}, "%s: %v\n", name, err)
	g.change(name, func(service *Service) {
		service.Active = false
		service.Failed = true
	})
}

func (g *Guest) launch(name string) error {
	if unit := g.readUnit(name); unit != nil {
		return g.launchUnit(name, unit)
	}
	switch name {
	case "ssh":
		return g.Listen(22, Listener{Owner: name})
	case "vault":
		return g.Listen(8200, Listener{Owner: name})
	case "nginx", "apache2", "httpd":
		return g.loadWebServer(name)
	case "docker":
		g.restartContainers()
	case AppService:
		g.launchApp(name, g.App.Port, g.App)
	}
	return nil
}

// Stop stops a service and closes its ports.
func (g *Guest) Stop(name string) {
	g.kill(name)
	if name == "docker" {
		for _, container := range slices.Sorted(maps.Keys(g.Containers)) {
			g.stopContainer(container)
		}
	}
	g.change(name, func(service *Service) {
		service.Active = false
		service.Interrupted = false
	})
}

// kill ends the processes of a service or container.
func (g *Guest) kill(owner string) {
	for _, task := range []*sim.Task{g.daemons[owner], g.starting[owner]} {
		if task != nil {
			task.Kill()
		}
	}
	g.closePorts(owner)
}

func (g *Guest) reload(name string) error {
	switch {
	case !g.Services[name].Active:
		return fmt.Errorf("%s is not active, cannot reload", unitName(name))
	case isWebServer(name):
		return g.loadWebServer(name)
	}
	if unit := g.readUnit(name); unit != nil {
		if unit["ExecReload"] == nil {
			return fmt.Errorf("job type reload is not applicable for unit %s", unitName(name))
		}
		return g.runLines(name, unit, "ExecReload")
	}
	return nil
}

func (g *Guest) systemctl(p *shell.Process) int {
	options, ok := p.Options("now q|quiet no-pager no-block l|full")
	if !ok {
		return 2
	}
	action, units := verb(options.Operands)
	query := action == "status" || strings.HasPrefix(action, "is-")
	if !query && needsRoot(p, fmt.Sprintf("Failed to %s %s: Interactive authentication required.", action, strings.Join(units, " "))) {
		return 1
	}
	if action == "daemon-reload" || action == "daemon-reexec" { // unit files are read each time that they are used
		return 0
	}
	if len(units) == 0 {
		return p.NotSimulated("the command %q", strings.Join(p.Args, " "))
	}
	exit := 0
	for _, unit := range units {
		if name := serviceName(unit); query {
			exit = cmp.Or(exit, g.query(p, action, name, options.Has("q")))
		} else {
			exit = cmp.Or(exit, g.control(p, action, name, options.Has("now")))
		}
	}
	return exit
}

func (g *Guest) control(p *shell.Process, action, name string, now bool) int {
	if !g.hasService(name) {
		p.Errorf("Failed to %s %s: Unit %s not found.", action, unitName(name), unitName(name))
		if action == "enable" || action == "disable" {
			return 1
		}
		return 5
	}
	if action == "reload-or-restart" {
		action = map[bool]string{true: "reload", false: "restart"}[g.Services[name].Active && isWebServer(name)]
	}
	var err error
	switch action {
	case "enable", "disable":
		g.change(name, func(service *Service) { service.Enabled = action == "enable" })
		if now {
			return g.control(p, map[string]string{"enable": "start", "disable": "stop"}[action], name, false)
		}
	case "start":
		err = g.Start(name)
	case "stop":
		g.Stop(name)
	case "restart":
		g.Stop(name)
		err = g.Start(name)
	case "reload":
		err = g.reload(name)
	default:
		return p.NotSimulated("the command \"%s %s\"", p.Args[0], action)
	}
	if what, ok := errors.AsType[httpd.Unmodelled](err); ok {
		return p.NotSimulated("%s", what)
	}
	if err != nil {
		p.Errorf("Job for %s failed: %v", unitName(name), err)
	}
	return status(err == nil, 1)
}

func (g *Guest) query(p *shell.Process, question, name string, quiet bool) int {
	service := g.Services[name]
	enabled := map[bool]string{true: "enabled", false: "disabled"}[service.Enabled]
	answer := service.Status()
	exit := status(service.Active, 3)
	switch question {
	case "is-active":
	case "is-failed":
		exit = status(service.Failed, 1)
	case "is-enabled":
		answer = enabled
		exit = status(service.Enabled, 1)
	case "status":
		if !g.hasService(name) {
			p.Errorf("Unit %s could not be found.", unitName(name))
			return 4
		}
		answer = strings.TrimSpace(fmt.Sprintf("● %s\n     Loaded: loaded (%s)\n     Active: %s\n\n%s", unitName(name), enabled, answer, service.Journal))
	default:
		return p.NotSimulated("the command \"systemctl %s\"", question)
	}
	if !quiet {
		p.Printf("%s\n", answer)
	}
	return exit
}

func (g *Guest) service(p *shell.Process) int {
	if len(p.Args) != 3 {
		return p.Fail("usage: service NAME ACTION")
	}
	return p.Run("systemctl", p.Args[2], p.Args[1])
}

func (g *Guest) chkconfig(p *shell.Process) int {
	if len(p.Args) != 3 || p.Args[2] != "on" && p.Args[2] != "off" {
		return p.NotSimulated("the command %q", strings.Join(p.Args, " "))
	}
	return p.Run("systemctl", map[string]string{"on": "enable", "off": "disable"}[p.Args[2]], p.Args[1])
}

func (g *Guest) journalctl(p *shell.Process) int {
	options, ok := p.Options("u|unit= n|lines= no-pager x e b")
	if !ok {
		return 2
	}
	units := options.Values("u")
	if units == nil {
		units = slices.Sorted(maps.Keys(g.Services))
		p.Printf("%s", g.Read("/var/log/syslog"))
	}
	for _, unit := range units {
		p.Printf("%s", g.Services[serviceName(unit)].Journal)
	}
	return 0
}

func (g *Guest) logger(p *shell.Process) int {
	options, ok := p.Options("t|tag= s|stderr p|priority=")
	if !ok {
		return 2
	}
	message := strings.Join(options.Operands, " ")
	if message == "" {
		input, _ := p.ReadInput("-")
		message = string(input)
	}
	for line := range strings.Lines(message) {
		line = cmp.Or(options.Value("t"), p.User) + ": " + strings.TrimSuffix(line, "\n")
		g.Append("/var/log/syslog", line+"\n")
		if options.Has("s") {
			p.Errorf("%s", line)
		}
	}
	return 0
}
