package vfs

import (
	"io/fs"
	"slices"
)

// File is a file, link or folder with all below it, as plain data.
type File struct {
	Mode  fs.FileMode
	Owner string
	// Data is a file's content or a link's target. It is shared with the disk, and must not be changed.
	Data     []byte
	Children map[string]File
}

// Snapshot returns the whole disk, whatever the user's rights. It does not read what is mounted.
func (f *FS) Snapshot() File { return f.root.snapshot() }

func (n *node) snapshot() File {
	file := File{Mode: n.mode, Owner: n.owner, Data: slices.Clip(n.data)}
	if len(n.children) > 0 {
		file.Children = make(map[string]File, len(n.children))
	}
	for base, child := range n.children {
		file.Children[base] = child.snapshot()
	}
	return file
}

// Restore returns a disk that holds a snapshot, as root sees it. No limit applies, so nothing is left out.
func Restore(root File) *FS {
	restored := &disk{root: root.node()}
	restored.bytes, restored.files = restored.root.usage()
	return &FS{disk: restored, user: Root}
}

func (f File) node() *node {
	n := &node{mode: f.Mode, owner: f.Owner, data: slices.Clip(f.Data)}
	for base, child := range f.Children {
		n.adopt(base, child.node())
	}
	return n
}
