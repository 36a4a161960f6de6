package vfs

import (
	"io/fs"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// Info describes a file. It is both an fs.FileInfo and an fs.DirEntry.
type Info struct {
	name  string
	size  int64
	mode  fs.FileMode
	Owner string
}

func (n *node) info(name string) Info {
	size := int64(len(n.data))
	if n.origin != nil {
		size = n.origin.size
	}
	return Info{name: name, size: size, mode: n.mode, Owner: n.owner}
}

// Name is the last part of the path.
func (i Info) Name() string { return i.name }

// Size is the length in bytes.
func (i Info) Size() int64 { return i.size }

// Mode is the type and the permission bits.
func (i Info) Mode() fs.FileMode { return i.mode }

// Type is the mode without the permission bits.
func (i Info) Type() fs.FileMode { return i.mode.Type() }

// IsDir reports whether this is a folder.
func (i Info) IsDir() bool { return i.mode.IsDir() }

// ModTime is the same for every file: the disk keeps no times.
func (Info) ModTime() time.Time { return sim.Epoch }

// Sys is always nil.
func (Info) Sys() any { return nil }

// Info returns i, for fs.DirEntry.
func (i Info) Info() (fs.FileInfo, error) { return i, nil }
