package lab

import (
	"github.com/tfdojo/tfdojo/internal/sim/machine/provisioner"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

func (b *bench) connectTerraform() {
	terraform := b.generating(func(p *shell.Process) int {
		env := b.terraformEnv(p)
		env.Color = b.script.Color
		env.Quiet = b.script.Quiet
		env.Stdin = catchingInterrupts(p.Stdin)
		env.Asking = func(record *command.Record) { b.asking = record }
		return command.Run(env, p.Args[1:])
	})
	b.commands["terraform"] = terraform
	b.commands["tofu"] = terraform
	b.backends["s3"] = b.openS3
}

// terraformEnv surrounds terraform as the process p, on whichever computer that is.
func (b *bench) terraformEnv(p *shell.Process) command.Env {
	return command.Env{
		Sim:          b.sim,
		Files:        p.Files(),
		Dir:          p.Dir,
		Vars:         p.Env,
		Hostname:     p.Host.Name,
		Stdin:        p.Stdin,
		Stdout:       p.Stdout,
		Stderr:       p.Stderr,
		Terminal:     p.Terminal,
		Providers:    b.providers,
		Backends:     b.backends,
		Registry:     b.world.Workstation,
		Cache:        b.world.cache,
		Provisioners: provisioner.New(b.fleet, p),
		Observe:      func(record command.Record) { b.records = append(b.records, record) },
	}
}
