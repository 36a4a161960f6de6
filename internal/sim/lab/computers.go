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
func (b *bench) model(name string) shell.Command {
	if found := b.commands[name]; found != nil {
		return found
	}
	return tools.Lookup(name)
}

// newHost returns a computer with the programs that the software table gives it. own holds those that work otherwise there.
func (b *bench) newHost(computer software.Computer, name string, files *vfs.FS, own shell.Commands) *shell.Host {
	lookup := func(program string) shell.Command {
		switch {
		case !computer.Runs(program):
			return nil
		case own[program] != nil:
			return own[program]
		}
		return b.model(program)
	}
	return &shell.Host{Sim: b.sim, Files: files, Name: name, Lookup: lookup, Absent: computer.Lacks}
}

func (b *bench) workstation() *shell.Host {
	own := shell.Commands{"ssh-keygen": b.generating(b.model("ssh-keygen"))}
	return b.newHost(workstation, "workstation", b.world.Workstation, own)
}

// runners makes the throwaway computers of one kind.
func (b *bench) runners(kind software.Computers) runner.NewHost {
	return func(computer runner.Computer) *shell.Host {
		terraform := b.runnerTerraform(computer)
		own := shell.Commands{"terraform": terraform, "tofu": terraform}
		return b.newHost(software.Computer{Kind: kind}, computer.Name, computer.Files, own)
	}
}
