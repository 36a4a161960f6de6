package shell

import (
	"io"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// runShell is sh, dash and bash as programs.
func runShell(p *Process) int {
	name := p.Args[0]
	isDash := name == "dash" || name == "sh" && !p.Host.ShIsBash
	sh := newInterpreter(p, isDash, name)
	if name != "bash" {
		sh.script = "/bin/" + name
	}
	args := slices.DeleteFunc(slices.Clone(p.Args[1:]), func(arg string) bool {
		return arg == "--noprofile" || arg == "--norc" || arg == "--login"
	})
	args, ok := sh.setOptions(args, startupOptionLetters)
	if !ok {
		return 2
	}
	var script []byte
	var err error
	switch {
	case sh.options[commandFromArgument] && len(args) == 0:
		p.Fail("-c: option requires an argument")
		return 2
	case sh.options[commandFromArgument]:
		script = []byte(args[0])
		args = args[1:]
		if len(args) > 0 {
			sh.script = args[0]
			args = args[1:]
		}
	case len(args) == 0 || sh.options[commandsFromStdin]:
		script, err = io.ReadAll(p.Stdin)
	default:
		script, err = p.ReadInput(args[0])
		sh.script = args[0]
		args = args[1:]
	}
	if err != nil {
		p.Fail("%s: %s", sh.script, vfs.Reason(err))
		return sh.faultStatus(statusNotFound)
	}
	sh.params = args
	sh.source(string(script))
	return sh.finish()
}

// Quote returns text as one word that the shell takes literally.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
