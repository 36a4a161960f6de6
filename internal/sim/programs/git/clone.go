package git

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Clone is what .git holds on one computer. The zero value is on the default branch, with no commits.
type Clone struct {
	Refs
	Current string `json:"current,omitempty"`
	// Detached is the commit checked out when no branch is.
	Detached string `json:"detached,omitempty"`
	Previous string `json:"previous,omitempty"`
	Index    Tree   `json:"index,omitempty"`
	// Shallow says that only HEAD was fetched, so no revision can reach its parents or another branch.
	Shallow bool `json:"-"`
}

// Copy returns a clone that changes apart from this one.
func (c *Clone) Copy() Clone {
	twin := *c
	twin.Refs = c.clone()
	return twin
}

// Branch is the branch checked out, or "".
func (c *Clone) Branch() string {
	if c.Detached != "" {
		return ""
	}
	return cmp.Or(c.Current, DefaultBranch)
}

// Head is the commit checked out, or "" before the first.
func (c *Clone) Head() string { return cmp.Or(c.Detached, c.Branches[c.Branch()]) }

func (c *Clone) moveHead(sha string) {
	if c.Detached != "" {
		c.Detached = sha
	} else {
		c.SetBranch(c.Branch(), sha)
	}
}

// Checkout is a clone and its working tree.
type Checkout struct {
	*Clone
	Origin *Repository
	Disk   *vfs.FS
	Root   string
	// Refuse says why origin would not take an update, or "".
	Refuse func(Update) string
	// Pushed is told of each update that origin took.
	Pushed func(Update)
}

// Update is a change to a ref on origin. After is empty for a deletion.
type Update struct {
	Branch, Tag   string
	Before, After string
}

// alwaysIgnored stands for a global ignore file, so that state never reaches a runner by accident,
// and the task that `tfdojo start` writes is no change to the repository.
const alwaysIgnored = ".git\n.tfdojo/\n/TASK.md\n.terraform/\n*.tfstate\n*.tfstate.*\nterraform.tfstate.d/\n"

type ignoreRule struct {
	glob                 string
	negated, foldersOnly bool
}

func ignoreRules(dir, text string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		rule.glob = path.Join(".", dir, line)
		rules = append(rules, rule)
	}
	return rules
}

func ignored(rules []ignoreRule, name string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		if (isDir || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, name) {
			return !rule.negated
		}
	}
	return false
}

// Working reads the working tree: the files that are tracked, and those that are not ignored.
func (c *Checkout) Working() (Tree, error) {
	tree := Tree{}
	rules := ignoreRules("", alwaysIgnored)
	err := c.Disk.Walk(c.Root, func(full string, info vfs.Info) (err error) {
		name := strings.TrimPrefix(full[len(c.Root):], "/")
		switch skip := name != "" && ignored(rules, name, info.IsDir()); {
		case skip && info.IsDir():
			return fs.SkipDir
		case info.IsDir():
			text, _ := c.Disk.ReadFile(path.Join(full, ".gitignore"))
			rules = append(rules, ignoreRules(name, string(text))...)
		case !skip:
			tree[name], err = c.Origin.Read(c.Disk, full, info)
		}
		return err
	})
	for _, name := range c.Index.Names() {
		if _, seen := tree[name]; !seen && err == nil {
			err = c.readInto(tree, name)
		}
	}
	return tree, err
}

// readInto adds a file to tree, if it exists.
func (c *Checkout) readInto(tree Tree, name string) (err error) {
	if info, missing := c.Disk.Lstat(path.Join(c.Root, name)); missing == nil && !info.IsDir() {
		tree[name], err = c.Origin.Read(c.Disk, path.Join(c.Root, name), info)
	}
	return err
}

// restore makes the named files as they are in tree, on the disk and in the index.
func (c *Checkout) restore(tree Tree, names []string) error {
	c.Index = overlay(c.Index, tree, names)
	for _, name := range names {
		if _, kept := tree[name]; kept {
			continue
		}
		for gone := name; gone != "."; gone = path.Dir(gone) {
			if left, _ := c.Disk.ReadDir(path.Join(c.Root, gone)); len(left) > 0 {
				break
			}
			if err := c.Disk.RemoveAll(path.Join(c.Root, gone)); err != nil {
				return err
			}
		}
	}
	return c.Origin.Write(c.Disk, c.Root, overlay(nil, tree, names))
}

// overlay returns base with the named files as they are in top.
func overlay(base, top Tree, names []string) Tree {
	tree := Tree{}
	maps.Copy(tree, base)
	for _, name := range names {
		if file, ok := top[name]; ok {
			tree[name] = file
		} else {
			delete(tree, name)
		}
	}
	return tree
}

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
	for _, step := range regexp.MustCompile(`[~^]\d*`).FindAllString(steps, -1) {
		count, _ := strconv.Atoi(cmp.Or(step[1:], "1"))
		parent := 0
		if step[0] == '^' && count > 0 {
			parent = count - 1
			count = 1
		}
		for ; count > 0 && sha != ""; count-- {
			parents := c.Origin.Commits[sha].Parents
			sha = ""
			if parent < len(parents) {
				sha = parents[parent]
			}
		}
	}
	return sha
}

// Find returns the one commit whose name starts with prefix, or "".
func (r *Repository) Find(prefix string) string {
	found := slices.DeleteFunc(slices.Collect(maps.Keys(r.Commits)), func(sha string) bool { return !strings.HasPrefix(sha, prefix) })
	if len(prefix) < 4 || len(found) != 1 {
		return ""
	}
	return found[0]
}
