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

func (s *simulation) connectMachines() {
	s.fleet = machine.New(s.cloud, &s.world.Machines)
	s.fleet.Programs = s.model
	ssm.New(s.fleet).AddTo(s.aws)
	maps.Copy(s.commands, s.fleet.Commands())
	maps.Copy(s.commands, nettools.Commands(s.fleet))
	s.commands["ansible-playbook"] = ansible.Command(s.fleet)
	s.commands["flyway"] = flyway.Command(s.fleet)
	s.commands["vault"] = vault.Command(s.fleet)
	s.views["machines"] = func() any { return s.fleet.View() }

	s.traffic = traffic.New(s.fleet, &s.world.Traffic)
	s.traffic.AddTo(s.aws)
	maps.Copy(s.commands, s.traffic.Commands())
	s.views["traffic"] = func() any { return s.traffic.View() }
}

func (s *simulation) resumeMachines() {
	s.fleet.Resume()
	s.traffic.Resume()
}

func (s *simulation) pauseMachines() {
	s.fleet.Pause()
	s.traffic.Pause()
}
