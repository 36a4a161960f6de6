package lab

import (
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/programs/tools"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

var workstation = software.Computer{Kind: software.Workstation}

// Commands names the workstation's programs, in order.
func Commands() []string { return workstation.Programs(software.General, software.Tool) }

// model returns the implementation of a program, whichever computers have it.
func (s *simulation) model(name string) shell.Command {
	if found := s.commands[name]; found != nil {
		return found
	}
	return tools.Lookup(name)
}

// newHost returns a computer with the programs that the software table gives it. own holds those that work otherwise there.
func (s *simulation) newHost(computer software.Computer, name string, files *vfs.FS, own shell.Commands) *shell.Host {
	lookup := func(program string) shell.Command {
		switch {
		case !computer.Runs(program):
			return nil
		case own[program] != nil:
			return own[program]
		}
		return s.model(program)
	}
	return &shell.Host{Sim: s.sim, Files: files, Name: name, Lookup: lookup, Absent: computer.Lacks}
}

func (s *simulation) workstation() *shell.Host {
	own := shell.Commands{"ssh-keygen": s.generating(s.model("ssh-keygen"))}
	return s.newHost(workstation, "workstation", s.world.Workstation, own)
}

// runners makes the throwaway computers of one kind.
func (s *simulation) runners(kind software.Computers) runner.NewHost {
	return func(computer runner.Computer) *shell.Host {
		terraform := s.runnerTerraform(computer)
		own := shell.Commands{"terraform": terraform, "tofu": terraform}
		return s.newHost(software.Computer{Kind: kind}, computer.Name, computer.Files, own)
	}
}
