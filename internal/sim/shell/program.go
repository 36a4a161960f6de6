package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const (
	statusCannotRun = 126
	statusNotFound  = 127
	commandNotFound = "command not found"
)

// Run starts a program as a child of p and returns its status. args[0] is a command's name or the
// path of an executable script: Run("/bin/sh", "-c", text), Run("bash", "-e", file), Run("./x.sh").
func (p *Process) Run(args ...string) int {
	child := p.Child()
	child.Args = args
	return child.launch(func(name, reason string) { p.Errorf("%s: %s", name, reason) })
}

// launch runs p.Args, or tells refuse why it cannot.
func (p *Process) launch(refuse func(name, reason string)) int {
	p.depth++
	if p.depth > maxDepth {
		p.Sim().TooLarge("programs that start each other more than %d deep", maxDepth)
	}
	if !p.Sim().Step() {
		return 1
	}
	name := p.Args[0]
	file, command := p.find(name)
	switch {
	case command != nil:
		p.Args = append([]string{path.Base(name)}, p.Args[1:]...)
		return command(p)
	case file != "":
		return p.launchFile(file, refuse)
	case p.unmodelled(name):
		return p.NotSimulated("the command %q", path.Base(name))
	case strings.Contains(name, "/"):
		refuse(name, vfs.Reason(vfs.ErrNotExist))
	default:
		refuse(name, commandNotFound)
	}
	return statusNotFound
}

// find returns the file that name stands for, and its Command unless it is a script on the disk.
func (p *Process) find(name string) (file string, command Command) {
	file = p.findFile(name)
	if file != "" || !inSystemFolder(name) {
		return file, nil
	}
	command = p.Host.program(path.Base(name))
	if command == nil {
		return "", nil
	}
	return "/usr/bin/" + path.Base(name), command
}

func (p *Process) findFile(name string) string {
	files := p.Files()
	switch {
	case strings.Contains(name, "/") && files.Exists(p.Abs(name)):
		return name
	case strings.Contains(name, "/"), name == "":
		return ""
	}
	for dir := range strings.SplitSeq(p.Env["PATH"], ":") {
		file := p.Abs(path.Join(dir, name))
		if files.Access(file, vfs.Execute) == nil && !files.IsDir(file) {
			return file
		}
	}
	return ""
}

// systemFolders are where a computer's own programs answer. They make up the default PATH.
var systemFolders = []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}

func inSystemFolder(name string) bool {
	return !strings.Contains(name, "/") || slices.Contains(systemFolders, path.Dir(name))
}

func (h *Host) program(name string) Command {
	if row, _ := software.FindProgram(name); row.Group == software.Shell {
		return ownPrograms()[name]
	}
	return h.Lookup(name)
}

// ownPrograms is a function because the programs themselves start programs, which a variable could not allow.
func ownPrograms() Commands {
	return Commands{
		"sh": runShell, "dash": runShell, "bash": runShell,
		"echo": runBuiltin, "printf": runBuiltin, "pwd": runBuiltin,
		"test": runBuiltin, "[": runBuiltin, "true": runBuiltin, "false": runBuiltin,
		"which": which,
		"flock": flock,
	}
}

// runBuiltin is a builtin that is also a program, so that env, sudo and xargs can start it.
func runBuiltin(p *Process) int { return newInterpreter(p, false, p.Args[0]).execute(p.Args) }

// unmodelled reports whether a name that was not found is a real program that the computer may well have.
func (p *Process) unmodelled(name string) bool {
	base := path.Base(name)
	if !inSystemFolder(name) || !software.Expected(base) {
		return false
	}
	return p.Host.Absent == nil || !p.Host.Absent(base)
}

func (p *Process) launchFile(file string, refuse func(name, reason string)) int {
	content, err := p.Files().ReadFile(p.Abs(file))
	if err == nil {
		err = p.Files().Access(p.Abs(file), vfs.Execute)
	}
	if err != nil {
		refuse(file, vfs.Reason(err))
		return statusCannotRun
	}
	interpreter := []string{"/bin/sh"}
	if first, _, _ := strings.Cut(string(content), "\n"); strings.HasPrefix(first, "#!") {
		// The kernel passes the rest of the line as one argument, with any carriage return.
		interpreter = strings.SplitN(strings.Trim(first[2:], " \t"), " ", 2)
	}
	p.Args = slices.Concat(interpreter, []string{file}, p.Args[1:])
	return p.launch(func(name, reason string) {
		refuse(file, strings.ReplaceAll(name, "\r", "^M")+": bad interpreter: "+reason)
	})
}

// locate is the path of a program, or "" if there is none.
func (p *Process) locate(name string) string {
	file, _ := p.find(name)
	if file == "" && p.unmodelled(name) {
		p.NotSimulated("the command %q", name)
	}
	return file
}

func which(p *Process) int {
	status := statusOf(len(p.Args) > 1)
	for _, name := range p.Args[1:] {
		if file := p.locate(name); file != "" {
			p.Printf("%s\n", file)
		} else {
			status = 1
		}
	}
	return status
}
