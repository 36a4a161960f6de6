package lab

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/cloud/machine"
	"github.com/tfdojo/tfdojo/internal/cloud/machine/ansible"
	"github.com/tfdojo/tfdojo/internal/cloud/machine/client"
	"github.com/tfdojo/tfdojo/internal/cloud/machine/flyway"
	"github.com/tfdojo/tfdojo/internal/cloud/machine/ssm"
	"github.com/tfdojo/tfdojo/internal/cloud/machine/vault"
	"github.com/tfdojo/tfdojo/internal/cloud/traffic"
	"github.com/tfdojo/tfdojo/internal/shell"
	"github.com/tfdojo/tfdojo/internal/shell/tools"
)

func (b *bench) connectMachines() {
	b.fleet = machine.New(b.cloud, &b.world.Machines)
	everywhere := client.Commands(b.fleet)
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
