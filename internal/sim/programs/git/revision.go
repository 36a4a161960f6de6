package git

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var ancestryStep = regexp.MustCompile(`[~^]\d*`)

// Resolve finds the commit that a revision names, or "".
func (c *Checkout) Resolve(revision string) string {
	name := revision
	steps := ""
	if at := strings.IndexAny(revision, "~^"); at >= 0 {
		name = revision[:at]
		steps = revision[at:]
	}
	remote, isRemote := strings.CutPrefix(name, "origin/")
	sha := cmp.Or(c.Tags[name], c.Branches[name], c.Origin.Tags[name])
	switch {
	case c.Shallow && (steps != "" || isRemote && remote != c.Branch()):
		return ""
	case name == "HEAD" || name == "@":
		sha = c.Head()
	case isRemote:
		sha = c.Origin.Branches[remote]
	case sha == "":
		sha = c.Origin.Find(name)
	}
	for _, step := range ancestryStep.FindAllString(steps, -1) {
		sha = c.Origin.ancestor(sha, step)
	}
	return sha
}

// ancestor takes one step back: ^2 is the second parent, and ~2 the first parent's first parent.
func (r *Repository) ancestor(sha, step string) string {
	number, _ := strconv.Atoi(cmp.Or(step[1:], "1"))
	if step[0] == '^' && number > 0 {
		return r.parent(sha, number-1)
	}
	for ; number > 0 && sha != ""; number-- {
		sha = r.parent(sha, 0)
	}
	return sha
}

// parent is "" if the commit has no parent with that index.
func (r *Repository) parent(sha string, index int) string {
	commit := r.Commits[sha]
	if commit == nil || index >= len(commit.Parents) {
		return ""
	}
	return commit.Parents[index]
}

// Find returns the one commit whose name starts with prefix, or "".
func (r *Repository) Find(prefix string) string {
	const shortestPrefix = 4
	var found []string
	for sha := range r.Commits {
		if strings.HasPrefix(sha, prefix) {
			found = append(found, sha)
		}
	}
	if len(prefix) < shortestPrefix || len(found) != 1 {
		return ""
	}
	return found[0]
}

func (c *call) revParse() int {
	if c.Has("show-toplevel") {
		c.p.Printf("%s\n", c.Root)
	}
	for _, revision := range c.Operands {
		name := c.Resolve(revision)
		switch {
		case name == "":
			return c.unknownRevision(revision)
		case c.Has("abbrev-ref"):
			name = strings.Replace(revision, "HEAD", c.headName(), 1)
		case c.Has("short"):
			name = Short(name)
		}
		c.p.Printf("%s\n", name)
	}
	return 0
}
