package guest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// unit holds the settings of a unit file, whatever their section.
type unit map[string][]string

func (u unit) last(key string) string {
	if values := u[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// unitVariable tells a server which service it belongs to.
const unitVariable = "SYSTEMD_UNIT"

func (s *System) readUnit(name string) unit {
	for _, dir := range []string{"/etc/systemd/system/", "/lib/systemd/system/", "/usr/lib/systemd/system/"} {
		data, err := s.Disk.ReadFile(dir + unitName(name))
		if err != nil {
			continue
		}
		settings := unit{}
		for line := range strings.Lines(strings.ReplaceAll(string(data), "\\\n", " ")) {
			if key, value, ok := strings.Cut(line, "="); ok {
				key = strings.TrimSpace(key)
				settings[key] = append(settings[key], strings.TrimSpace(value))
			}
		}
		return settings
	}
	return nil
}

func (g *Guest) launchUnit(name string, settings unit) error {
	if isTimer(name) {
		return g.startTimer(name, settings)
	}
	if settings["ExecStart"] == nil {
		return fmt.Errorf("%s has no ExecStart= setting", unitName(name))
	}
	if !g.conditionsHold(settings) {
		g.Stop(name)
		return nil
	}
	dependencies := strings.Join(slices.Concat(settings["Requires"], settings["Wants"]), " ")
	for dependency := range strings.FieldsSeq(dependencies) {
		if other := serviceName(dependency); g.hasService(other) {
			_ = g.Start(other) // its failure shows in its own journal
		}
	}
	if err := g.runLines(name, settings, "ExecStartPre"); err != nil {
		return err
	}
	if settings.last("Type") == "oneshot" {
		if err := g.runLines(name, settings, "ExecStart", "ExecStartPost"); err != nil {
			return err
		}
		if !slices.Contains([]string{"yes", "true"}, settings.last("RemainAfterExit")) {
			g.Stop(name)
		}
		return nil
	}
	g.supervise(name, settings)
	g.Host.Sim.Sleep(0) // lets the main program begin
	return g.runLines(name, settings, "ExecStartPost")
}

func (g *Guest) conditionsHold(settings unit) bool {
	return !slices.ContainsFunc(settings["ConditionPathExists"], func(condition string) bool {
		name, negated := strings.CutPrefix(condition, "!")
		return g.Disk.Exists(name) == negated
	})
}

// supervise runs a service's main program, and again if the unit asks for restarts.
func (g *Guest) supervise(name string, settings unit) {
	pause, _ := parseSpan(settings.last("RestartSec"))
	policy := settings.last("Restart")
	g.daemon(name, func() {
		for starts := 1; g.Host.Sim.Halted() == nil; starts++ {
			err := g.runLines(name, settings, "ExecStart")
			if err == nil && g.ownsPort(name) {
				return
			}
			wanted := policy == "always" || policy == "on-failure" && err != nil
			// With no pause between restarts, systemd gives up after five.
			allowed := pause >= 2*time.Second || starts < 5
			if wanted && allowed {
				g.Host.Sim.Sleep(max(pause, 100*time.Millisecond))
				continue
			}
			g.change(name, func(service *Service) { service.Active = false })
			if err != nil {
				g.fail(name, err)
			}
			return
		}
	})
}

// runLines runs a unit's commands of the given kinds, up to the first that fails.
func (g *Guest) runLines(name string, settings unit, keys ...string) error {
	for _, key := range keys {
		for _, line := range settings[key] {
			line, optional := strings.CutPrefix(line, "-")
			if err := g.runLine(name, settings, line); err != nil && !optional {
				return err
			}
		}
	}
	return nil
}

func (g *Guest) runLine(name string, settings unit, line string) error {
	user := cmp.Or(settings.last("User"), vfs.Root)
	if !g.HasUser(user) {
		return fmt.Errorf("status=217/USER: there is no user %s", user)
	}
	p := g.Login(user)
	p.Dir = cmp.Or(settings.last("WorkingDirectory"), "/")
	p.Background = true
	p.Env[unitVariable] = name
	p.Stdout = journal{g.System, name}
	p.Stderr = journal{g.System, name}
	if !g.Disk.IsDir(p.Dir) {
		return fmt.Errorf("status=200/CHDIR: there is no folder %s", p.Dir)
	}
	if err := g.unitEnvironment(settings, p.Env); err != nil {
		return err
	}
	args, err := words(line, p.Env)
	if err != nil || len(args) == 0 {
		return httpd.Unmodelled(fmt.Sprintf("the unit command %q; put shell syntax in a script", line))
	}
	if exit := p.Run(args...); exit != 0 {
		return fmt.Errorf("%s exited with status %d", args[0], exit)
	}
	return nil
}

// words splits a command line. Wildcards are kept, and nothing is run.
func words(line string, env map[string]string) ([]string, error) {
	return shell.Fields(strings.ReplaceAll(line, "$$", "$"), func(name string) string {
		// The library would ask the host for a home folder that it is not told.
		if user, isHome := strings.CutPrefix(name, "HOME "); isHome {
			return "/home/" + user
		}
		return env[name]
	})
}

func (g *Guest) unitEnvironment(settings unit, env map[string]string) error {
	var pairs []string
	for _, line := range settings["Environment"] {
		found, _ := words(line, nil) // systemd too skips what it cannot read
		pairs = append(pairs, found...)
	}
	for _, file := range settings["EnvironmentFile"] {
		file, optional := strings.CutPrefix(file, "-")
		if !optional && !g.Disk.Exists(file) {
			return fmt.Errorf("failed to load environment file %s: No such file or directory", file)
		}
		pairs = append(pairs, strings.Split(g.Read(file), "\n")...)
	}
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok {
			env[strings.TrimSpace(name)] = strings.Trim(value, `"'`)
		}
	}
	return nil
}
