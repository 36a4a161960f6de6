package nettools

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func defaultKeys(p *shell.Process) []string {
	return slices.DeleteFunc([]string{"~/.ssh/id_rsa", "~/.ssh/id_ecdsa", "~/.ssh/id_ed25519"}, func(name string) bool {
		return !p.Files().Exists(expandPath(p, name))
	})
}

// keys lists the public halves of the agent's keys and of those in files, or else in the default files.
func (t tools) keys(p *shell.Process, files []string) []string {
	var keys []string
	if t.MachineOf(p.Host) == nil {
		keys = slices.Clone(t.Agent)
	}
	if len(files) == 0 {
		files = defaultKeys(p)
	}
	for _, file := range files {
		if key, ok := readKey(p, file); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

func readKey(p *shell.Process, file string) (public string, ok bool) {
	text, err := p.Files().ReadFile(expandPath(p, file))
	if err != nil {
		p.Errorf("Warning: Identity file %s not accessible: %s.", file, vfs.Reason(err))
		return "", false
	}
	info, _ := p.Files().Stat(expandPath(p, file)) // it has just been read
	if mode := info.Mode().Perm(); mode&0o077 != 0 && info.Owner == p.User {
		p.Errorf("WARNING: UNPROTECTED PRIVATE KEY FILE!\nPermissions %04o for '%s' are too open, so it is ignored.", mode, file)
		explain(p, network.Block(network.Permissions, "only its owner may be able to read a private key: chmod 600 %s", file))
		return "", false
	}
	public, err = machine.PublicKey(string(text))
	if err != nil {
		p.Errorf("Load key %q: invalid format", file)
	}
	return public, err == nil
}

// agent prints what a shell needs to use the agent. The workstation's is always running.
func agent(p *shell.Process) int {
	if _, ok := p.ParseOptions(shell.Flag("s")); !ok {
		return 2
	}
	p.Printf("SSH_AUTH_SOCK=/tmp/ssh-agent.sock; export SSH_AUTH_SOCK;\n")
	return 0
}

func (t tools) add(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("l", "L"), shell.Flag("D"), shell.Flag("q"))
	switch {
	case !ok:
		return 2
	case t.MachineOf(p.Host) != nil:
		return p.NotSimulated("an SSH agent on an instance")
	case options.Has("D"):
		t.Agent = nil
		return 0
	case options.Has("l") && len(t.Agent) == 0:
		p.Printf("The agent has no identities.\n")
		return 1
	case options.Has("l"):
		p.Printf("%s\n", strings.Join(t.Agent, "\n"))
		return 0
	case len(options.Operands) == 0:
		options.Operands = defaultKeys(p)
	}
	for _, file := range options.Operands {
		key, ok := readKey(p, file)
		if !ok {
			return 1
		}
		if !slices.Contains(t.Agent, key) {
			t.Agent = append(t.Agent, key)
		}
		p.Errorf("Identity added: %s", file)
	}
	return 0
}
