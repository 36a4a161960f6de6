// Package ansible is a small ansible-playbook: plays of tasks and handlers, a dozen modules, and
// plain {{ variables }}. It reaches its hosts by the lab's ssh. Anything more is not simulated.
package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/programs/nettools"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Command returns ansible-playbook.
func Command(fleet *machine.Fleet) shell.Command {
	return func(p *shell.Process) int {
		options, ok := p.Options("i|inventory= u|user= private-key|key-file= e|extra-vars= b|become l|limit= T|timeout= " +
			"ssh-common-args|ssh-extra-args= v|verbose")
		if !ok {
			return 2
		}
		r := &run{fleet: fleet, p: p, options: options, inventory: inventory{groupVars: map[string]variables{}}}
		return r.playbook()
	}
}

type run struct {
	fleet   *machine.Fleet
	p       *shell.Process
	options shell.Options
	inventory
	// settings is ansible.cfg, and dir the playbook's folder.
	settings variables
	dir      string
}

func (r *run) playbook() int {
	if len(r.options.Operands) != 1 {
		r.p.Errorf("usage: ansible-playbook -i INVENTORY [-u USER] [--private-key FILE] PLAYBOOK")
		return 2
	}
	file := r.options.Operands[0]
	source, err := r.p.ReadInput(file)
	if err != nil {
		r.p.Errorf("ERROR! the playbook: %s could not be found", file)
		return 1
	}
	var plays []variables
	if err := yaml.Unmarshal(source, &plays); err != nil {
		r.p.Errorf("ERROR! A playbook must be a list of plays: %v", err)
		return 4
	}
	settings, _ := r.p.ReadInput("ansible.cfg") // the file is optional
	r.dir = path.Dir(r.p.Abs(file))
	r.settings = pairs(strings.ReplaceAll(string(settings), " = ", "="))
	sources := r.options.Values("i")
	if sources == nil {
		sources = texts(r.settings["inventory"])
	}
	for _, source := range sources {
		r.read(r.p, source)
	}
	for _, play := range plays {
		r.play(play)
	}
	return r.recap()
}

func (r *run) banner(format string, args ...any) {
	title := fmt.Sprintf(format, args...)
	r.p.Printf("\n%s %s\n", title, strings.Repeat("*", max(3, 79-len(title))))
}

// only halts on a keyword that has no model.
func (r *run) only(block variables, what, known string) {
	for _, key := range slices.Sorted(maps.Keys(block)) {
		if !slices.Contains(strings.Fields(known), key) {
			r.p.NotSimulated("%q in %s", key, what)
		}
	}
}

func (r *run) matching(pattern string) []*host {
	names := strings.FieldsFunc(pattern, func(r rune) bool { return r == ',' || r == ':' })
	return slices.DeleteFunc(slices.Clone(r.hosts), func(h *host) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return name == h.name || slices.Contains(h.groups, name) })
	})
}

func (r *run) play(play variables) {
	r.only(play, "an Ansible play", "name hosts become gather_facts remote_user vars pre_tasks tasks handlers")
	pattern := strings.Join(texts(play["hosts"]), ",")
	r.banner("PLAY [%s]", cmp.Or(text(play["name"]), pattern))
	limit := r.matching(cmp.Or(r.options.Value("l"), "all"))
	hosts := slices.DeleteFunc(r.matching(pattern), func(h *host) bool { return !slices.Contains(limit, h) })
	if pattern == "localhost" {
		r.p.NotSimulated("an Ansible play on localhost")
	} else if len(hosts) == 0 {
		r.p.Printf("skipping: no hosts matched\n")
		return
	}
	var tasks []any
	if gather, set := play["gather_facts"]; !set || truthy(gather) {
		tasks = []any{variables{"name": "Gathering Facts", "ping": nil}}
	}
	before, _ := play["pre_tasks"].([]any)
	main, _ := play["tasks"].([]any)
	notified := map[string][]*host{}
	for _, task := range slices.Concat(tasks, before, main) {
		for _, h := range r.task("TASK", play, table(task), hosts) {
			for _, handler := range texts(table(task)["notify"]) {
				if !slices.Contains(notified[handler], h) {
					notified[handler] = append(notified[handler], h)
				}
			}
		}
	}
	handlers, _ := play["handlers"].([]any)
	for _, handler := range handlers {
		r.task("RUNNING HANDLER", play, table(handler), notified[text(table(handler)["name"])])
	}
}

var errUnreachable = errors.New("unreachable")

// task runs a task on the hosts that have not failed, and returns those that it changed.
func (r *run) task(heading string, play, task variables, hosts []*host) (changed []*host) {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h *host) bool { return h.failed+h.unreachable > 0 })
	module := moduleOf(task)
	r.only(task, "an Ansible task", "name become notify tags "+module)
	if len(hosts) == 0 || !r.p.Sim().Step() {
		return nil
	}
	r.banner("%s [%s]", heading, cmp.Or(text(task["name"]), module))
	for _, h := range hosts {
		s := &step{run: r, host: h, vars: merged(r.variablesOf(h), table(play["vars"]), r.extraVars())}
		s.user = cmp.Or(text(s.vars["ansible_user"]), text(play["remote_user"]), r.options.Value("u"), text(r.settings["remote_user"]), r.p.User)
		s.become = truthy(cmp.Or(task["become"], play["become"], any(r.options.Has("b"))))
		switch err := s.perform(module, task[module]); {
		case errors.Is(err, errUnreachable):
			h.unreachable++
			r.p.Printf("fatal: [%s]: UNREACHABLE! => Failed to connect to the host via ssh: %s", h.name, s.complaint.String())
		case err != nil:
			h.failed++
			r.p.Printf("fatal: [%s]: FAILED! => %v\n", h.name, err)
		case s.changed:
			h.ok, h.changed, changed = h.ok+1, h.changed+1, append(changed, h)
			r.p.Printf("changed: [%s]\n", h.name)
		default:
			h.ok++
			r.p.Printf("ok: [%s]\n", h.name)
		}
	}
	return changed
}

func (r *run) extraVars() variables {
	all := variables{}
	for _, given := range r.options.Values("e") {
		source := []byte(given)
		if file, ok := strings.CutPrefix(given, "@"); ok {
			source, _ = r.p.ReadInput(file) // a missing file leaves its variables undefined, which is reported
		}
		var parsed variables
		if yaml.Unmarshal(source, &parsed) != nil {
			parsed = pairs(given)
		}
		maps.Copy(all, parsed)
	}
	return all
}

func (r *run) recap() (exit int) {
	r.banner("PLAY RECAP")
	for _, h := range r.hosts {
		if h.ok+h.failed+h.unreachable > 0 {
			r.p.Printf("%-26s : ok=%d    changed=%d    unreachable=%d    failed=%d\n", h.name, h.ok, h.changed, h.unreachable, h.failed)
		}
		exit = max(exit, 2*h.failed, 4*h.unreachable)
	}
	return exit
}

// step is one task on one host.
type step struct {
	*run
	host            *host
	vars            variables
	user            string
	become, changed bool
	machine         *machine.Machine
	complaint       strings.Builder
}

func (s *step) connect() error {
	args := strings.Fields(s.options.Value("ssh-common-args") + " " + text(s.vars["ansible_ssh_common_args"]))
	args = append(args, "-l", s.user, "-o", "ConnectTimeout="+cmp.Or(s.options.Value("T"), "10"))
	if checking := cmp.Or(s.p.Env["ANSIBLE_HOST_KEY_CHECKING"], text(s.settings["host_key_checking"]), "true"); !truthy(checking) {
		args = append(args, "-o", "StrictHostKeyChecking=no")
	}
	if key := cmp.Or(text(s.vars["ansible_ssh_private_key_file"]), s.options.Value("private-key"), text(s.settings["private_key_file"])); key != "" {
		args = append(args, "-i", key)
	}
	ssh := s.p.Child()
	s.complaint.Reset()
	ssh.Stderr = &s.complaint
	ssh.Terminal = false
	s.machine, _ = nettools.Connect(s.fleet, ssh, append(args, cmp.Or(text(s.vars["ansible_host"]), s.host.name)))
	if s.machine == nil {
		return errUnreachable
	}
	return nil
}

func (s *step) awaitConnection(args variables) error {
	timeout, _ := time.ParseDuration(cmp.Or(text(args["timeout"]), "600") + "s") // a bad one allows one attempt
	for deadline := s.p.Sim().Elapsed() + timeout; s.connect() != nil; s.p.Sim().Sleep(5 * time.Second) {
		if s.p.Sim().Elapsed() >= deadline || s.p.Sim().Halted() != nil {
			return fmt.Errorf("timed out waiting for a connection: %s", strings.TrimSpace(s.complaint.String()))
		}
	}
	return nil
}

// exec runs a program on the host, as root if the task says become.
func (s *step) exec(input string, args ...string) error {
	var output strings.Builder
	p := s.fleet.Guest(s.machine).Login(s.user)
	p.Stdin = strings.NewReader(input)
	p.Stdout = &output
	p.Stderr = &output
	if s.become {
		args = append([]string{"sudo"}, args...)
	}
	exit := p.Run(args...)
	s.fleet.RecordSession(machine.Session{Via: "ansible", Instance: s.machine.ID, User: s.user, Command: strings.Join(args, " "), Exit: exit})
	s.changed = true
	if exit != 0 {
		return fmt.Errorf("non-zero return code %d: %s", exit, strings.TrimSpace(output.String()))
	}
	return nil
}

// local reads a file from beside the playbook, or from a subfolder there.
func (s *step) local(folder, name string) (string, error) {
	data, err := s.p.Files().ReadFile(vfs.Abs(s.dir+"/"+folder, name))
	if err != nil {
		data, err = s.p.Files().ReadFile(vfs.Abs(s.dir, name))
	}
	if err != nil {
		return "", fmt.Errorf("could not find or access '%s'", name)
	}
	return string(data), nil
}
