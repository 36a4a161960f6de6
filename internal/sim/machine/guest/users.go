package guest

import (
	"cmp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (g *Guest) useradd(p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Flag("m", "create-home"),
		shell.Flag("M", "no-create-home"),
		shell.Flag("r", "system"),
		shell.Valued("s", "shell"),
		shell.Valued("d", "home", "home-dir"),
		shell.Valued("G", "groups"),
		shell.Valued("g", "gid", "ingroup"),
		shell.Valued("u", "uid"),
		shell.Valued("c", "comment", "gecos"),
		shell.Flag("U", "user-group"),
		shell.Flag("group"),
		shell.Flag("disabled-password"),
		shell.Flag("disabled-login"),
		shell.Flag("q", "quiet"),
	)
	if !ok {
		return 2
	}
	if p.User != vfs.Root {
		return deny(p, 1, p.Args[0]+": Permission denied.")
	}
	name, rest := shift(options.Operands)
	groups := strings.FieldsFunc(options.Value("G")+","+options.Value("g"), func(r rune) bool { return r == ',' })
	switch {
	case p.Args[0] == "adduser" && len(rest) == 1:
		return g.joinAll(p, name, rest)
	case name == "" || len(rest) > 0 || strings.ContainsAny(name, ":/ \n"):
		return failWith(p, 2, "give one valid user name")
	case g.HasUser(name):
		return failWith(p, 9, "user '%s' already exists", name)
	}
	if missing, found := g.missingGroup(groups); found {
		return failWith(p, 6, "group '%s' does not exist", missing)
	}
	homeByDefault := (g.Family == Amazon || p.Args[0] == "adduser") && !options.Has("r")
	g.AddUser(Account{
		Name:     name,
		Home:     options.Value("d"),
		Shell:    options.Value("s"),
		Groups:   groups,
		System:   options.Has("r"),
		MakeHome: options.Has("m") || homeByDefault && !options.Has("M"),
	})
	return 0
}

func (s *System) missingGroup(groups []string) (name string, found bool) {
	for _, group := range groups {
		if !s.hasGroup(group) {
			return group, true
		}
	}
	return "", false
}

func (g *Guest) joinAll(p *shell.Process, user string, groups []string) int {
	if !g.HasUser(user) {
		return failWith(p, 6, "user '%s' does not exist", user)
	}
	if missing, found := g.missingGroup(groups); found {
		return failWith(p, 6, "group '%s' does not exist", missing)
	}
	for _, group := range groups {
		g.Join(user, group)
	}
	return 0
}

func (g *Guest) usermod(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("a", "append"), shell.Valued("G", "groups"))
	if !ok {
		return 2
	}
	if p.User != vfs.Root {
		return deny(p, 1, "usermod: Permission denied.")
	}
	user := first(options.Operands)
	return g.joinAll(p, user, strings.Split(options.Value("G"), ","))
}

func (g *Guest) groupadd(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("f", "force"), shell.Flag("r", "system"), shell.Valued("g", "gid"))
	if !ok {
		return 2
	}
	name := first(options.Operands)
	switch {
	case p.User != vfs.Root:
		return deny(p, 10, "groupadd: Permission denied.")
	case name == "":
		return failWith(p, 2, "give a group name")
	case g.hasGroup(name) && !options.Has("f"):
		return failWith(p, 9, "group '%s' already exists", name)
	}
	g.AddGroup(name)
	return 0
}

func (g *Guest) id(p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Flag("u", "user"),
		shell.Flag("g", "group"),
		shell.Flag("G", "groups"),
		shell.Flag("n", "name"),
	)
	if !ok {
		return 2
	}
	user := cmp.Or(first(options.Operands), p.User)
	fields := g.entry("/etc/passwd", user)
	switch {
	case fields == nil:
		return p.Fail("'%s': no such user", user)
	case options.Has("G"):
		p.Printf("%s\n", strings.Join(g.Groups(user), " "))
	case options.Has("n"):
		p.Printf("%s\n", user)
	case options.Has("u") || options.Has("g"):
		p.Printf("%s\n", fields[passwdUID])
	default:
		groups := strings.Join(g.Groups(user), ",")
		p.Printf("uid=%s(%s) gid=%s(%s) groups=%s\n", fields[passwdUID], user, fields[passwdGID], user, groups)
	}
	return 0
}

func (g *Guest) groups(p *shell.Process) int {
	return p.Run(append([]string{"id", "-Gn"}, p.Args[1:]...)...)
}

func (g *Guest) getent(p *shell.Process) int {
	if len(p.Args) != 3 || p.Args[1] != "passwd" && p.Args[1] != "group" {
		return notSimulated(p)
	}
	for line := range strings.Lines(g.Read("/etc/" + p.Args[1])) {
		if strings.HasPrefix(line, p.Args[2]+":") {
			p.Printf("%s", line)
			return 0
		}
	}
	return 2
}
