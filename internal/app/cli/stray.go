package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// takeOthers takes the text files that the answer may or may not use, as far as the limits leave room.
// Those that it names go first, and then the smallest.
func (r *answerReader) takeOthers(entries []vfs.Entry) error {
	if !isAdmissible(r.files) {
		return nil // Grading will say why.
	}
	for name, content := range r.files {
		if path.Base(name) != ".gitignore" {
			r.text += course.Text(content)
		}
	}
	slices.SortStableFunc(entries, func(a, b vfs.Entry) int { return cmp.Compare(a.Size, b.Size) })
	var named, rest []vfs.Entry
	for _, entry := range entries {
		if r.names(entry.Name) {
			named = append(named, entry)
		} else {
			rest = append(rest, entry)
		}
	}
	for _, entry := range slices.Concat(named, rest) {
		if err := r.takeIfRoom(entry); err != nil {
			return err
		}
	}
	for _, name := range r.hidden {
		if r.names(name) || isTerraform(name) {
			r.leaveOut(hidden, name)
		}
	}
	return nil
}

// names reports whether the answer seems to use a file: it has the file's name in a path or in quotes, or its folder's.
func (r *answerReader) names(file string) bool {
	dir := path.Base(path.Dir(file))
	return r.hasPathPart(path.Base(file)) || dir != "." && r.hasPathPart(dir)
}

func (r *answerReader) hasPathPart(part string) bool {
	return strings.Contains(r.text, "/"+part) || strings.Contains(r.text, `"`+part)
}

func (r *answerReader) takeIfRoom(entry vfs.Entry) error {
	if len(r.files) == submission.MaxFiles {
		r.leaveOut(pastLimits, entry.Name)
		return nil
	}
	content, err := r.read(entry)
	switch {
	case errors.Is(err, folder.ErrOutside):
		return unreadable(entry, err)
	case err != nil:
		r.leaveOut(unread, entry.Name)
	case isBinary(content):
		if r.names(entry.Name) { // other archives, images and saved plans are not missed
			r.leaveOut(binary, entry.Name)
		}
	case !isAdmissible(course.Files{entry.Name: ""}):
		r.leaveOut(misnamed, entry.Name)
	default:
		r.files[entry.Name] = content
		if !isAdmissible(r.files) {
			delete(r.files, entry.Name)
			r.leaveOut(pastLimits, entry.Name)
		}
	}
	return nil
}

// isAdmissible reports whether the files' names and sizes are within an answer's limits.
func isAdmissible(files course.Files) bool { return submission.Screen(files) == nil }

func isBinary(content string) bool { return strings.ContainsRune(course.Text(content), 0) }

// omission is why files are not graded, and what to do about it.
type omission struct{ summary, remedy string }

var (
	pastLimits = omission{
		summary: "Left out, to stay within the limits",
		remedy: fmt.Sprintf(
			"An answer is at most %d files, of %d KiB each and %d KiB together. If yours needs these, make them fewer or smaller.",
			submission.MaxFiles, submission.MaxFileBytes>>10, submission.MaxTotalBytes>>10),
	}
	binary = omission{
		summary: "Binary file left out",
		remedy:  "Your files seem to use this, but an answer is text only. Have the configuration build it.",
	}
	hidden = omission{
		summary: "Hidden file left out",
		remedy:  "Your files seem to use this, but hidden files are not graded. Take the dot off its name.",
	}
	misnamed = omission{
		summary: "Left out, because of the name",
		remedy: fmt.Sprintf(
			`A path in an answer has no \ or :, and at most %d bytes. If yours needs this, rename it.`, submission.MaxNameBytes),
	}
	unread = omission{
		summary: "Left out, because it cannot be read",
		remedy:  "If your answer needs this, put a plain file that you can read in its place.",
	}
)

func (r *answerReader) leaveOut(why omission, name string) {
	r.leftOut[why] = append(r.leftOut[why], name)
}

func (r *answerReader) warnings() []verdict.Diagnostic {
	var warnings []verdict.Diagnostic
	for _, why := range []omission{pastLimits, binary, hidden, misnamed, unread} {
		if names := r.leftOut[why]; names != nil {
			detail := someOf(names) + ". " + why.remedy
			warnings = append(warnings, verdict.Diagnostic{Severity: "warning", Summary: why.summary, Detail: detail})
		}
	}
	return warnings
}
