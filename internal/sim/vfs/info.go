package vfs

import (
	"errors"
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

// errno reads the same on every host, unlike syscall.Errno.
type errno struct {
	text string
	kind error
}

func (e *errno) Error() string { return e.text }
func (e *errno) Unwrap() error { return e.kind }

// The causes of a failure, for errors.Is. Those of io/fs match too.
var (
	ErrNotExist     error = &errno{"no such file or directory", fs.ErrNotExist}
	ErrExist        error = &errno{"file exists", fs.ErrExist}
	ErrPermission   error = &errno{"permission denied", fs.ErrPermission}
	ErrInvalid      error = &errno{"invalid argument", fs.ErrInvalid}
	ErrIsDir        error = &errno{text: "is a directory"}
	ErrNotDir       error = &errno{text: "not a directory"}
	ErrFull         error = &errno{text: "no space left on device"}
	errNotPermitted error = &errno{"operation not permitted", fs.ErrPermission}
	errLinkLoop     error = &errno{text: "too many levels of symbolic links"}
	errTooLong      error = &errno{text: "file name too long"}
)

func failure(op, name string, cause error) error {
	if cause == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: cause}
}

// Reason words an error's cause as a Unix tool prints it: "No such file or directory".
func Reason(err error) string {
	if cause, ok := errors.AsType[*errno](err); ok {
		return string(cause.text[0]-'a'+'A') + cause.text[1:]
	}
	if placed, ok := errors.AsType[*fs.PathError](err); ok {
		return placed.Err.Error()
	}
	return err.Error()
}

func unlessSkipped(err error) error {
	if errors.Is(err, fs.SkipDir) {
		return nil
	}
	return err
}
