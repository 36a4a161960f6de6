package git

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Clone is what .git holds on one computer. The zero value is on the default branch, with no commits.
type Clone struct {
	Refs
	Current string
	// Detached is the commit checked out when no branch is.
	Detached string
	Previous string
	Index    Tree
	// Shallow says that only HEAD was fetched, so no revision can reach its parents or another branch.
	Shallow bool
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

// Working reads the working tree: the files that are tracked, and those that are not ignored.
func (c *Checkout) Working() (Tree, error) {
	tree := Tree{}
	rules := ignoreRules("", alwaysIgnored)
	err := c.Disk.Walk(c.Root, func(full string, info vfs.Info) (err error) {
		name := strings.TrimPrefix(full[len(c.Root):], "/")
		skip := name != "" && ignored(rules, name, info.IsDir())
		switch {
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
	full := path.Join(c.Root, name)
	if info, missing := c.Disk.Lstat(full); missing == nil && !info.IsDir() {
		tree[name], err = c.Origin.Read(c.Disk, full, info)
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
		if err := c.removeWithEmptyParents(name); err != nil {
			return err
		}
	}
	return c.Origin.Write(c.Disk, c.Root, overlay(nil, tree, names))
}

func (c *Checkout) removeWithEmptyParents(name string) error {
	for ; name != "."; name = path.Dir(name) {
		full := path.Join(c.Root, name)
		if left, _ := c.Disk.ReadDir(full); len(left) > 0 {
			break
		}
		if err := c.Disk.RemoveAll(full); err != nil {
			return err
		}
	}
	return nil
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
