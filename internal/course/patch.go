package course

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Patch applies a diff that has no line numbers. Hunks are parted by a line that starts with @@.
// The old lines of each must occur once in text; a hunk with none is added at the end.
func Patch(text, diff string) (string, error) {
	var before, after strings.Builder
	for line := range strings.Lines(diff + "@@\n") {
		switch line[0] {
		case '+':
			after.WriteString(line[1:])
		case '-':
			before.WriteString(line[1:])
		case ' ', '\n':
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
		case '@':
			var err error
			text, err = replaceLines(text, before.String(), after.String())
			if err != nil {
				return "", err
			}
			before.Reset()
			after.Reset()
		default:
			return "", errors.New("each line of a diff starts with a space, +, - or @@")
		}
	}
	return text, nil
}

func replaceLines(text, before, after string) (string, error) {
	if before == "" {
		return text + after, nil
	}
	lines := slices.Collect(strings.Lines(text))
	old := slices.Collect(strings.Lines(before))
	var found []int
	for start := range len(lines) - len(old) + 1 {
		if slices.EqualFunc(lines[start:start+len(old)], old, lookAlike) {
			found = append(found, start)
		}
	}
	if len(found) != 1 {
		return "", fmt.Errorf("the diff's old lines, from %q on, must occur once in the file, and occur %d times",
			trimEnd(old[0]), len(found))
	}
	return strings.Join(slices.Replace(lines, found[0], found[0]+len(old), after), ""), nil
}

// lookAlike reports whether two lines differ only in the spaces that end them, which an author cannot see.
func lookAlike(a, b string) bool { return trimEnd(a) == trimEnd(b) }
