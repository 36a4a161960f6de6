package git

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// call is one run of a git subcommand.
type call struct {
	*Checkout
	shell.Options
	p *shell.Process
	// paths are the operands after "--".
	paths []string
	// working is the working tree as the command found it.
	working Tree
}

type subcommand struct {
	options string
	run     func(*call) int
}

func subcommands() map[string]subcommand {
	return map[string]subcommand{
		"init":      {"q|quiet b|initial-branch=", (*call).initialise},
		"fetch":     {"q|quiet all tags p|prune depth= unshallow", (*call).fetch},
		"config":    {"global local add", (*call).config},
		"add":       {"A|all u|update f|force", (*call).add},
		"rm":        {"q|quiet r f|force cached", (*call).remove},
		"commit":    {"q|quiet m|message= a|all allow-empty", (*call).commit},
		"status":    {"s|short porcelain", (*call).status},
		"diff":      {"name-only name-status cached|staged quiet exit-code no-color", (*call).diff},
		"log":       {"oneline grep= n|max-count= format|pretty= no-color 1 2 3 4 5", (*call).log},
		"show":      {"no-color", (*call).show},
		"ls-files":  {"", (*call).listFiles},
		"rev-parse": {"short abbrev-ref show-toplevel verify q|quiet", (*call).revParse},
		"branch":    {"d|delete D r|remotes show-current M", (*call).branch},
		"tag":       {"a|annotate m|message= d|delete l|list f|force", (*call).tag},
		"checkout":  {"q|quiet b=", (*call).checkout},
		"switch":    {"q|quiet c|create= d|detach", (*call).switchTo},
		"restore":   {"S|staged s|source=", (*call).restoreFiles},
		"reset":     {"q|quiet hard soft", (*call).reset},
		"merge":     {"q|quiet m|message= no-ff ff-only no-edit", (*call).merge},
		"revert":    {"no-edit m|mainline= n|no-commit", (*call).revert},
		"pull":      {"q|quiet ff-only no-edit no-rebase", (*call).pull},
		"push":      {"q|quiet u|set-upstream tags f|force|force-with-lease d|delete", (*call).push},
	}
}

// Run is the git command.
func (c *Checkout) Run(p *shell.Process) int {
	args := slices.DeleteFunc(slices.Clone(p.Args[1:]), func(arg string) bool { return arg == "--no-pager" })
	if len(args) == 0 || args[0] == "--help" || args[0] == "help" {
		p.Printf("usage: git <command> [<args>]\n\nThe lab's git has: %s\n", strings.Join(sortedKeys(subcommands()), ", "))
		return 0
	}
	sub, known := subcommands()[args[0]]
	if !known {
		return p.NotSimulated("git %s", args[0])
	}
	run := &call{Checkout: c, p: p.Child()}
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args, run.paths = args[:dashes], args[dashes+1:]
	}
	run.p.Args = append([]string{"git " + args[0]}, args[1:]...)
	run.Options, known = run.p.Options(sub.options)
	if !known {
		return 2
	}
	if args[0] != "config" && !within(c.Root, p.Dir) {
		return run.fatal("not a git repository (or any of the parent directories): .git")
	}
	var err error
	run.working, err = c.Working()
	if err != nil {
		return run.fatal("%v", err)
	}
	return sub.run(run)
}

func within(dir, name string) bool {
	// In a pathspec, * also matches a slash.
	return dir == "" || name == dir || strings.HasPrefix(name, dir+"/") || strings.ContainsAny(dir, "*?[") && shell.Matches(dir, name)
}

func (c *call) fatal(format string, args ...any) int {
	c.p.Errorf("fatal: "+format, args...)
	return 128
}

func (c *call) unknownRevision(revision string) int {
	return c.fatal("ambiguous argument '%s': unknown revision or path not in the working tree.", revision)
}

// say reports progress on standard error, as git does, unless asked to be quiet.
func (c *call) say(format string, args ...any) {
	if !c.Has("q") {
		c.p.Errorf(format, args...)
	}
}

func (c *call) operand(index int, fallback string) string {
	if index < len(c.Operands) {
		return c.Operands[index]
	}
	return fallback
}

// fromRoot turns a path as typed into a path from the repository's root.
func (c *call) fromRoot(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(c.p.Abs(name), c.Root), "/")
}

// below keeps the names that lie in any of paths, or all of them if there are no paths.
func (c *call) below(names, paths []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return len(paths) > 0 && !slices.ContainsFunc(paths, func(dir string) bool { return within(c.fromRoot(dir), name) })
	})
}

func (c *call) headTree() Tree { return c.Origin.Tree(c.Head()) }

func (c *call) initialise() int {
	if c.Head() == "" && c.Has("b") {
		c.Current = c.Value("b")
	}
	c.say("Initialized Git repository in %s/.git/", c.Root)
	return 0
}

// fetch has little to do, since a full clone always sees origin as it is.
func (c *call) fetch() int {
	c.Shallow = false
	return 0
}

// config keeps nothing, since commits carry no author.
func (c *call) config() int {
	if key := c.operand(0, ""); len(c.Operands) != 2 || !strings.HasPrefix(key, "user.") && key != "safe.directory" {
		return c.p.NotSimulated("git config, other than setting user.name and user.email")
	}
	return 0
}

func (c *call) add() int {
	paths := slices.Concat(c.Operands, c.paths)
	if len(paths) == 0 && !c.Has("A") && !c.Has("u") {
		c.p.Errorf("Nothing specified, nothing added.")
		return 0
	}
	for _, name := range paths {
		if c.Has("f") {
			if err := c.readInto(c.working, c.fromRoot(name)); err != nil {
				return c.fatal("%v", err)
			}
		}
		switch known := c.below(slices.Concat(c.working.Names(), c.Index.Names()), []string{name}); {
		case len(known) > 0 || c.Disk.IsDir(c.p.Abs(name)):
		case c.Disk.Exists(c.p.Abs(name)):
			c.p.Errorf("The following paths are ignored by one of your .gitignore files:\n%s\nhint: Use -f if you really want to add them.", name)
			return 1
		default:
			return c.fatal("pathspec '%s' did not match any files", name)
		}
	}
	names := Changed(c.Index, c.working)
	if c.Has("u") {
		names = c.Index.Names()
	}
	c.Index = overlay(c.Index, c.working, c.below(names, paths))
	return 0
}

func (c *call) remove() int {
	paths := slices.Concat(c.Operands, c.paths)
	names := c.below(c.Index.Names(), paths)
	if len(paths) == 0 || len(names) == 0 {
		return c.fatal("pathspec '%s' did not match any files", strings.Join(paths, " "))
	}
	if c.Has("cached") {
		c.Index = overlay(c.Index, nil, names)
		return 0
	}
	for _, name := range names {
		if file, exists := c.working[name]; exists && file != c.headTree()[name] && !c.Has("f") {
			return c.fatal("'%s' has local modifications (use --cached to keep the file, or -f to force removal)", name)
		}
	}
	return c.write(nil, names)
}

func (c *call) write(tree Tree, names []string) int {
	if err := c.restore(tree, names); err != nil {
		return c.fatal("%v", err)
	}
	return 0
}

func (c *call) commit() int {
	if !c.Has("m") {
		return c.fatal("the lab has no editor for a commit message; give one with -m")
	}
	if len(c.Operands)+len(c.paths) > 0 {
		return c.p.NotSimulated("git commit with paths")
	}
	if c.Has("a") {
		c.Index = overlay(c.Index, c.working, c.Index.Names())
	}
	if len(Changed(c.headTree(), c.Index)) == 0 && !c.Has("allow-empty") {
		c.status()
		return 1
	}
	return c.record(strings.Join(c.Values("m"), "\n\n"))
}

// record commits the index.
func (c *call) record(message string, otherParents ...string) int {
	changed := len(Changed(c.headTree(), c.Index))
	commit := c.Origin.Commit(c.Index, message, append([]string{c.Head()}, otherParents...)...)
	c.moveHead(commit.SHA)
	if !c.Has("q") {
		c.p.Printf("[%s %s] %s\n %s changed\n", c.headName(), Short(commit.SHA), commit.Subject(), count(changed, "file"))
	}
	return 0
}

func (c *call) headName() string {
	if c.Detached != "" {
		return "HEAD"
	}
	return c.Branch()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
