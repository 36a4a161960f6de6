package nettools

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/providers/builtin"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func keygen(p *shell.Process) int {
	options, ok := p.Options("t= b= f= N= P= C= m= R= y q")
	kind := cmp.Or(options.Value("t"), "ed25519")
	file := home(p, cmp.Or(options.Value("f"), "~/.ssh/id_"+kind))
	switch {
	case !ok:
		return 2
	case options.Has("R"):
		return forget(p, home(p, cmp.Or(options.Value("f"), "~/.ssh/known_hosts")), options.Value("R"))
	case options.Has("y"):
		public, ok := readKey(p, file)
		if !ok {
			return sshFailed
		}
		p.Printf("%s\n", public)
		return 0
	case options.Value("N")+options.Value("P") != "":
		return p.NotSimulated("a key with a passphrase")
	case p.Files().Exists(file):
		return p.Fail("%s already exists.", file)
	}
	bits, _ := strconv.Atoi(cmp.Or(options.Value("b"), "3072")) // what is no number is refused as a size
	private, err := builtin.NewSSHKey(p.Sim(), strings.ToUpper(kind), bits, options.Value("m") == "PEM")
	if err != nil {
		return p.NotSimulated("a key of type %s and that size", kind)
	}
	public, err := machine.PublicKey(private)
	if err == nil && path.Dir(file) == home(p, "~/.ssh") {
		err = p.Files().MkdirAll(path.Dir(file), 0o700)
	}
	public += " " + cmp.Or(options.Value("C"), p.User+"@"+p.Host.Name) + "\n"
	err = cmp.Or(err, p.Files().WriteFile(file, []byte(private), 0o600), p.Files().WriteFile(file+".pub", []byte(public), 0o644))
	if err != nil {
		return p.Fail("Saving key %q failed: %s", file, vfs.Reason(err))
	}
	if !options.Has("q") {
		p.Printf("Your identification has been saved in %s\nYour public key has been saved in %[1]s.pub\n", file)
	}
	return 0
}

func forget(p *shell.Process, file, host string) int {
	text, err := p.Files().ReadFile(file)
	if err == nil {
		kept := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool { return strings.HasPrefix(line, host+" ") })
		err = p.Files().WriteFile(file, []byte(strings.Join(kept, "")), 0o644)
	}
	if err != nil {
		return p.Fail("%s: %s", file, vfs.Reason(err))
	}
	return 0
}

// agent prints what a shell needs to use the agent. The workstation's is always running.
func agent(p *shell.Process) int {
	if _, ok := p.Options("s"); !ok {
		return 2
	}
	p.Printf("SSH_AUTH_SOCK=/tmp/ssh-agent.sock; export SSH_AUTH_SOCK;\n")
	return 0
}

func (t tools) add(p *shell.Process) int {
	options, ok := p.Options("l|L D q")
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
