// Package submission holds what a learner hands in, and the limits on it. It parses nothing, so a server can use it.
package submission

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// The limits on one answer, draft or playground.
const (
	MaxFiles      = 100
	MaxFileBytes  = 128 << 10
	MaxTotalBytes = 512 << 10
	MaxNameBytes  = 200
)

// Refusal is why files cannot be taken at all.
type Refusal struct {
	// Status is Invalid or TooLarge.
	Status verdict.Status
	verdict.Diagnostic
}

func (r *Refusal) Error() string { return r.Summary + ": " + r.Detail }

// Refusef makes a Refusal about one file, or about none if file is empty.
func Refusef(status verdict.Status, file, summary, format string, args ...any) *Refusal {
	reason := verdict.Diagnostic{Severity: "error", Summary: summary, Detail: fmt.Sprintf(format, args...), File: file}
	if file != "" {
		reason.Line = 1
	}
	return &Refusal{Status: status, Diagnostic: reason}
}

// Screen checks the names and sizes of files, and returns nil if they are fine.
func Screen(files course.Files) *Refusal {
	if len(files) > MaxFiles {
		return Refusef(verdict.TooLarge, "", "Too many files", "There are %d files, and the limit is %d.", len(files), MaxFiles)
	}
	total := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !validName(name) {
			return Refusef(verdict.Invalid, "", "Invalid file name",
				"%.80q cannot name a file. Use a path inside the folder, such as main.tf or modules/web/main.tf, of at most %d bytes.",
				name, MaxNameBytes)
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, isFile := files[dir]; isFile {
				return Refusef(verdict.Invalid, dir, "Invalid file name", "%q is both a file and the folder of %q. Rename one.", dir, name)
			}
		}
		if len(files[name]) > MaxFileBytes {
			return Refusef(verdict.TooLarge, name, "File too large", "%s is over the limit of %d KiB for one file.", name, MaxFileBytes>>10)
		}
		total += len(files[name])
	}
	if total > MaxTotalBytes {
		return Refusef(verdict.TooLarge, "", "Files too large", "Together the files are over the limit of %d KiB.", MaxTotalBytes>>10)
	}
	return nil
}

func validName(name string) bool {
	return fs.ValidPath(name) && name != "." && len(name) <= MaxNameBytes &&
		!strings.ContainsAny(name, `\:`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// IsText reports whether an editor can hold data and give it back unchanged.
func IsText(data string) bool { return utf8.ValidString(data) && !strings.ContainsRune(data, 0) }

// Normalise returns files as clean text, however an editor saved them.
func Normalise(files course.Files) course.Files {
	clean := make(course.Files, len(files))
	for name, saved := range files {
		clean[name] = course.Text(saved)
	}
	return clean
}
