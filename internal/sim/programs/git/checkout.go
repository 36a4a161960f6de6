package git

import (
	"cmp"
	"slices"
	"strings"
)

func (c *call) checkout() int {
	target := c.operand(0, "")
	switch {
	case c.Has("b"):
		return c.startBranch(c.Value("b"))
	case len(c.paths) > 0 || len(c.Operands) > 1 && c.Resolve(target) != "":
		return c.restoreFrom(target, slices.Concat(c.laterOperands(), c.paths))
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

// enter checks out a branch or, if it may, any other revision.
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
		listed := strings.Join(edited, "\n\t")
		c.p.Errorf("error: Your local changes to the following files would be overwritten:\n\t%s\nCommit them first.\nAborting", listed)
		return 1
	}
	return c.write(tree, names)
}

func (c *call) restoreFiles() int {
	paths := c.pathspecs()
	if c.Has("S") {
		c.Index = overlay(c.Index, c.headTree(), c.below(Changed(c.Index, c.headTree()), paths))
		return 0
	}
	index := c.Index // unlike checkout, restore leaves it alone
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
