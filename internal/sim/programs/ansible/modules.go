package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// module is a kind of task: the arguments that have a model, and what it does with them.
type module struct {
	arguments string
	run       func(s *step, args variables) error
}

var modules = sync.OnceValue(func() map[string]module {
	packages := module{"name state update_cache cache_valid_time", (*step).packages}
	service := module{"name state enabled daemon_reload", (*step).service}
	command := module{"cmd creates", (*step).command}
	return map[string]module{
		"ping": {"", func(*step, variables) error { return nil }}, "debug": {"msg", (*step).debug},
		"wait_for_connection": {"timeout delay sleep", nil},
		"apt":                 packages, "yum": packages, "dnf": packages, "package": packages,
		"service": service, "systemd": service, "systemd_service": service, "command": command, "shell": command,
		"copy": {"src content dest mode owner group", (*step).copy}, "template": {"src dest mode owner group", (*step).template},
		"file": {"path state mode owner group", (*step).file}, "user": {"name shell system", (*step).addUser},
	}
})

func shortName(key string) string { return strings.TrimPrefix(key, "ansible.builtin.") }

// moduleOf returns the key of a task that names a module with a model, or "".
func moduleOf(task variables) string {
	for _, key := range slices.Sorted(maps.Keys(task)) {
		if _, known := modules()[shortName(key)]; known {
			return key
		}
	}
	return ""
}

func (s *step) perform(key string, given any) error {
	name := shortName(key)
	m, known := modules()[name]
	if !known {
		return errors.New("the task names no module")
	}
	args := merged(table(given))
	if line, isText := given.(string); isText {
		args = pairs(line)
		if name == "command" || name == "shell" {
			args = variables{"cmd": line}
		}
	}
	s.only(args, "Ansible's module "+name, m.arguments)
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if template, isText := args[key].(string); isText {
			var err error
			args[key], err = s.render(template)
			if err != nil {
				return err
			}
		}
	}
	if m.run == nil {
		return s.awaitConnection(args)
	}
	if err := s.connect(); err != nil {
		return err
	}
	return m.run(s, args)
}

var (
	expression = regexp.MustCompile(`\{\{.*?\}\}|\{%`)
	plainName  = regexp.MustCompile(`^\w+$`)
)

func (s *step) render(template string) (rendered string, err error) {
	rendered = expression.ReplaceAllStringFunc(template, func(found string) string {
		name := strings.Trim(found, "{} ")
		switch value, defined := s.vars[name]; {
		case defined:
			return strings.Join(texts(value), ",")
		case !plainName.MatchString(name) || strings.HasPrefix(name, "ansible_"):
			s.p.NotSimulated("the Jinja expression %s", found)
		default:
			err = fmt.Errorf("'%s' is undefined", name)
		}
		return ""
	})
	return rendered, err
}

func (s *step) debug(args variables) error {
	s.p.Printf("msg: %s\n", text(args["msg"]))
	return nil
}

func (s *step) packages(args variables) error {
	system := s.machine.System
	manager := system.PackageManager()
	absent := text(args["state"]) == "absent"
	names := strings.Fields(strings.ReplaceAll(strings.Join(texts(args["name"]), " "), ",", " "))
	names = slices.DeleteFunc(names, func(name string) bool { return system.Packages[name] != absent })
	if truthy(args["update_cache"]) && manager == "apt-get" {
		if err := s.exec("", manager, "update"); err != nil {
			return err
		}
	}
	s.changed = false
	if len(names) == 0 {
		return nil
	}
	command := []string{manager, "-y", map[bool]string{false: "install", true: "remove"}[absent]}
	if manager == "apt-get" {
		command = append(command, "-o", "DPkg::Lock::Timeout=60")
	}
	return s.exec("", append(command, names...)...)
}

func (s *step) service(args variables) error {
	name := text(args["name"])
	now := s.machine.System.Services[strings.TrimSuffix(name, ".service")]
	var actions []string
	if enabled, set := args["enabled"]; set && truthy(enabled) != now.Enabled {
		actions = append(actions, map[bool]string{true: "enable", false: "disable"}[truthy(enabled)])
	}
	state := text(args["state"])
	if action := map[string]string{"started": "start", "stopped": "stop", "restarted": "restart", "reloaded": "reload-or-restart"}[state]; action != "" &&
		(state != "started" || !now.Active) && (state != "stopped" || now.Active) {
		actions = append(actions, action)
	}
	for _, action := range actions {
		if err := s.exec("", "systemctl", action, name); err != nil {
			return err
		}
	}
	return nil
}

func (s *step) command(args variables) error {
	if creates := text(args["creates"]); creates != "" && s.machine.System.Disk.Exists(creates) {
		return nil
	}
	return s.exec("", "/bin/sh", "-c", text(args["cmd"]))
}

func (s *step) copy(args variables) error {
	if args["src"] == nil {
		return s.write(text(args["content"]), args)
	}
	content, err := s.local("files", text(args["src"]))
	if err != nil {
		return err
	}
	return s.write(content, args)
}

func (s *step) template(args variables) error {
	content, err := s.local("templates", text(args["src"]))
	if err == nil {
		content, err = s.render(content)
	}
	if err != nil {
		return err
	}
	return s.write(content, args)
}

func (s *step) write(content string, args variables) error {
	name := text(args["dest"])
	disk := s.machine.System.Disk
	if disk.IsDir(name) {
		name = path.Join(name, path.Base(text(args["src"])))
	}
	if disk.Exists(name) && s.machine.System.Read(name) == content {
		return nil
	}
	if err := s.exec(content, "tee", name); err != nil {
		return err
	}
	return s.own(name, args)
}

// own sets the mode and owner that a task asks for.
func (s *step) own(name string, args variables) (err error) {
	mode := text(args["mode"])
	if number, isNumber := args["mode"].(int); isNumber {
		mode = fmt.Sprintf("%o", number)
	}
	if mode != "" {
		err = s.exec("", "chmod", mode, name)
	}
	if owner := text(args["owner"]); err == nil && owner != "" {
		err = s.exec("", "chown", owner, name)
	}
	return err
}

func (s *step) file(args variables) error {
	name := text(args["path"])
	state := text(args["state"])
	command := map[string][]string{"directory": {"mkdir", "-p", name}, "touch": {"touch", name}, "absent": {"rm", "-rf", name}}[state]
	switch {
	case command == nil:
		s.p.NotSimulated("the state %q of Ansible's module file", state)
		return nil
	case s.machine.System.Disk.Exists(name) != (state == "absent"):
		return nil
	}
	if err := s.exec("", command...); err != nil || state == "absent" {
		return err
	}
	return s.own(name, args)
}

func (s *step) addUser(args variables) error {
	if s.machine.System.HasUser(text(args["name"])) {
		return nil
	}
	return s.exec("", "useradd", "-m", "-s", cmp.Or(text(args["shell"]), "/bin/sh"), text(args["name"]))
}
