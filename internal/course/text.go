package course

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file as an editor saved it into UTF-8 with no byte order mark, LF line ends
// and a final newline.
func Text(saved string) string {
	// The decoder replaces what it cannot read, so it has no error to report.
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

// Resaved reports whether a file differs from original by no more than an editor does in saving it.
func Resaved(saved, original string) bool {
	everyLine := func(string) bool { return true }
	bare := func(text string) string { return trimEnd(TrimMarkers(Text(text), everyLine)) }
	return bare(saved) == bare(original)
}

// ExactText is Text, with the offset in it of the first character that could not be read, or -1.
func ExactText(saved string) (text string, unreadable int) {
	text = Text(saved)
	// No text holds a NUL. UTF-16 without its mark is full of them, and passes for UTF-8.
	suspects := "\x00"
	if !utf8.ValidString(saved) {
		suspects += string(utf8.RuneError)
	}
	return text, strings.IndexAny(text, suspects)
}

// readText reads a file of tree, which is the course's folder top. A file that is not text gives a Problem.
func readText(tree fs.FS, top, name string) (string, error) {
	if !utf8.ValidString(name) {
		return "", problemf(path.Join(top, strings.ToValidUTF8(name, "?")), 1, "this file's name is not UTF-8: rename it")
	}
	data, err := fs.ReadFile(tree, name)
	if err != nil {
		return "", err
	}
	text, unreadable := ExactText(string(data))
	if unreadable >= 0 {
		line := 1 + strings.Count(text[:unreadable], "\n")
		return "", problemf(path.Join(top, name), line, "this line is not UTF-8 text: save the file as UTF-8")
	}
	return text, nil
}

// TrimMarkers removes the spaces and tabs that end a line, where what is left is a marker. Other lines stay as they are.
func TrimMarkers(text string, isMarker func(line string) bool) string {
	lines := strings.Split(text, "\n")
	for index, line := range lines {
		if bare := trimEnd(line); isMarker(bare) {
			lines[index] = bare
		}
	}
	return strings.Join(lines, "\n")
}

var heredocMarker = regexp.MustCompile(`<<-?[\w-]+$`)

// trimHeredocMarkers lets spaces follow the <<EOT of the course's own HCL files. HCL refuses them, in words that do not say so.
func trimHeredocMarkers(text string) string { return TrimMarkers(text, heredocMarker.MatchString) }

func trimEnd(line string) string { return strings.TrimRight(line, " \t\n") }
