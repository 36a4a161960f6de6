package shell

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

type builtin func(args []string) int

func (sh *interpreter) builtin(name string) builtin {
	switch name {
	case ":", "true", "hash":
		return func([]string) int { return 0 }
	case "false":
		return func([]string) int { return 1 }
	case "echo":
		return sh.echo
	case "printf":
		return sh.printf
	case "read":
		return sh.read
	case "test", "[":
		return func(args []string) int { return sh.test(name, args) }
	case "cd":
		return sh.cd
	case "pwd":
		return func([]string) int { return sh.print(sh.dir + "\n") }
	case "export", "local", "readonly":
		return func(args []string) int { return sh.declare(name, parseDeclarations(args)) }
	case "unset":
		return sh.unset
	case "set":
		return sh.set
	case "shift":
		return sh.shift
	case "umask":
		return sh.setUmask
	case "alias", "getopts", "ulimit", "jobs", "fg", "bg", "times":
		return func([]string) int { return sh.notSimulated("the shell's %s", name) }
	}
	if found := sh.flowBuiltin(name); found != nil || sh.dash {
		return found
	}
	return sh.bashBuiltin(name)
}

func (sh *interpreter) flowBuiltin(name string) builtin {
	switch name {
	case "exit":
		return sh.leaveBy(exiting)
	case "return":
		return sh.leaveBy(returning)
	case "break":
		return sh.leaveLoops(breaking)
	case "continue":
		return sh.leaveLoops(continuing)
	case "eval":
		return sh.eval
	case ".":
		return sh.sourceFile
	case "exec":
		return sh.exec
	case "trap":
		return sh.trap
	case "wait":
		return sh.wait
	case "kill":
		return sh.kill
	case "command":
		return sh.commandBuiltin
	case "type":
		return func(args []string) int { return sh.describe(args, true) }
	}
	return nil
}

func (sh *interpreter) bashBuiltin(name string) builtin {
	switch name {
	case "source":
		return sh.sourceFile
	case "builtin":
		return sh.commandBuiltin
	case "shopt":
		return sh.shopt
	case "pushd", "popd":
		return func(args []string) int { return sh.stackDir(name, args) }
	case "mapfile", "readarray":
		return sh.mapfile
	case "disown":
		return func([]string) int { return 0 } // jobs outlive their shell anyway
	case "dirs", "compgen", "complete", "caller", "enable", "history":
		return func([]string) int { return sh.notSimulated("the shell's %s", name) }
	}
	return nil
}

// count reads a builtin's one optional number.
func (sh *interpreter) count(args []string, otherwise int) int {
	if len(args) == 0 {
		return otherwise
	}
	number, err := strconv.Atoi(args[0])
	if err != nil {
		sh.complain("%s: numeric argument required", args[0])
		return 2
	}
	return number
}

func (sh *interpreter) leaveBy(how leaving) builtin {
	return func(args []string) int {
		sh.status = sh.count(args, sh.status) & 0xff
		sh.leave = how
		return sh.status
	}
}

func (sh *interpreter) leaveLoops(how leaving) builtin {
	return func(args []string) int {
		if sh.looping > 0 {
			sh.loops = min(max(sh.count(args, 1), 1), sh.looping)
			sh.leave = how
		}
		return 0
	}
}

func (sh *interpreter) eval(args []string) int {
	sh.source(strings.Join(args, " "))
	return sh.status
}

func (sh *interpreter) sourceFile(args []string) int {
	if len(args) == 0 {
		return sh.complain("source: filename argument required")
	}
	script, err := sh.process(nil).ReadInput(args[0])
	if err != nil {
		sh.complain("%s: %s", args[0], vfs.Reason(err))
		if sh.dash {
			sh.exit(2)
		}
		return 1
	}
	if params := sh.params; len(args) > 1 {
		sh.params = args[1:]
		defer func() { sh.params = params }()
	}
	sh.source(string(script))
	if sh.leave == returning {
		sh.leave = staying
	}
	return sh.status
}

func (sh *interpreter) exec(args []string) int {
	if len(args) > 0 {
		clear(sh.traps)
		sh.exit(sh.execute(args))
	}
	return 0
}

func (sh *interpreter) trap(args []string) int {
	if len(args) < 2 {
		return sh.notSimulated("listing traps")
	}
	for _, event := range args[1:] {
		event = strings.ToUpper(event)
		switch {
		case event == "0":
			event = "EXIT"
		case event == "ERR" && sh.dash:
			return sh.complain("trap: ERR: bad trap")
		case event == "DEBUG" || event == "RETURN":
			return sh.notSimulated("the %s trap", event)
		}
		sh.traps[event] = args[0]
		if args[0] == "-" {
			delete(sh.traps, event)
		}
	}
	return 0
}

func (sh *interpreter) commandBuiltin(args []string) int {
	switch {
	case len(args) == 0:
		return 0
	case args[0] == "-v" || args[0] == "-V":
		return sh.describe(args[1:], args[0] == "-V")
	}
	return sh.execute(args)
}

func (sh *interpreter) describe(names []string, inWords bool) (status int) {
	for _, name := range names {
		short := name
		long := "a shell builtin"
		switch {
		case name == "-p" || name == "-P":
			inWords = false
			continue
		case sh.functions[name] != nil:
			long = "a function"
		case sh.builtin(name) == nil:
			short = sh.process(nil).locate(name)
			long = short
		}
		switch {
		case short == "" && inWords:
			status = sh.complain("type: %s: not found", name)
		case short == "":
			status = 1
		case inWords:
			sh.print(name + " is " + long + "\n")
		default:
			sh.print(short + "\n")
		}
	}
	return status
}

func (sh *interpreter) cd(args []string) int {
	target := sh.Get("HOME").Str
	if len(args) > 0 {
		target = args[len(args)-1]
	}
	if target == "-" {
		target = sh.Get("OLDPWD").Str
		sh.print(target + "\n")
	}
	files := sh.host.Files.As(sh.user)
	dir := vfs.Abs(sh.dir, target)
	err := files.Access(dir, vfs.Execute)
	if files.Exists(dir) && !files.IsDir(dir) {
		err = vfs.ErrNotDir
	}
	if err != nil {
		sh.complain("cd: %s: %s", target, vfs.Reason(err))
		return sh.faultStatus(1)
	}
	sh.setString("OLDPWD", sh.dir)
	sh.dir = dir
	return 0
}

func (sh *interpreter) stackDir(name string, args []string) int {
	stack := slices.Insert(slices.Clone(sh.dirStack), 0, sh.dir)
	if name == "popd" && len(sh.dirStack) > 0 {
		args = sh.dirStack[:1]
		stack = sh.dirStack[1:]
	}
	if len(args) == 0 {
		return sh.complain("%s: directory stack empty", name)
	}
	if status := sh.cd(args); status != 0 {
		return status
	}
	sh.dirStack = stack
	return sh.print(strings.Join(append([]string{sh.dir}, stack...), " ") + "\n")
}

func (sh *interpreter) unset(args []string) int {
	for _, name := range args {
		switch {
		case sh.vars[name].ReadOnly:
			return sh.complain("unset: %s: cannot unset: readonly variable", name)
		case strings.Contains(name, "["):
			return sh.notSimulated("unset of one element")
		case args[0] == "-f":
			delete(sh.functions, name)
		default:
			delete(sh.vars, name)
		}
	}
	return 0
}

func (sh *interpreter) shift(args []string) int {
	count := sh.count(args, 1)
	if count < 0 || count > len(sh.params) {
		return 1
	}
	sh.params = sh.params[count:]
	return 0
}

func (sh *interpreter) setUmask(args []string) int {
	if len(args) == 0 {
		return sh.print(fmt.Sprintf("%04o\n", uint32(sh.umask|usualUmask)))
	}
	mask, err := strconv.ParseUint(args[0], 8, 9)
	if err != nil {
		return sh.notSimulated("umask %s", args[0])
	}
	sh.umask = fs.FileMode(mask)
	return 0
}
