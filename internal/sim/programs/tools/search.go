package tools

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func searchTools() shell.Commands {
	const options = "E|P|extended-regexp F|fixed-strings i|ignore-case v|invert-match c|count q|quiet|silent o|only-matching " +
		"n|line-number l|files-with-matches r|R|recursive w|word-regexp x|line-regexp h|no-filename H s|no-messages a color " +
		"e|regexp= m|max-count= A|after-context= B|before-context="
	return shell.Commands{
		"cmp": tool("s|quiet", diff), "diff": tool("u q|brief", diff),
		"egrep": tool(options, grep), "grep": tool(options, grep),
	}
}

func diff(c *call) {
	var contents []string
	if c.needs(2) {
		c.each(c.Operands[:2], func(_, content string) { contents = append(contents, content) })
	}
	switch {
	case len(contents) < 2:
		c.status = 2
	case contents[0] == contents[1]:
	case c.Has("s"):
		c.status = 1
	case c.Has("q") || c.Args[0] == "cmp":
		c.Printf("Files %s and %s differ\n", c.Operands[0], c.Operands[1])
		c.status = 1
	default:
		c.Printf("%s", udiff.Unified(c.Operands[0], c.Operands[1], contents[0], contents[1]))
		c.status = 1
	}
}

// goSyntax rewrites a POSIX regular expression. In a basic one, + ? | ( ) { } are special only when escaped.
func goSyntax(expr string, extended bool) string {
	var out strings.Builder
	for i := 0; i < len(expr); i++ {
		char := expr[i : i+1]
		escaped := false
		if char == `\` && i+1 < len(expr) {
			i++
			char = expr[i : i+1]
			escaped = true
		}
		switch {
		case char == "[" && !escaped:
			class := bracketExpression.FindString(expr[i:])
			out.WriteString("[" + strings.TrimPrefix(class, "["))
			i += max(len(class)-1, 0)
		case escaped && (char == "<" || char == ">"):
			out.WriteString(`\b`)
		case !extended && strings.Contains("+?|(){}", char) && escaped:
			out.WriteString(char)
		case escaped, !extended && (strings.Contains("+?|(){}", char) || isPlainAnchor(expr, i)):
			out.WriteString(`\` + char)
		default:
			out.WriteString(char)
		}
	}
	return out.String()
}

var bracketExpression = regexp.MustCompile(`^\[\^?\]?(\[:[a-z]+:\]|[^\]])*\]`)

// isPlainAnchor reports whether a basic expression has a $ in its middle or a * at its start.
func isPlainAnchor(expr string, at int) bool {
	rest := expr[at+1:]
	return expr[at] == '*' && at == 0 ||
		expr[at] == '$' && rest != "" && !strings.HasPrefix(rest, `\)`) && !strings.HasPrefix(rest, `\|`)
}

func (c *call) compile(expr string) *regexp.Regexp {
	compiled, err := regexp.Compile(expr)
	if err != nil {
		c.unsupported("the regular expression %q", expr)
	}
	return compiled
}

func grep(c *call) {
	patterns := c.Values("e")
	names := c.Operands
	if len(patterns) == 0 {
		if !c.needs(1) {
			return
		}
		patterns = names[:1]
		names = names[1:]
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
		found = c.grepFile(matcher, name, label, lines(content)) || found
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
		names = append(names, (&finder{call: c, maxDepth: -1, tests: []func(foundFile) bool{regular}}).search(root)...)
	}
	if len(names) == 0 {
		return []string{"/dev/null"}
	}
	return names
}

func (c *call) grepFile(matcher *regexp.Regexp, name, label string, all []string) bool {
	number := func(option string) int { value, _ := strconv.Atoi(c.Value(option)); return value }
	shown := make([]bool, len(all))
	count := 0
	for i, line := range all {
		if matcher.MatchString(line) != c.Has("v") && (!c.Has("m") || count < number("m")) {
			count++
			for near := max(i-number("B"), 0); near <= i+number("A") && near < len(all); near++ {
				shown[near] = true
			}
		}
	}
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
