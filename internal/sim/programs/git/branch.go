package git

import "strings"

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
		c.listBranches()
	case c.Has("M") && validName(name):
		c.renameBranch(name)
	case c.Has("d") || c.Has("D"):
		return c.deleteBranch(name)
	default:
		return c.create(&c.Branches, "branch", name, c.operand(1, "HEAD"))
	}
	return 0
}

func (c *call) listBranches() {
	for _, name := range sortedKeys(c.Branches) {
		marker := " "
		if name == c.Branch() {
			marker = "*"
		}
		c.p.Printf("%s %s\n", marker, name)
	}
}

func (c *call) renameBranch(name string) {
	head := c.Head()
	delete(c.Branches, c.Branch())
	c.Current = name
	if head != "" {
		c.SetBranch(name, head)
	}
}

func (c *call) deleteBranch(name string) int {
	tip := c.Branches[name]
	if tip == "" || name == c.Branch() {
		return c.fatal("cannot delete branch '%s': it is checked out or does not exist", name)
	}
	merged := c.Origin.MergeBase(tip, c.Head()) == tip
	pushed := c.Origin.Branches[name] == tip
	if c.Has("d") && !merged && !pushed {
		return c.fatal("the branch '%s' is not fully merged; -D deletes it anyway", name)
	}
	c.p.Printf("Deleted branch %s (was %s).\n", name, Short(tip))
	delete(c.Branches, name)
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
