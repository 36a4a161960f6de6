package guest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// become returns a child of p that belongs to user and has their environment.
func (g *Guest) become(p *shell.Process, user string) *shell.Process {
	child := p.Child()
	child.User = user
	child.Env = g.Login(user).Env
	for _, name := range []string{TerminalVariable, unitVariable} {
		if value, ok := p.Env[name]; ok {
			child.Env[name] = value
		}
	}
	return child
}

func (g *Guest) sudo(p *shell.Process) int {
	options, ok := p.Options("+u|user= E|preserve-env H|set-home n|non-interactive i|login s|shell S|stdin")
	if !ok {
		return 2
	}
	user := cmp.Or(options.Value("u"), vfs.Root)
	switch {
	case !g.maySudo(p.User):
		return p.Fail("a password is required")
	case !g.HasUser(user):
		return p.Fail("unknown user %s", user)
	}
	child := g.become(p, user)
	args := options.Operands
	if options.Has("E") {
		child.Env = maps.Clone(p.Env)
		child.Env["USER"] = user
	}
	child.Env["SUDO_USER"] = p.User
	for len(args) > 0 && strings.Contains(args[0], "=") {
		name, value, _ := strings.Cut(args[0], "=")
		child.Env[name] = value
		args = args[1:]
	}
	if options.Has("i") {
		child.Dir = g.Login(user).Dir
	}
	switch {
	case len(args) > 0 && slices.Contains([]string{"cd", "export", "source"}, args[0]):
		return p.Fail("%s: command not found", args[0])
	case len(args) > 0:
		return child.Run(args...)
	case options.Has("i") || options.Has("s"):
		return RunShell(child)
	}
	return p.Fail("a command is required")
}

// RunShell runs a login shell that was given no command, and so reads its input.
func RunShell(p *shell.Process) int {
	if p.Terminal || p.Env[TerminalVariable] != "" {
		return p.NotSimulated("an interactive shell; put the command on the same line")
	}
	return p.Run("bash")
}

func (g *Guest) su(p *shell.Process) int {
	options, ok := p.Options("c|command= l|login s|shell= u|user=")
	if !ok {
		return 2
	}
	operands := slices.DeleteFunc(slices.Clone(options.Operands), func(word string) bool { return word == "-" })
	user, _ := verb(operands)
	user = cmp.Or(options.Value("u"), user, vfs.Root)
	if needsRoot(p, p.Args[0]+": Authentication failure") {
		return 1
	}
	if !g.HasUser(user) {
		return p.Fail("user %s does not exist", user)
	}
	child := g.become(p, user)
	if options.Has("l") || len(operands) < len(options.Operands) {
		child.Dir = g.Login(user).Dir
	}
	switch {
	case options.Has("c"):
		return child.Run("bash", "-c", options.Value("c"))
	case options.Has("u") && len(operands) > 0:
		return child.Run(operands...)
	}
	return RunShell(child)
}

func (g *Guest) useradd(p *shell.Process) int {
	options, ok := p.Options("m|create-home M|no-create-home r|system s|shell= d|home|home-dir= G|groups= g|gid|ingroup= " +
		"u|uid= c|comment|gecos= U|user-group group disabled-password disabled-login q|quiet")
	if !ok {
		return 2
	}
	if needsRoot(p, p.Args[0]+": Permission denied.") {
		return 1
	}
	name, rest := verb(options.Operands)
	groups := strings.FieldsFunc(options.Value("G")+","+options.Value("g"), func(r rune) bool { return r == ',' })
	switch {
	case p.Args[0] == "adduser" && len(rest) == 1:
		return g.joinAll(p, name, rest)
	case name == "" || len(rest) > 0 || strings.ContainsAny(name, ":/ \n"):
		p.Fail("give one valid user name")
		return 2
	case g.HasUser(name):
		p.Fail("user '%s' already exists", name)
		return 9
	case !g.haveGroups(p, groups):
		return 6
	}
	homeByDefault := (g.Family == Amazon || p.Args[0] == "adduser") && !options.Has("r")
	g.AddUser(Account{
		Name: name, Home: options.Value("d"), Shell: options.Value("s"), Groups: groups, System: options.Has("r"),
		MakeHome: options.Has("m") || homeByDefault && !options.Has("M"),
	})
	return 0
}

func (g *Guest) haveGroups(p *shell.Process, groups []string) bool {
	for _, group := range groups {
		if !g.hasGroup(group) {
			p.Fail("group '%s' does not exist", group)
			return false
		}
	}
	return true
}

func (g *Guest) joinAll(p *shell.Process, user string, groups []string) int {
	if !g.HasUser(user) {
		p.Fail("user '%s' does not exist", user)
		return 6
	}
	if !g.haveGroups(p, groups) {
		return 6
	}
	for _, group := range groups {
		g.Join(user, group)
	}
	return 0
}

func (g *Guest) usermod(p *shell.Process) int {
	options, ok := p.Options("a|append G|groups=")
	if !ok {
		return 2
	}
	if needsRoot(p, "usermod: Permission denied.") {
		return 1
	}
	user, _ := verb(options.Operands)
	return g.joinAll(p, user, strings.Split(options.Value("G"), ","))
}

func (g *Guest) groupadd(p *shell.Process) int {
	options, ok := p.Options("f|force r|system g|gid=")
	if !ok {
		return 2
	}
	name, _ := verb(options.Operands)
	switch {
	case needsRoot(p, "groupadd: Permission denied."):
		return 10
	case name == "":
		p.Fail("give a group name")
		return 2
	case g.hasGroup(name) && !options.Has("f"):
		p.Fail("group '%s' already exists", name)
		return 9
	}
	g.AddGroup(name)
	return 0
}

func (g *Guest) id(p *shell.Process) int {
	options, ok := p.Options("u|user g|group G|groups n|name")
	if !ok {
		return 2
	}
	user, _ := verb(options.Operands)
	user = cmp.Or(user, p.User)
	fields := g.entry("/etc/passwd", user)
	switch {
	case fields == nil:
		return p.Fail("'%s': no such user", user)
	case options.Has("G"):
		p.Printf("%s\n", strings.Join(g.Groups(user), " "))
	case options.Has("n"):
		p.Printf("%s\n", user)
	case options.Has("u") || options.Has("g"):
		p.Printf("%s\n", fields[2])
	default:
		p.Printf("uid=%s(%s) gid=%s(%s) groups=%s\n", fields[2], user, fields[3], user, strings.Join(g.Groups(user), ","))
	}
	return 0
}

func (g *Guest) groups(p *shell.Process) int {
	return p.Run(append([]string{"id", "-Gn"}, p.Args[1:]...)...)
}

func (g *Guest) getent(p *shell.Process) int {
	if len(p.Args) != 3 || p.Args[1] != "passwd" && p.Args[1] != "group" {
		return p.NotSimulated("the command %q", strings.Join(p.Args, " "))
	}
	for line := range strings.Lines(g.Read("/etc/" + p.Args[1])) {
		if strings.HasPrefix(line, p.Args[2]+":") {
			p.Printf("%s", line)
			return 0
		}
	}
	return 2
}
