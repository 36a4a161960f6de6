package lab

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/providers/tfe"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

func (b *bench) connectPipelines() {
	service := hcp.New(&b.world.HCP, b.sim, b.runners(software.HCPWorker))
	neighbours := github.Dependencies{WorkDir: Work, Cloud: b.cloud, HCP: service, NewHost: b.runners(software.JobRunner)}
	repository := github.New(&b.world.Pipelines, b.sim, neighbours)
	tfe.Register(b.providers, service)
	b.backends["cloud"] = service.OpenBackend
	service.Listen(func(host string) { b.fleet.Handle(host, service.Serve) })
	maps.Copy(b.commands, service.Commands())
	maps.Copy(b.commands, repository.Commands())
	b.views["pipelines"] = func() any { return repository.View() }
	b.views["hcp"] = func() any { return service.View() }
}

// runnerTerraform is terraform on a runner, which tells its job or run what came of each command.
func (b *bench) runnerTerraform(computer runner.Computer) shell.Command {
	return func(p *shell.Process) int {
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
}
