package course

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// piecesDir, beside the exercises, holds the text that their read-only files share. It is not a valid id, so no exercise has this name.
const piecesDir = "_shared"

var includePattern = regexp.MustCompile(`^([ \t]*)\(include[ \t]+([^\s()]+)\)\s*$`)

// include is a line "(include NAME)", which stands for the text of that piece.
type include struct {
	piece string
	// indent is what precedes the marker, and so each line of the piece.
	indent string
}

func parseInclude(line string) (include, bool) {
	if !strings.Contains(line, "(include") {
		return include{}, false
	}
	match := includePattern.FindStringSubmatch(line)
	if match == nil {
		return include{}, false
	}
	return include{indent: match[1], piece: match[2]}, true
}

func piecePath(name string) string { return path.Join("exercises", piecesDir, name) }

// expander puts the text of one course's pieces in place of the lines that include them.
type expander struct {
	exercises fs.FS
	problems  []Problem
}

// includePieces makes an exercise's read-only files whole, and reports an include in any other file.
func (e *Exercise) includePieces(source Source, files Files) []Problem {
	x := &expander{exercises: source.Exercises}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		starterName, inStarter := strings.CutPrefix(name, "start/")
		switch {
		case inStarter && e.Locks(starterName):
			files[name] = x.expand(e.Path(name), files[name], nil)
		case inStarter:
			x.refuse(e.Path(name), files[name], "add this file to read_only, or write the text out")
		case !Stray(name):
			x.refuse(e.Path(name), files[name], "write the text out")
		}
	}
	return x.problems
}

func (x *expander) refuse(file, text, remedy string) {
	for index, line := range strings.Split(text, "\n") {
		if _, found := parseInclude(line); found {
			x.problems = append(x.problems, problemf(file, index+1, "only a read-only file in start/ can include a piece: %s", remedy))
		}
	}
}

// expand returns the whole text of a file. within names the pieces that led to it, the outermost first.
func (x *expander) expand(file, text string, within []string) string {
	var whole strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		number++
		marker, found := parseInclude(line)
		if !found {
			whole.WriteString(line)
			continue
		}
		piece, err := x.read(marker.piece, within)
		if err != nil {
			x.problems = append(x.problems, asProblem(err, file, number))
			continue
		}
		piece = x.expand(piecePath(marker.piece), piece, append(slices.Clone(within), marker.piece))
		whole.WriteString(indented(piece, marker.indent))
	}
	return whole.String()
}

func (x *expander) read(piece string, within []string) (string, error) {
	if start := slices.Index(within, piece); start >= 0 {
		cycle := append(slices.Clone(within[start:]), piece)
		return "", fmt.Errorf("pieces include each other in a cycle (%s): remove one of those lines", strings.Join(cycle, " -> "))
	}
	if !fs.ValidPath(piece) {
		return "", fmt.Errorf("%s cannot name a piece: give its path from exercises/%s/, with no . or .. in it", piece, piecesDir)
	}
	text, err := readText(x.exercises, "exercises", path.Join(piecesDir, piece))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no piece %s: correct the name, or write %s in this course", piece, piecePath(piece))
	}
	return text, err
}

// indented leaves empty lines empty.
func indented(text, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return out.String()
}

// UnusedPieces reports each shared piece that no exercise of its course includes, directly or through another piece.
// It reads the folders, so an exercise counts even if it is unlisted or could not be loaded.
func (c *Course) UnusedPieces() []Problem {
	var problems []Problem
	for _, source := range c.sources {
		for _, name := range unusedPieces(source.Exercises) {
			problems = append(problems, problemf(piecePath(name), 1,
				"no exercise includes this piece: write (include %s) in a read-only file, or delete it", name))
		}
	}
	return problems
}

// unusedPieces passes over what it cannot read: a course may have no pieces or exercises, and loading reports the rest.
func unusedPieces(exercises fs.FS) []string {
	unused, _, _ := readTree(exercises, "exercises", piecesDir)
	folders, _ := fs.ReadDir(exercises, ".")
	for _, folder := range folders {
		if folder.Name() == piecesDir {
			continue
		}
		files, _, _ := readTree(exercises, "exercises", folder.Name())
		for _, text := range files {
			removeIncluded(unused, text)
		}
	}
	return Names(unused)
}

// removeIncluded removes from pieces those that text includes, and those that they do.
func removeIncluded(pieces Files, text string) {
	for line := range strings.Lines(text) {
		marker, found := parseInclude(line)
		if !found {
			continue
		}
		inner := pieces[marker.piece]
		delete(pieces, marker.piece)
		removeIncluded(pieces, inner)
	}
}
