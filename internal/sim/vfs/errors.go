package vfs

import (
	"errors"
	"io/fs"
	"strings"
)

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
		return strings.ToUpper(cause.text[:1]) + cause.text[1:]
	}
	if placed, ok := errors.AsType[*fs.PathError](err); ok {
		return placed.Err.Error()
	}
	return err.Error()
}
