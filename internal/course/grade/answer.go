package grade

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
	Status Status
	Diagnostic
}

func (r *Refusal) Error() string { return r.Summary + ": " + r.Detail }

func refusal(status Status, file, summary, format string, args ...any) *Refusal {
	reason := Diagnostic{Severity: "error", Summary: summary, Detail: fmt.Sprintf(format, args...), File: file}
	if file != "" {
		reason.Line = 1
	}
	return &Refusal{Status: status, Diagnostic: reason}
}

// Screen checks the names and sizes of files, and returns nil if they are fine.
// It parses nothing, so a server can call it.
func Screen(files course.Files) *Refusal {
	if len(files) > MaxFiles {
		return refusal(TooLarge, "", "Too many files", "There are %d files, and the limit is %d.", len(files), MaxFiles)
	}
	total := 0
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !validName(name) {
			return refusal(Invalid, "", "Invalid file name",
				"%.80q cannot name a file. Use a path inside the folder, such as main.tf or modules/web/main.tf, of at most %d bytes.",
				name, MaxNameBytes)
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, isFile := files[dir]; isFile {
				return refusal(Invalid, dir, "Invalid file name", "%q is both a file and the folder of %q. Rename one.", dir, name)
			}
		}
		if len(files[name]) > MaxFileBytes {
			return refusal(TooLarge, name, "File too large", "%s is over the limit of %d KiB for one file.", name, MaxFileBytes>>10)
		}
		total += len(files[name])
	}
	if total > MaxTotalBytes {
		return refusal(TooLarge, "", "Files too large", "Together the files are over the limit of %d KiB.", MaxTotalBytes>>10)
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
