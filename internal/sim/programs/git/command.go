package git

import (
	"maps"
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
	run     func(*call) int
	options []shell.Option
}

func newSubcommand(run func(*call) int, options ...shell.Option) subcommand {
	return subcommand{run: run, options: options}
}

var (
	quietOption   = shell.Flag("q", "quiet")
	forceOption   = shell.Flag("f", "force")
	deleteOption  = shell.Flag("d", "delete")
	messageOption = shell.Valued("m", "message")
)

var subcommands = map[string]subcommand{
	"add": newSubcommand((*call).add, shell.Flag("A", "all"), shell.Flag("u", "update"), forceOption),
	"branch": newSubcommand((*call).branch,
		deleteOption, shell.Flag("D"), shell.Flag("r", "remotes"), shell.Flag("show-current"), shell.Flag("M")),
	"checkout": newSubcommand((*call).checkout, quietOption, shell.Valued("b")),
	"commit":   newSubcommand((*call).commit, quietOption, messageOption, shell.Flag("a", "all"), shell.Flag("allow-empty")),
	"config":   newSubcommand((*call).config, shell.Flag("global"), shell.Flag("local"), shell.Flag("add")),
	"diff":     newSubcommand((*call).diff, diffOptions...),
	"fetch": newSubcommand((*call).fetch,
		quietOption, shell.Flag("all"), shell.Flag("tags"), shell.Flag("p", "prune"), shell.Valued("depth"), shell.Flag("unshallow")),
	"init":     newSubcommand((*call).initialise, quietOption, shell.Valued("b", "initial-branch")),
	"log":      newSubcommand((*call).log, logOptions...),
	"ls-files": newSubcommand((*call).listFiles),
	"merge": newSubcommand((*call).merge,
		quietOption, messageOption, shell.Flag("no-ff"), shell.Flag("ff-only"), shell.Flag("no-edit")),
	"pull": newSubcommand((*call).pull, quietOption, shell.Flag("ff-only"), shell.Flag("no-edit"), shell.Flag("no-rebase")),
	"push": newSubcommand((*call).push,
		quietOption, deleteOption, shell.Flag("u", "set-upstream"), shell.Flag("tags"), shell.Flag("f", "force", "force-with-lease")),
	"reset":   newSubcommand((*call).reset, quietOption, shell.Flag("hard"), shell.Flag("soft")),
	"restore": newSubcommand((*call).restoreFiles, shell.Flag("S", "staged"), shell.Valued("s", "source")),
	"rev-parse": newSubcommand((*call).revParse,
		quietOption, shell.Flag("short"), shell.Flag("abbrev-ref"), shell.Flag("show-toplevel"), shell.Flag("verify")),
	"revert": newSubcommand((*call).revert, shell.Flag("no-edit"), shell.Valued("m", "mainline"), shell.Flag("n", "no-commit")),
	"rm":     newSubcommand((*call).remove, quietOption, forceOption, shell.Flag("r"), shell.Flag("cached")),
	"show":   newSubcommand((*call).show, shell.Flag("no-color")),
	"status": newSubcommand((*call).status, shell.Flag("s", "short"), shell.Flag("porcelain")),
	"switch": newSubcommand((*call).switchTo, quietOption, shell.Valued("c", "create"), shell.Flag("d", "detach")),
	"tag": newSubcommand((*call).tag,
		messageOption, deleteOption, forceOption, shell.Flag("a", "annotate"), shell.Flag("l", "list")),
}

// Run is the git command.
func (c *Checkout) Run(p *shell.Process) int {
	args := slices.DeleteFunc(slices.Clone(p.Args[1:]), func(arg string) bool { return arg == "--no-pager" })
	if len(args) == 0 || args[0] == "--help" || args[0] == "help" {
		p.Printf("usage: git <command> [<args>]\n\nThe lab's git has: %s\n", strings.Join(sortedKeys(subcommands), ", "))
		return 0
	}
	name := args[0]
	args = args[1:]
	sub, known := subcommands[name]
	if !known {
		return p.NotSimulated("git %s", name)
	}
	run := &call{Checkout: c, p: p.Child()}
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		run.paths = args[dashes+1:]
		args = args[:dashes]
	}
	run.p.Args = append([]string{"git " + name}, args...)
	options, ok := run.p.ParseOptions(sub.options...)
	if !ok {
		return 2
	}
	run.Options = options
	if name != "config" && !within(c.Root, p.Dir) {
		return run.fatal("not a git repository (or any of the parent directories): .git")
	}
	working, err := c.Working()
	if err != nil {
		return run.fatal("%v", err)
	}
	run.working = working
	return sub.run(run)
}

// within reports whether name is dir, lies below it, or fits it as a pathspec, in which * also matches a slash.
func within(dir, name string) bool {
	if dir == "" || name == dir || strings.HasPrefix(name, dir+"/") {
		return true
	}
	return strings.ContainsAny(dir, "*?[") && shell.Matches(dir, name)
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

// laterOperands are all but the first.
func (c *call) laterOperands() []string { return c.Operands[min(1, len(c.Operands)):] }

// pathspecs are the operands on both sides of "--", for a subcommand that takes only paths.
func (c *call) pathspecs() []string { return slices.Concat(c.Operands, c.paths) }

// fromRoot turns a path as typed into a path from the repository's root.
func (c *call) fromRoot(name string) string {
	rest := strings.TrimPrefix(c.p.Abs(name), c.Root)
	return strings.TrimPrefix(rest, "/")
}

// below keeps the names that lie in any of paths, or all of them if there are no paths.
func (c *call) below(names, paths []string) []string {
	if len(paths) == 0 {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(paths, func(dir string) bool { return within(c.fromRoot(dir), name) })
	})
}

func (c *call) headTree() Tree { return c.Origin.Tree(c.Head()) }

func (c *call) headName() string {
	if c.Detached != "" {
		return "HEAD"
	}
	return c.Branch()
}

func (c *call) parentTree(commit *Commit, index int) Tree {
	if index < 0 || index >= len(commit.Parents) {
		return nil
	}
	return c.Origin.Tree(commit.Parents[index])
}

func (c *call) write(tree Tree, names []string) int {
	if err := c.restore(tree, names); err != nil {
		return c.fatal("%v", err)
	}
	return 0
}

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
	key := c.operand(0, "")
	harmless := strings.HasPrefix(key, "user.") || key == "safe.directory"
	if len(c.Operands) != 2 || !harmless {
		return c.p.NotSimulated("git config, other than setting user.name and user.email")
	}
	return 0
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
