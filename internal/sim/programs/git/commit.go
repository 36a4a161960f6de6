package git

import (
	"fmt"
	"slices"
	"strings"
)

func (c *call) add() int {
	paths := c.pathspecs()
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
		known := slices.Concat(c.working.Names(), c.Index.Names())
		matching := c.below(known, []string{name})
		switch {
		case len(matching) > 0 || c.Disk.IsDir(c.p.Abs(name)):
		case c.Disk.Exists(c.p.Abs(name)):
			c.p.Errorf("The following paths are ignored by one of your .gitignore files:\n%s\n"+
				"hint: Use -f if you really want to add them.", name)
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
	paths := c.pathspecs()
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

func (c *call) commit() int {
	if !c.Has("m") {
		return c.fatal("the lab has no editor for a commit message; give one with -m")
	}
	if len(c.pathspecs()) > 0 {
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

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
