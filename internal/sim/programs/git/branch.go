package git

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func validName(name string) bool {
	return name != "" && name != "HEAD" && !strings.ContainsAny(name, " ~^:?*[\\") && !strings.Contains(name, "..")
}

func (c *call) branch() int {
	name := c.operand(0, "")
	switch {
	case c.Has("show-current"):
		c.p.Printf("%s\n", c.Branch())
	case c.Has("r"):
		for _, name := range sortedKeys(c.Origin.Branches) {
			c.p.Printf("  origin/%s\n", name)
		}
	case name == "":
		for _, name := range sortedKeys(c.Branches) {
			c.p.Printf("%s %s\n", map[bool]string{true: "*", false: " "}[name == c.Branch()], name)
		}
	case c.Has("M") && validName(name):
		head := c.Head()
		delete(c.Branches, c.Branch())
		c.Current = name
		if head != "" {
			c.SetBranch(name, head)
		}
	case c.Has("d") || c.Has("D"):
		if c.Branches[name] == "" || name == c.Branch() {
			return c.fatal("cannot delete branch '%s': it is checked out or does not exist", name)
		}
		if tip := c.Branches[name]; c.Has("d") && c.Origin.MergeBase(tip, c.Head()) != tip && c.Origin.Branches[name] != tip {
			return c.fatal("the branch '%s' is not fully merged; -D deletes it anyway", name)
		}
		c.p.Printf("Deleted branch %s (was %s).\n", name, Short(c.Branches[name]))
		delete(c.Branches, name)
	default:
		return c.create(&c.Branches, "branch", name, c.operand(1, "HEAD"))
	}
	return 0
}

func (c *call) create(refs *map[string]string, kind, name, revision string) int {
	sha := c.Resolve(revision)
	switch {
	case !validName(name):
		return c.fatal("'%s' is not a valid %s name", name, kind)
	case (*refs)[name] != "" && !c.Has("f"):
		return c.fatal("a %s named '%s' already exists", kind, name)
	case sha == "":
		return c.fatal("not a valid object name: '%s'", revision)
	}
	put(refs, name, sha)
	return 0
}

func (c *call) tag() int {
	switch name := c.operand(0, ""); {
	case name == "":
		for _, name := range sortedKeys(c.Tags) {
			c.p.Printf("%s\n", name)
		}
	case c.Has("l"):
		return c.p.NotSimulated("git tag --list with a pattern")
	case c.Has("d"):
		delete(c.Tags, name)
	default:
		return c.create(&c.Tags, "tag", name, c.operand(1, "HEAD"))
	}
	return 0
}

func (c *call) checkout() int {
	target := c.operand(0, "")
	switch {
	case c.Has("b"):
		return c.startBranch(c.Value("b"))
	case len(c.paths) > 0 || len(c.Operands) > 1 && c.Resolve(target) != "":
		return c.restoreFrom(target, slices.Concat(c.Operands[min(1, len(c.Operands)):], c.paths))
	case target != "-" && cmp.Or(c.Resolve(target), c.Origin.Branches[target]) == "":
		return c.restoreFrom("", c.Operands)
	}
	return c.enter(target, true)
}

func (c *call) switchTo() int {
	if c.Has("c") {
		return c.startBranch(c.Value("c"))
	}
	return c.enter(c.operand(0, ""), c.Has("d"))
}

func (c *call) startBranch(name string) int {
	if c.Head() == "" && validName(name) {
		c.Current = name
		return 0
	}
	if status := c.create(&c.Branches, "branch", name, c.operand(0, "HEAD")); status != 0 {
		return status
	}
	return c.enter(name, false)
}

func (c *call) enter(target string, mayDetach bool) int {
	if target == "-" {
		target = c.Previous
	}
	sha := cmp.Or(c.Branches[target], c.Origin.Branches[target])
	detached := ""
	if sha == "" && mayDetach {
		sha = c.Resolve(target)
		detached = sha
	}
	if sha == "" {
		return c.fatal("invalid reference: %s", target)
	}
	if status := c.advance(c.Origin.Tree(sha)); status != 0 {
		return status
	}
	c.Previous = c.Branch()
	c.Detached = detached
	if detached != "" {
		c.say("HEAD is now at %s %s", Short(sha), c.Origin.Commits[sha].Subject())
		return 0
	}
	c.Current = target
	c.SetBranch(target, sha)
	c.say("Switched to branch '%s'", target)
	return 0
}

// advance takes the working tree from HEAD to tree, unless that would lose an edit.
func (c *call) advance(tree Tree) int {
	head := c.headTree()
	names := Changed(head, tree)
	edited := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return c.working[name] == head[name] || c.working[name] == tree[name]
	})
	if len(edited) > 0 {
		c.p.Errorf("error: Your local changes to the following files would be overwritten:\n\t%s\nCommit them first.\nAborting", strings.Join(edited, "\n\t"))
		return 1
	}
	return c.write(tree, names)
}

func (c *call) restoreFiles() int {
	paths := slices.Concat(c.Operands, c.paths)
	if c.Has("S") {
		c.Index = overlay(c.Index, c.headTree(), c.below(Changed(c.Index, c.headTree()), paths))
		return 0
	}
	index := c.Index
	defer func() { c.Index = index }()
	return c.restoreFrom(c.Value("s"), paths)
}

// restoreFrom copies files from a revision, or from the index.
func (c *call) restoreFrom(revision string, paths []string) int {
	tree := c.Index
	if revision != "" {
		tree = c.Origin.Tree(c.Resolve(revision))
	}
	names := c.below(tree.Names(), paths)
	if len(paths) == 0 || len(names) == 0 {
		c.p.Errorf("error: pathspec '%s' did not match any file(s) known to git", strings.Join(paths, " "))
		return 1
	}
	return c.write(tree, names)
}

func (c *call) reset() int {
	sha := c.Resolve(c.operand(0, "HEAD"))
	if len(c.Operands) > 1 || len(c.paths) > 0 {
		return c.p.NotSimulated("git reset with paths (git restore --staged is)")
	}
	if sha == "" {
		return c.unknownRevision(c.operand(0, "HEAD"))
	}
	c.moveHead(sha)
	if c.Has("hard") {
		return c.write(c.headTree(), slices.Concat(c.Index.Names(), c.headTree().Names()))
	}
	if !c.Has("soft") {
		c.Index = c.headTree()
	}
	return 0
}

func (c *call) merge() int { return c.mergeIn(c.operand(0, "")) }

func (c *call) pull() int { return c.mergeIn("origin/" + c.operand(1, c.Branch())) }

func (c *call) mergeIn(revision string) int {
	theirs := c.Resolve(revision)
	switch base := c.Origin.MergeBase(c.Head(), theirs); {
	case theirs == "":
		return c.fatal("%s - not something we can merge", revision)
	case base == theirs:
		c.say("Already up to date.")
		return 0
	case base == c.Head() && !c.Has("no-ff"):
		status := c.advance(c.Origin.Tree(theirs))
		if status == 0 {
			c.say("Updating %s..%s\nFast-forward", Short(base), Short(theirs))
			c.moveHead(theirs)
		}
		return status
	case c.Has("ff-only"):
		return c.fatal("Not possible to fast-forward, aborting.")
	}
	if status := c.adopt(c.Origin.MergeCommits(c.Head(), theirs)); status != 0 {
		return status
	}
	return c.record(cmp.Or(c.Value("m"), "Merge branch '"+revision+"'"), theirs)
}

func (c *call) adopt(merged Tree, conflicts []string) int {
	if len(conflicts) > 0 {
		return c.p.NotSimulated("resolving a merge conflict (in %s)", strings.Join(conflicts, ", "))
	}
	return c.advance(merged)
}

func (c *call) revert() int {
	commit := c.Origin.Commits[c.Resolve(c.operand(0, ""))]
	if commit == nil {
		return c.fatal("bad revision '%s'", c.operand(0, ""))
	}
	if len(commit.Parents) > 1 && !c.Has("m") {
		return c.fatal("commit %s is a merge but no -m option was given.", commit.SHA)
	}
	mainline, _ := strconv.Atoi(cmp.Or(c.Value("m"), "1"))
	if mainline < 1 || mainline > max(len(commit.Parents), 1) {
		return c.fatal("commit %s does not have parent %s", commit.SHA, c.Value("m"))
	}
	if status := c.adopt(c.Origin.Merge(commit.Tree, c.headTree(), c.parentTree(commit, mainline-1))); status != 0 || c.Has("n") {
		return status
	}
	return c.record("Revert \"" + commit.Subject() + "\"\n\nThis reverts commit " + commit.SHA + ".")
}
