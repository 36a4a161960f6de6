package tools

import (
	"cmp"
	"regexp"
	"strings"
)

// goSyntax rewrites a POSIX regular expression. In a basic one, + ? | ( ) { } are special only when escaped.
func goSyntax(expr string, extended bool) string {
	var out strings.Builder
	for i := 0; i < len(expr); i++ {
		char := expr[i : i+1]
		escaped := char == `\` && i+1 < len(expr)
		if escaped {
			i++
			char = expr[i : i+1]
		}
		reversed := !extended && strings.Contains("+?|(){}", char)
		switch {
		case char == "[" && !escaped:
			class := cmp.Or(bracketExpression.FindString(expr[i:]), "[")
			out.WriteString(class)
			i += len(class) - 1
		case escaped && (char == "<" || char == ">"):
			out.WriteString(`\b`)
		case escaped && reversed:
			out.WriteString(char)
		case escaped, reversed, !extended && isPlainAnchor(expr, i):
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
	switch expr[at] {
	case '*':
		return at == 0
	case '$':
		rest := expr[at+1:]
		return rest != "" && !strings.HasPrefix(rest, `\)`) && !strings.HasPrefix(rest, `\|`)
	}
	return false
}

func (c *call) compile(expr string) *regexp.Regexp {
	compiled, err := regexp.Compile(expr)
	if err != nil {
		c.unsupported("the regular expression %q", expr)
	}
	return compiled
}
