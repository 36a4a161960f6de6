package hcp

import (
	"fmt"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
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

// cliCall is one run of the hcp command.
type cliCall struct {
	*Service
	shell.Options
	p *shell.Process
}

type subcommand struct {
	options []shell.Option
	// operands is how many there must be at least.
	operands int
	run      func(*cliCall) error
}

func subcommands() map[string]subcommand {
	return map[string]subcommand{
		"workspaces":     {run: (*cliCall).listWorkspaces},
		"runs":           {run: (*cliCall).listRuns},
		"show":           {operands: 1, run: (*cliCall).show},
		"confirm":        {operands: 1, run: func(c *cliCall) error { return c.decide(applyRun) }},
		"discard":        {operands: 1, run: func(c *cliCall) error { return c.decide(discardRun) }},
		"cancel":         {operands: 1, run: func(c *cliCall) error { return c.decide(cancelRun) }},
		"wait":           {run: (*cliCall).wait},
		"lock":           {operands: 1, run: onWorkspace((*cliCall).lockWorkspace)},
		"unlock":         {operands: 1, run: onWorkspace((*cliCall).unlockWorkspace)},
		"state-versions": {operands: 1, run: onWorkspace((*cliCall).listStates)},
		"rollback":       {operands: 1, run: onWorkspace((*cliCall).rollBackState)},
		"credentials":    {run: (*cliCall).shareCredentials},
		"host":           {operands: 1, run: (*cliCall).addHost},
		"start": {
			options: []shell.Option{
				shell.Flag("plan-only"),
				shell.Flag("destroy"),
				shell.Flag("refresh-only"),
				shell.Valued("message"),
			},
			operands: 1,
			run:      onWorkspace((*cliCall).start),
		},
		"workspace": {
			options:  []shell.Option{shell.Valued("organization"), shell.Valued("set")},
			operands: 1,
			run:      (*cliCall).configure,
		},
		"variable": {
			options:  []shell.Option{shell.Flag("env"), shell.Flag("hcl")},
			operands: 2,
			run:      onWorkspace((*cliCall).setVariable),
		},
		"token": {
			options:  []shell.Option{shell.Valued("kind"), shell.Flag("plan-only")},
			operands: 1,
			run:      (*cliCall).addToken,
		},
		"login": {
			options: []shell.Option{shell.Valued("token")},
			run:     (*cliCall).logIn,
		},
		"task-service": {
			options:  []shell.Option{shell.Valued("message")},
			operands: 2,
			run:      (*cliCall).addTaskService,
		},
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
	c := &cliCall{Service: s, p: p.Child()}
	c.p.Args = append([]string{"hcp " + p.Args[1]}, p.Args[2:]...)
	c.Options, ok = c.p.ParseOptions(sub.options...)
	if !ok {
		return 2
	}
	if len(c.Operands) < sub.operands {
		c.p.Fail("an argument is missing; see `hcp --help`")
		return 2
	}
	if err := sub.run(c); err != nil {
		return c.p.Fail("%v", err)
	}
	return 0
}

func (c *cliCall) operand(index int) string {
	if index < len(c.Operands) {
		return c.Operands[index]
	}
	return ""
}

func (c *cliCall) named() workspace {
	return workspaceFrom(c.first(WorkspaceType, "name", c.operand(0)))
}

func onWorkspace(act func(*cliCall, workspace) error) func(*cliCall) error {
	return func(c *cliCall) error {
		c.Settle()
		if w := c.named(); w.id != "" {
			return act(c, w)
		}
		return fmt.Errorf("there is no workspace %q; `hcp workspaces` lists them", c.operand(0))
	}
}
