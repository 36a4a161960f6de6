package ansible

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// module is a kind of task: the arguments that have a model, and what it does with them.
type module struct {
	run       func(t *hostTask, args variables) error
	arguments []string
	// freeForm says that a line of text is a command, and not key=value words.
	freeForm       bool
	connectsItself bool
}

var (
	commandModule = module{run: (*hostTask).command, arguments: []string{"cmd", "creates"}, freeForm: true}
	packageModule = module{run: (*hostTask).packages, arguments: []string{"name", "state", "update_cache", "cache_valid_time"}}
	serviceModule = module{run: (*hostTask).service, arguments: []string{"name", "state", "enabled", "daemon_reload"}}
)

var modules = map[string]module{
	"apt":             packageModule,
	"command":         commandModule,
	"copy":            {run: (*hostTask).copy, arguments: []string{"src", "content", "dest", "mode", "owner", "group"}},
	"debug":           {run: (*hostTask).debug, arguments: []string{"msg"}},
	"dnf":             packageModule,
	"file":            {run: (*hostTask).file, arguments: []string{"path", "state", "mode", "owner", "group"}},
	"package":         packageModule,
	"ping":            {run: func(*hostTask, variables) error { return nil }},
	"service":         serviceModule,
	"shell":           commandModule,
	"systemd":         serviceModule,
	"systemd_service": serviceModule,
	"template":        {run: (*hostTask).template, arguments: []string{"src", "dest", "mode", "owner", "group"}},
	"user":            {run: (*hostTask).addUser, arguments: []string{"name", "shell", "system"}},
	"wait_for_connection": {
		run:            (*hostTask).awaitConnection,
		arguments:      []string{"timeout", "delay", "sleep"},
		connectsItself: true,
	},
	"yum": packageModule,
}

func shortName(key string) string { return strings.TrimPrefix(key, "ansible.builtin.") }

// moduleOf returns the key of a task that names a module with a model, or "".
func moduleOf(task variables) string {
	for _, key := range sortedKeys(task) {
		if _, known := modules[shortName(key)]; known {
			return key
		}
	}
	return ""
}

func (t *hostTask) awaitConnection(args variables) error {
	timeout, _ := time.ParseDuration(cmp.Or(text(args["timeout"]), "600") + "s") // a bad one allows one attempt
	clock := t.p.Sim()
	deadline := clock.Elapsed() + timeout
	for {
		if err := t.connect(); err == nil {
			return nil
		}
		if clock.Elapsed() >= deadline || clock.Halted() != nil {
			return fmt.Errorf("timed out waiting for a connection: %s", strings.TrimSpace(t.sshError.String()))
		}
		clock.Sleep(5 * time.Second)
	}
}

func (t *hostTask) debug(args variables) error {
	t.p.Printf("msg: %s\n", text(args["msg"]))
	return nil
}

func (t *hostTask) packages(args variables) error {
	system := t.machine.System
	manager := system.PackageManager()
	absent := text(args["state"]) == "absent"
	listed := strings.Join(texts(args["name"]), " ")
	names := strings.Fields(strings.ReplaceAll(listed, ",", " "))
	alreadySo := func(name string) bool { return system.Packages[name] != absent }
	names = slices.DeleteFunc(names, alreadySo)
	if truthy(args["update_cache"]) && manager == "apt-get" {
		if err := t.exec("", manager, "update"); err != nil {
			return err
		}
	}
	t.changed = false // refreshing the cache is no change
	if len(names) == 0 {
		return nil
	}
	action := "install"
	if absent {
		action = "remove"
	}
	command := []string{manager, "-y", action}
	if manager == "apt-get" {
		command = append(command, "-o", "DPkg::Lock::Timeout=60")
	}
	return t.exec("", append(command, names...)...)
}

func (t *hostTask) service(args variables) error {
	name := text(args["name"])
	now := t.machine.System.Services[strings.TrimSuffix(name, ".service")]
	var actions []string
	if enabled, set := args["enabled"]; set && truthy(enabled) != now.Enabled {
		if now.Enabled {
			actions = append(actions, "disable")
		} else {
			actions = append(actions, "enable")
		}
	}
	state := text(args["state"])
	switch {
	case state == "started" && !now.Active:
		actions = append(actions, "start")
	case state == "stopped" && now.Active:
		actions = append(actions, "stop")
	case state == "restarted":
		actions = append(actions, "restart")
	case state == "reloaded":
		actions = append(actions, "reload-or-restart")
	}
	for _, action := range actions {
		if err := t.exec("", "systemctl", action, name); err != nil {
			return err
		}
	}
	return nil
}

func (t *hostTask) command(args variables) error {
	if creates := text(args["creates"]); creates != "" && t.machine.System.Disk.Exists(creates) {
		return nil
	}
	return t.exec("", "/bin/sh", "-c", text(args["cmd"]))
}

func (t *hostTask) copy(args variables) error {
	if args["src"] == nil {
		return t.write(text(args["content"]), args)
	}
	content, err := t.local("files", text(args["src"]))
	if err != nil {
		return err
	}
	return t.write(content, args)
}

func (t *hostTask) template(args variables) error {
	content, err := t.local("templates", text(args["src"]))
	if err == nil {
		content, err = t.render(content)
	}
	if err != nil {
		return err
	}
	return t.write(content, args)
}

func (t *hostTask) write(content string, args variables) error {
	name := text(args["dest"])
	disk := t.machine.System.Disk
	if disk.IsDir(name) {
		name = path.Join(name, path.Base(text(args["src"])))
	}
	if disk.Exists(name) && t.machine.System.Read(name) == content {
		return nil
	}
	if err := t.exec(content, "tee", name); err != nil {
		return err
	}
	return t.setModeAndOwner(name, args)
}

// setModeAndOwner sets the mode and owner that a task asks for.
func (t *hostTask) setModeAndOwner(name string, args variables) (err error) {
	mode := text(args["mode"])
	if number, isNumber := args["mode"].(int); isNumber {
		mode = fmt.Sprintf("%o", number)
	}
	if mode != "" {
		err = t.exec("", "chmod", mode, name)
	}
	if owner := text(args["owner"]); err == nil && owner != "" {
		err = t.exec("", "chown", owner, name)
	}
	return err
}

func (t *hostTask) file(args variables) error {
	name := text(args["path"])
	exists := t.machine.System.Disk.Exists(name)
	var create []string
	switch state := text(args["state"]); state {
	case "absent":
		if !exists {
			return nil
		}
		return t.exec("", "rm", "-rf", name)
	case "directory":
		create = []string{"mkdir", "-p", name}
	case "touch":
		create = []string{"touch", name}
	default:
		t.p.NotSimulated("the state %q of Ansible's module file", state)
		return nil
	}
	if exists {
		return nil
	}
	if err := t.exec("", create...); err != nil {
		return err
	}
	return t.setModeAndOwner(name, args)
}

func (t *hostTask) addUser(args variables) error {
	name := text(args["name"])
	if t.machine.System.HasUser(name) {
		return nil
	}
	return t.exec("", "useradd", "-m", "-s", cmp.Or(text(args["shell"]), "/bin/sh"), name)
}
