package lab

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/sim/aws/ssm"
	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/programs/ansible"
	"github.com/tfdojo/tfdojo/internal/sim/programs/flyway"
	"github.com/tfdojo/tfdojo/internal/sim/programs/nettools"
	"github.com/tfdojo/tfdojo/internal/sim/programs/tools"
	"github.com/tfdojo/tfdojo/internal/sim/programs/vault"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func (b *bench) connectMachines() {
	b.fleet = machine.New(b.cloud, &b.world.Machines)
	everywhere := nettools.Commands(b.fleet)
	everywhere["ansible-playbook"] = ansible.Command(b.fleet)
	everywhere["vault"] = vault.Command(b.fleet)
	b.fleet.Programs = func(name string) shell.Command {
		if found := everywhere[name]; found != nil {
			return found
		}
		if name == "aws" {
			return b.commands[name]
		}
		return tools.Lookup(name)
	}
	maps.Copy(b.commands, everywhere)
	b.commands["ssh-keygen"] = b.generating(everywhere["ssh-keygen"])
	maps.Copy(b.commands, b.fleet.Commands())
	b.commands["flyway"] = flyway.Command(b.fleet)
	ssm.New(b.fleet).AddTo(b.aws)
	b.commands["cloud-init"] = machine.CheckCloudConfig
	b.views["machines"] = func() any { return b.fleet.View() }

	b.traffic = traffic.New(b.fleet, &b.world.Traffic)
	b.traffic.AddTo(b.aws)
	maps.Copy(b.commands, b.traffic.Commands())
	b.views["traffic"] = func() any { return b.traffic.View() }
}

func (b *bench) resumeMachines() {
	b.fleet.Resume()
	b.traffic.Resume()
}

func (b *bench) pauseMachines() {
	b.fleet.Pause()
	b.traffic.Pause()
}
