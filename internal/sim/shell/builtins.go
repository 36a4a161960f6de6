package shell

import (
	"fmt"
	"io/fs"
	"strconv"
)

type builtin func(args []string) int

func (sh *interpreter) builtin(name string) builtin {
	if found := sh.posixBuiltin(name); found != nil {
		return found
	}
	if sh.dash {
		return nil
	}
	return sh.bashBuiltin(name)
}

func (sh *interpreter) posixBuiltin(name string) builtin {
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
	case "alias", "getopts", "ulimit", "jobs", "fg", "bg", "times":
		return func([]string) int { return sh.notSimulated("the shell's %s", name) }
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

func (sh *interpreter) commandBuiltin(args []string) int {
	switch {
	case len(args) == 0:
		return 0
	case args[0] == "-v" || args[0] == "-V":
		return sh.describe(args[1:], args[0] == "-V")
	}
	return sh.execute(args)
}

// describe says what each name would run: in a sentence as type does, or briefly as command -v does.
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
