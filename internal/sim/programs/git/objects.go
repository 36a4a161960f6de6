// Package git is a small Git: commits, one remote named origin, clones of it, and the git command.
package git

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// DefaultBranch is where a new repository starts.
const DefaultBranch = "main"

// Repository holds every object, and the refs on the server. The zero value is an empty one.
type Repository struct {
	Blobs   map[string][]byte
	Commits map[string]*Commit
	Refs
}

// Refs name commits.
type Refs struct {
	Branches map[string]string
	Tags     map[string]string
}

// Commit never changes once it is made.
type Commit struct {
	SHA     string
	Parents []string
	Message string
	Tree    Tree
	// Order counts commits as they were made, so a parent's is always lower.
	Order int
}

// Subject is the first line of the message.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Tree holds files by path. A stored tree is never changed.
type Tree map[string]File

// File is a regular file or a symbolic link.
type File struct {
	Blob string
	Mode fs.FileMode
}

// Names lists the paths in order.
func (t Tree) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Changed lists the paths that differ between two trees.
func Changed(from, to Tree) []string {
	both := Tree{}
	maps.Copy(both, from)
	maps.Copy(both, to)
	return slices.DeleteFunc(both.Names(), func(name string) bool { return from[name] == to[name] })
}

// Copy returns a repository that changes apart from this one.
func (r *Repository) Copy() Repository {
	return Repository{Blobs: maps.Clone(r.Blobs), Commits: maps.Clone(r.Commits), Refs: r.clone()}
}

func (r Refs) clone() Refs { return Refs{Branches: maps.Clone(r.Branches), Tags: maps.Clone(r.Tags)} }

// SetBranch moves or makes a branch.
func (r *Refs) SetBranch(name, sha string) { put(&r.Branches, name, sha) }

func put[V any](into *map[string]V, key string, value V) {
	if *into == nil {
		*into = map[string]V{}
	}
	(*into)[key] = value
}

func digest(data []byte) string {
	sum := sha1.Sum(data)
	return hex.EncodeToString(sum[:])
}

// Short abbreviates a commit's name.
func Short(sha string) string { return sha[:min(len(sha), 7)] }

// Store keeps content, and returns the file that holds it.
func (r *Repository) Store(data []byte, mode fs.FileMode) File {
	file := File{Blob: digest(data), Mode: mode}
	put(&r.Blobs, file.Blob, data)
	return file
}

// Commit records a tree. Empty parents are left out.
func (r *Repository) Commit(tree Tree, message string, parents ...string) *Commit {
	commit := &Commit{Message: message, Tree: tree, Order: len(r.Commits)}
	commit.Parents = slices.DeleteFunc(slices.Clone(parents), func(sha string) bool { return sha == "" })
	commit.SHA = digest(fmt.Append(nil, commit.Order, commit.Parents, message, tree))
	put(&r.Commits, commit.SHA, commit)
	return commit
}

// Tree is a commit's files. It is empty for "".
func (r *Repository) Tree(sha string) Tree {
	if commit := r.Commits[sha]; commit != nil {
		return commit.Tree
	}
	return Tree{}
}

func (r *Repository) text(file File) string { return string(r.Blobs[file.Blob]) }

// Texts returns a tree's content by path.
func (r *Repository) Texts(tree Tree) map[string]string {
	texts := make(map[string]string, len(tree))
	for name, file := range tree {
		texts[name] = r.text(file)
	}
	return texts
}

// History lists a commit and its ancestors, newest first.
func (r *Repository) History(sha string) []*Commit {
	var found []*Commit
	seen := map[string]bool{}
	for next := []string{sha}; len(next) > 0; next = next[1:] {
		if commit := r.Commits[next[0]]; commit != nil && !seen[commit.SHA] {
			seen[commit.SHA] = true
			found = append(found, commit)
			next = append(next, commit.Parents...)
		}
	}
	slices.SortFunc(found, func(a, b *Commit) int { return b.Order - a.Order })
	return found
}

// MergeBase is the newest ancestor of both commits, or "".
func (r *Repository) MergeBase(a, b string) string {
	ofA := map[*Commit]bool{}
	for _, commit := range r.History(a) {
		ofA[commit] = true
	}
	for _, commit := range r.History(b) {
		if ofA[commit] {
			return commit.SHA
		}
	}
	return ""
}

// Read stores one file or link of a disk.
func (r *Repository) Read(disk *vfs.FS, name string, info vfs.Info) (File, error) {
	if info.Type() == fs.ModeSymlink {
		target, err := disk.Readlink(name)
		return r.Store([]byte(target), fs.ModeSymlink), err
	}
	data, err := disk.ReadFile(name)
	if info.Mode()&0o100 != 0 {
		return r.Store(data, 0o755), err
	}
	return r.Store(data, 0o644), err
}

// Write puts a tree's files below dir, over any that are there.
func (r *Repository) Write(disk *vfs.FS, dir string, tree Tree) error {
	for _, name := range tree.Names() {
		file := tree[name]
		target := path.Join(dir, name)
		err := disk.MkdirAll(path.Dir(target), 0o755)
		if err == nil {
			err = disk.RemoveAll(target)
		}
		switch {
		case err != nil:
		case file.Mode == fs.ModeSymlink:
			err = disk.Symlink(r.text(file), target)
		default:
			err = disk.WriteFile(target, r.Blobs[file.Blob], file.Mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
