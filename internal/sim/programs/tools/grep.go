package tools

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func grepTools() shell.Commands {
	command := tool(grep,
		shell.Flag("E", "P", "extended-regexp"),
		shell.Flag("F", "fixed-strings"),
		shell.Flag("i", "ignore-case"),
		shell.Flag("v", "invert-match"),
		shell.Flag("c", "count"),
		shell.Flag("q", "quiet", "silent"),
		shell.Flag("o", "only-matching"),
		shell.Flag("n", "line-number"),
		shell.Flag("l", "files-with-matches"),
		shell.Flag("r", "R", "recursive"),
		shell.Flag("w", "word-regexp"),
		shell.Flag("x", "line-regexp"),
		shell.Flag("h", "no-filename"),
		shell.Flag("H"),
		shell.Flag("s", "no-messages"),
		shell.Flag("a"),
		shell.Flag("color"),
		shell.Valued("e", "regexp"),
		shell.Valued("m", "max-count"),
		shell.Valued("A", "after-context"),
		shell.Valued("B", "before-context"),
	)
	return shell.Commands{"egrep": command, "grep": command}
}

func grep(c *call) {
	patterns, names, ok := c.expressionsAndFiles()
	if !ok {
		return
	}
	matcher := c.grepPattern(patterns)
	if matcher == nil {
		return
	}
	labelled := !c.Has("h") && (len(names) > 1 || c.Has("r") || c.Has("H"))
	if c.Has("r") {
		names = c.filesBelow(names)
	}
	found := false
	c.each(names, func(name, content string) {
		label := ""
		if labelled {
			label = name + ":"
		}
		matched := c.grepFile(matcher, name, label, lines(content))
		found = found || matched
	})
	switch {
	case c.status != 0 && (!found || !c.Has("q")):
		c.status = 2
	case found:
		c.status = 0
	default:
		c.status = 1
	}
}

func (c *call) grepPattern(patterns []string) *regexp.Regexp {
	alternatives := make([]string, len(patterns))
	for i, expr := range patterns {
		alternatives[i] = regexp.QuoteMeta(expr)
		if !c.Has("F") {
			alternatives[i] = goSyntax(expr, c.Has("E") || c.Args[0] == "egrep")
		}
	}
	expr := "(?:" + strings.Join(alternatives, "|") + ")"
	if c.Has("w") {
		expr = `\b` + expr + `\b`
	}
	if c.Has("x") {
		expr = "^" + expr + "$"
	}
	if c.Has("i") {
		expr = "(?i)" + expr
	}
	return c.compile(expr)
}

func (c *call) filesBelow(roots []string) (names []string) {
	if len(roots) == 0 {
		roots = []string{"."}
	}
	regular := func(file foundFile) bool { return file.info.Mode().IsRegular() }
	for _, root := range roots {
		names = append(names, newFinder(c, regular).search(root)...)
	}
	if len(names) == 0 {
		return []string{"/dev/null"} // no names would mean standard input
	}
	return names
}

func (c *call) grepFile(matcher *regexp.Regexp, name, label string, all []string) bool {
	shown, count := c.selectLines(matcher, all)
	switch {
	case c.Has("q"), c.Has("l") && count == 0:
	case c.Has("l"):
		c.Printf("%s\n", name)
	case c.Has("c"):
		c.Printf("%s%d\n", label, count)
	default:
		for i, line := range all {
			if shown[i] {
				c.printMatch(matcher, label, i+1, line)
			}
		}
	}
	return count > 0
}

// selectLines marks the matching lines and their context, and counts the matching ones.
func (c *call) selectLines(matcher *regexp.Regexp, all []string) (shown []bool, count int) {
	shown = make([]bool, len(all))
	for i, line := range all {
		if c.Has("m") && count >= c.number("m") {
			break
		}
		if matcher.MatchString(line) == c.Has("v") {
			continue
		}
		count++
		first := max(i-c.number("B"), 0)
		last := min(i+c.number("A"), len(all)-1)
		for near := first; near <= last; near++ {
			shown[near] = true
		}
	}
	return shown, count
}

func (c *call) printMatch(matcher *regexp.Regexp, label string, number int, line string) {
	if c.Has("n") {
		label += strconv.Itoa(number) + ":"
	}
	parts := []string{line}
	if c.Has("o") {
		parts = matcher.FindAllString(line, -1)
	}
	for _, part := range parts {
		if part != "" || !c.Has("o") {
			c.Printf("%s%s\n", label, part)
		}
	}
}
