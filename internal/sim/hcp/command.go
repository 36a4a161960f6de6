package hcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

const usage = `hcp stands for HCP Terraform's web pages. It exists only in the lab.
RUN is a run's id, or a workspace's name for its current run. Commands that read or decide
first let the runs go as far as they can.

Runs:
  hcp workspaces                     list the workspaces
  hcp runs [WORKSPACE]               list runs, oldest first
  hcp show RUN                       print a run's log
  hcp start WORKSPACE                queue a run of the current configuration
      --plan-only, --destroy, --refresh-only, --message TEXT
  hcp confirm RUN                    apply a plan that awaits confirmation
  hcp discard RUN
  hcp cancel RUN
  hcp wait

State:
  hcp lock WORKSPACE
  hcp unlock WORKSPACE
  hcp state-versions WORKSPACE
  hcp rollback WORKSPACE [VERSION]   copy a version, by id or serial (the one before, by default); needs the lock

Settings:
  hcp workspace NAME [--organization NAME] [--set ARGUMENT=VALUE]...
                                     make or change a workspace, with the arguments of tfe_workspace
  hcp variable WORKSPACE KEY=VALUE [--env] [--hcl]
  hcp credentials                    give every workspace AWS credentials and a region
  hcp token VALUE [--kind user|team|organization] [--plan-only]
                                     accept this token; until the first is made, any is accepted
  hcp login [HOST] [--token VALUE]   store a token for the CLI, as terraform login does
  hcp host NAME                      let the API answer under another name too
  hcp task-service URL pass|fail|timeout|judge [SCRIPT] [--message TEXT]
                                     say how the service behind a run task answers
`

// order is one run of the hcp command.
type order struct {
	*Service
	shell.Options
	p *shell.Process
}

type subcommand struct {
	options string
	// operands is how many there must be at least.
	operands int
	run      func(*order) error
}

func subcommands() map[string]subcommand {
	act := func(action string) subcommand {
		return subcommand{"", 1, func(o *order) error { return o.decide(action) }}
	}
	return map[string]subcommand{
		"workspaces": {"", 0, (*order).listWorkspaces},
		"runs":       {"", 0, (*order).listRuns},
		"show":       {"", 1, (*order).show},
		"start":      {"plan-only destroy refresh-only message=", 1, onWorkspace((*order).start)},
		"confirm":    act("apply"),
		"discard":    act("discard"),
		"cancel":     act("cancel"),
		"wait":       {"", 0, func(o *order) error { o.Settle(); return nil }},
		"lock": {"", 1, onWorkspace(func(o *order, w workspace) error {
			return o.lock(w.id, command.LockInfo{Who: person, Created: o.sim.Now()})
		})},
		"unlock":         {"", 1, onWorkspace(func(o *order, w workspace) error { return o.unlock(w.id) })},
		"state-versions": {"", 1, onWorkspace((*order).listStates)},
		"rollback":       {"", 1, onWorkspace((*order).rollBackState)},
		"workspace":      {"organization= set=", 1, (*order).configure},
		"variable":       {"env hcl", 2, onWorkspace((*order).setVariable)},
		"credentials":    {"", 0, (*order).shareCredentials},
		"token":          {"kind= plan-only", 1, (*order).addToken},
		"login":          {"token=", 0, (*order).logIn},
		"host":           {"", 1, (*order).addHost},
		"task-service":   {"message=", 2, (*order).addTaskService},
	}
}

// Commands is the workstation's hcp command.
func (s *Service) Commands() shell.Commands { return shell.Commands{"hcp": s.command} }

func (s *Service) command(p *shell.Process) int {
	if len(p.Args) < 2 || p.Args[1] == "help" || slices.Contains(p.Args, "--help") {
		p.Printf("%s", usage)
		return 0
	}
	sub, ok := subcommands()[p.Args[1]]
	if !ok {
		p.Fail("there is no command %q; see `hcp --help`", p.Args[1])
		return 2
	}
	o := &order{Service: s, p: p.Child()}
	o.p.Args = append([]string{"hcp " + p.Args[1]}, p.Args[2:]...)
	o.Options, ok = o.p.Options(sub.options)
	if !ok {
		return 2
	}
	if len(o.Operands) < sub.operands {
		o.p.Fail("an argument is missing; see `hcp --help`")
		return 2
	}
	if err := sub.run(o); err != nil {
		return o.p.Fail("%v", err)
	}
	return 0
}

func (o *order) operand(index int) string {
	if index < len(o.Operands) {
		return o.Operands[index]
	}
	return ""
}

func (o *order) named() workspace {
	return workspaceFrom(append(o.Where(WorkspaceType, "name", o.operand(0)), nil)[0])
}

func onWorkspace(act func(*order, workspace) error) func(*order) error {
	return func(o *order) error {
		o.Settle()
		if w := o.named(); w.id != "" {
			return act(o, w)
		}
		return fmt.Errorf("there is no workspace %q; `hcp workspaces` lists them", o.operand(0))
	}
}

func (o *order) listWorkspaces() error {
	o.Settle()
	for _, w := range o.workspaces() {
		lock := "unlocked"
		if holder := o.lockedBy(w.id); holder != "" {
			lock = "locked by " + holder
		}
		o.p.Printf("%s\t%s\t%d in the queue\t%s\n", w.Name, w.id, len(o.queue(w.id)), lock)
	}
	return nil
}

func (o *order) listRuns() error {
	o.Settle()
	if o.operand(0) != "" && o.named().id == "" {
		return fmt.Errorf("there is no workspace %q", o.operand(0))
	}
	for _, r := range o.state.Runs {
		if o.operand(0) == "" || r.Workspace == o.operand(0) {
			o.p.Printf("%s\t%s\t%s\t%s\t%s\n", r.ID, r.Workspace, r.Status, r.Source, r.Message)
		}
	}
	return nil
}

// chosenRun is the run named, or a workspace's current run, or else its newest.
func (o *order) chosenRun() (*run, error) {
	candidates := o.queue(o.named().id)
	for _, r := range slices.Backward(o.state.Runs) {
		if r.ID == o.operand(0) || r.Workspace == o.operand(0) {
			candidates = append(candidates, r)
		}
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("%q is neither a run nor a workspace that has one; `hcp runs` lists them", o.operand(0))
	}
	return candidates[0], nil
}

func (o *order) show() error {
	o.Settle()
	r, err := o.chosenRun()
	if err == nil {
		o.print(r, r.Log)
	}
	return err
}

func (o *order) print(r *run, log string) {
	o.p.Printf("%s\n", strings.TrimSpace(fmt.Sprintf("%s\n%s in %s: %s", log, r.ID, r.Workspace, r.Status)))
}

// follow waits for a run and prints the rest of its log.
func (o *order) follow(r *run) error {
	shown := len(r.Log)
	o.Settle()
	o.print(r, r.Log[shown:])
	if r.Status == Errored {
		return errors.New("the run errored")
	}
	return nil
}

func (o *order) start(w workspace) error {
	r := &run{Run: Run{Source: "ui", Message: cmp.Or(o.Value("message"), "Triggered via UI"), Speculative: o.Has("plan-only")}, AutoApply: w.AutoApply}
	for _, mode := range []string{"destroy", "refresh-only"} {
		if o.Has(mode) {
			r.PlanArgs = append(r.PlanArgs, "-"+mode)
		}
	}
	if err := o.request(w, nil, r); err != nil {
		return err
	}
	return o.follow(r)
}

func (o *order) decide(action string) error {
	if action != "cancel" {
		o.Settle()
	}
	r, err := o.chosenRun()
	if err == nil {
		err = o.act(r, action)
	}
	if err != nil {
		return err
	}
	return o.follow(r)
}

func (o *order) listStates(w workspace) error {
	for _, version := range o.history(w.id) {
		origin := cmp.Or(version.Run, "the CLI")
		if version.RollbackOf != "" {
			origin = "a rollback to " + version.RollbackOf
		}
		o.p.Printf("%s\tserial %d\tfrom %s\n", version.ID, version.Serial, origin)
	}
	return nil
}

func (o *order) rollBackState(w workspace) error {
	history := o.history(w.id)
	id := o.operand(1)
	for i, version := range history {
		if strconv.Itoa(version.Serial) == o.operand(1) || o.operand(1) == "" && i == len(history)-2 {
			id = version.ID
		}
	}
	if err := o.rollBack(w.id, id); err != nil {
		return err
	}
	o.p.Printf("The current state of %s is now a copy of %s. The workspace is still locked.\n", w.Name, id)
	return nil
}

func cutPair(pair string) (key, value string, err error) {
	key, value, found := strings.Cut(pair, "=")
	if !found {
		err = fmt.Errorf("%q is not of the form KEY=VALUE", pair)
	}
	return key, value, err
}
