package nettools

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/providers/builtin"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func keygen(p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Valued("t"),
		shell.Valued("b"),
		shell.Valued("f"),
		shell.Valued("N"),
		shell.Valued("P"),
		shell.Valued("C"),
		shell.Valued("m"),
		shell.Valued("R"),
		shell.Flag("y"),
		shell.Flag("q"),
	)
	if !ok {
		return 2
	}
	kind := cmp.Or(options.Value("t"), "ed25519")
	file := expandPath(p, cmp.Or(options.Value("f"), "~/.ssh/id_"+kind))
	switch {
	case options.Has("R"):
		knownHosts := expandPath(p, cmp.Or(options.Value("f"), "~/.ssh/known_hosts"))
		return forgetHost(p, knownHosts, options.Value("R"))
	case options.Has("y"):
		public, ok := readKey(p, file)
		if !ok {
			return sshFailed
		}
		p.Printf("%s\n", public)
		return 0
	case options.Value("N") != "" || options.Value("P") != "":
		return p.NotSimulated("a key with a passphrase")
	case p.Files().Exists(file):
		return p.Fail("%s already exists.", file)
	}
	return generateKey(p, options, kind, file)
}

func generateKey(p *shell.Process, options shell.Options, kind, file string) int {
	bits, _ := strconv.Atoi(cmp.Or(options.Value("b"), "3072")) // what is no number is refused as a size
	private, err := builtin.NewSSHKey(p.Sim(), strings.ToUpper(kind), bits, options.Value("m") == "PEM")
	if err != nil {
		return p.NotSimulated("a key of type %s and that size", kind)
	}
	public, err := machine.PublicKey(private)
	if err == nil && path.Dir(file) == expandPath(p, "~/.ssh") {
		err = p.Files().MkdirAll(path.Dir(file), 0o700)
	}
	comment := cmp.Or(options.Value("C"), p.User+"@"+p.Host.Name)
	privateErr := p.Files().WriteFile(file, []byte(private), 0o600)
	publicErr := p.Files().WriteFile(file+".pub", []byte(public+" "+comment+"\n"), 0o644)
	if err := cmp.Or(err, privateErr, publicErr); err != nil {
		return p.Fail("Saving key %q failed: %s", file, vfs.Reason(err))
	}
	if !options.Has("q") {
		p.Printf("Your identification has been saved in %s\nYour public key has been saved in %[1]s.pub\n", file)
	}
	return 0
}
