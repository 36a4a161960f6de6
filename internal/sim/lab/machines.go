package lab

import (
	"maps"

	"github.com/tfdojo/tfdojo/internal/sim/aws/ssm"
	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/programs/ansible"
	"github.com/tfdojo/tfdojo/internal/sim/programs/flyway"
	"github.com/tfdojo/tfdojo/internal/sim/programs/nettools"
	"github.com/tfdojo/tfdojo/internal/sim/programs/vault"
)

func (b *bench) connectMachines() {
	b.fleet = machine.New(b.cloud, &b.world.Machines)
	b.fleet.Programs = b.model
	ssm.New(b.fleet).AddTo(b.aws)
	maps.Copy(b.commands, b.fleet.Commands())
	maps.Copy(b.commands, nettools.Commands(b.fleet))
	b.commands["ansible-playbook"] = ansible.Command(b.fleet)
	b.commands["flyway"] = flyway.Command(b.fleet)
	b.commands["vault"] = vault.Command(b.fleet)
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
