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

	"go.yaml.in/yaml/v4"

	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// Command returns ansible-playbook.
func Command(fleet *machine.Fleet) shell.Command {
	return func(p *shell.Process) int {
		options, ok := p.ParseOptions(
			shell.Valued("i", "inventory"),
			shell.Valued("u", "user"),
			shell.Valued("private-key", "key-file"),
			shell.Valued("e", "extra-vars"),
			shell.Flag("b", "become"),
			shell.Valued("l", "limit"),
			shell.Valued("T", "timeout"),
			shell.Valued("ssh-common-args", "ssh-extra-args"),
			shell.Flag("v", "verbose"),
		)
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

// checkKeys halts on a key that has no model.
func (r *run) checkKeys(block variables, what string, modelled []string) {
	for _, key := range sortedKeys(block) {
		if !slices.Contains(modelled, key) {
			r.p.NotSimulated("%q in %s", key, what)
		}
	}
}

var (
	playKeywords = []string{"name", "hosts", "become", "gather_facts", "remote_user", "vars", "pre_tasks", "tasks", "handlers"}
	taskKeywords = []string{"name", "become", "notify", "tags"}
)

func (r *run) play(play variables) {
	r.checkKeys(play, "an Ansible play", playKeywords)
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
	notified := map[string][]*host{}
	for _, task := range tasksOf(play) {
		changed := r.task("TASK", play, task, hosts)
		for _, handler := range texts(task["notify"]) {
			for _, h := range changed {
				if !slices.Contains(notified[handler], h) {
					notified[handler] = append(notified[handler], h)
				}
			}
		}
	}
	for _, handler := range mappings(play["handlers"]) {
		r.task("RUNNING HANDLER", play, handler, notified[text(handler["name"])])
	}
}

// tasksOf lists a play's tasks in the order that they run.
func tasksOf(play variables) []variables {
	var gathering []variables
	if gather, set := play["gather_facts"]; !set || truthy(gather) {
		gathering = []variables{{"name": "Gathering Facts", "ping": nil}}
	}
	return slices.Concat(gathering, mappings(play["pre_tasks"]), mappings(play["tasks"]))
}

// task runs a task on the hosts that have not failed, and returns those that it changed.
func (r *run) task(heading string, play, task variables, hosts []*host) (changed []*host) {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h *host) bool { return h.failed+h.unreachable > 0 })
	module := moduleOf(task)
	keywords := taskKeywords
	if module != "" {
		keywords = append(slices.Clone(keywords), module)
	}
	r.checkKeys(task, "an Ansible task", keywords)
	if len(hosts) == 0 || !r.p.Sim().Step() {
		return nil
	}
	r.banner("%s [%s]", heading, cmp.Or(text(task["name"]), module))
	for _, h := range hosts {
		t := r.newHostTask(h, play, task)
		err := t.perform(module, task[module])
		switch {
		case errors.Is(err, errUnreachable):
			h.unreachable++
			r.p.Printf("fatal: [%s]: UNREACHABLE! => Failed to connect to the host via ssh: %s", h.name, t.sshError.String())
		case err != nil:
			h.failed++
			r.p.Printf("fatal: [%s]: FAILED! => %v\n", h.name, err)
		case t.changed:
			h.ok++
			h.changed++
			changed = append(changed, h)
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
		if err := yaml.Unmarshal(source, &parsed); err != nil {
			parsed = pairs(given)
		}
		maps.Copy(all, parsed)
	}
	return all
}

func (r *run) recap() (exit int) {
	const (
		exitFailed      = 2
		exitUnreachable = 4
	)
	r.banner("PLAY RECAP")
	for _, h := range r.hosts {
		if h.ok+h.failed+h.unreachable > 0 {
			r.p.Printf("%-26s : ok=%d    changed=%d    unreachable=%d    failed=%d\n", h.name, h.ok, h.changed, h.unreachable, h.failed)
		}
		if h.failed > 0 {
			exit = max(exit, exitFailed)
		}
		if h.unreachable > 0 {
			exit = max(exit, exitUnreachable)
		}
	}
	return exit
}
