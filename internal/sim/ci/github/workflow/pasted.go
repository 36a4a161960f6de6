package workflow

import (
	"fmt"
	"slices"
	"strings"
)

// pasteError is something that text picks up when it is copied from a page or a chat.
type pasteError struct {
	found  func(line string) bool
	advice string
	// sameLineOnly is for what a string or a comment may rightly hold. It is blamed only for an error on its own line.
	sameLineOnly bool
}

var pasteErrors = []pasteError{
	{found: func(line string) bool { return strings.HasPrefix(line, "```") }, advice: "is a Markdown fence: delete it"},
	{
		found:  func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "\t") },
		advice: "is indented with a tab: YAML takes only spaces",
	},
	{
		found:  func(line string) bool { return strings.ContainsAny(line, "\u00a0\u202f") },
		advice: "has a no-break space: delete it and type a plain space",
	},
	{
		found:        func(line string) bool { return strings.ContainsAny(line, "\u2018\u2019\u201c\u201d") },
		advice:       "has a curly quote: type a straight one in its place",
		sameLineOnly: true,
	},
}

// explainPasteError adds a likely cause to the first error, since a parser's words do not show it.
func explainPasteError(source string, findings []Finding) {
	first := slices.IndexFunc(findings, Finding.isError)
	if first < 0 {
		return
	}
	finding := &findings[first]
	lines := strings.Split(source, "\n")
	for _, kind := range pasteErrors {
		line := finding.Line
		if line > len(lines) || !kind.found(lines[line-1]) {
			line = slices.IndexFunc(lines, kind.found) + 1
			if line == 0 || kind.sameLineOnly {
				continue
			}
		}
		finding.Message = fmt.Sprintf("%s. Line %d %s.", strings.TrimSuffix(finding.Message, "."), line, kind.advice)
		return
	}
}
