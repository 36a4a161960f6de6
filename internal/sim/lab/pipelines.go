package lab

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/providers/tfe"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

func (b *bench) connectPipelines() {
	service := hcp.New(&b.world.HCP, b.sim, b.runnerHost)
	repository := github.New(&b.world.Pipelines, b.sim, github.Neighbours{WorkDir: Work, Cloud: b.cloud, HCP: service, NewHost: b.runnerHost})
	tfe.Register(b.providers, service)
	b.backends["cloud"] = service.OpenBackend
	service.Listen(func(host string) { b.fleet.Handle(host, service.Serve) })
	maps.Copy(b.commands, service.Commands())
	maps.Copy(b.commands, repository.Commands())
	b.views["pipelines"] = func() any { return repository.View() }
	b.views["hcp"] = func() any { return service.View() }
}

// runnerHost has the workstation's programs, less those with which a person decides what may run.
func (b *bench) runnerHost(computer runner.Computer) *shell.Host {
	terraform := func(p *shell.Process) int {
		env := b.terraformEnv(p)
		record := env.Observe
		env.Color = true
		env.Offline = computer.Offline
		env.Backend = computer.Backend
		env.Observe = func(run command.Record) {
			record(run)
			computer.Observe(runner.OutcomeOf(run))
		}
		return command.Run(env, p.Args[1:])
	}
	return &shell.Host{Sim: b.sim, Files: computer.Files, Name: computer.Name, Lookup: func(name string) shell.Command {
		switch name {
		case "terraform", "tofu":
			return terraform
		case "ci", "hcp", "git", "gh", "help":
			return nil
		}
		return b.lookup(name)
	}}
}
