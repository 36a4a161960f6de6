package tools

import (
	"regexp"
	"strconv"
	"strings"
)

type sedParser struct {
	*call
	rest string
}

func (p *sedParser) rules() (rules []*sedRule) {
	for p.status == 0 {
		p.rest = strings.TrimLeft(p.rest, " \t\n;")
		if p.rest == "" {
			break
		}
		rule := &sedRule{from: p.address()}
		if p.skip(",") {
			rule.to = p.address()
		}
		rule.negated = p.skip("!")
		p.verb(rule)
		rules = append(rules, rule)
	}
	return rules
}

// skip takes any spaces, and then prefix if it comes next.
func (p *sedParser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " "), prefix)
	return found
}

// while takes characters as long as they are among letters.
func (p *sedParser) while(letters string) string {
	rest := strings.TrimLeft(p.rest, letters)
	taken := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return taken
}

// until takes the text before an unescaped delimiter.
func (p *sedParser) until(delimiter byte) string {
	var taken []byte
	for i := 0; i < len(p.rest); i++ {
		switch char := p.rest[i]; {
		case char == delimiter:
			p.rest = p.rest[i+1:]
			return string(taken)
		case char == '\\' && i+1 < len(p.rest):
			i++
			if p.rest[i] != delimiter {
				taken = append(taken, char)
			}
		}
		taken = append(taken, p.rest[i])
	}
	p.rest = ""
	if delimiter != '\n' {
		p.fail("-e expression #1: unterminated command")
	}
	return string(taken)
}

func (p *sedParser) address() sedAddress {
	digits := p.while("0123456789")
	if wanted, err := strconv.Atoi(digits); err == nil {
		return func(line sedLine) bool { return line.number == wanted }
	}
	if p.skip("$") {
		return func(line sedLine) bool { return line.last }
	}
	if p.skip("/") {
		expr := p.until('/')
		pattern := p.compile(goSyntax(expr, p.Has("E")))
		return func(line sedLine) bool { return pattern.MatchString(line.text) }
	}
	return nil
}

var sedTextEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\\`, `\`)

func (p *sedParser) verb(rule *sedRule) {
	p.rest = strings.TrimLeft(p.rest, " ")
	if p.rest == "" {
		p.fail("-e expression #1: missing command")
		return
	}
	rule.verb = p.rest[0]
	p.rest = p.rest[1:]
	switch rule.verb {
	case 'd', 'p', 'q':
	case 's':
		p.substitution(rule)
	case 'a', 'i', 'c':
		p.skip(`\`)
		p.rest = strings.TrimPrefix(p.rest, "\n")
		text := p.until('\n')
		rule.text = sedTextEscapes.Replace(text) + "\n"
	default:
		p.unsupported("the sed command %q", rule.verb)
	}
}

// substitution reads what follows an s.
func (p *sedParser) substitution(rule *sedRule) {
	if p.rest == "" {
		p.unsupported("the sed command %q", rule.verb)
		return
	}
	delimiter := p.rest[0]
	p.rest = p.rest[1:]
	expr := p.until(delimiter)
	replacement := p.until(delimiter)
	flags := p.while("gpiI")

	expr = goSyntax(expr, p.Has("E"))
	if strings.ContainsAny(flags, "iI") {
		expr = "(?i)" + expr
	}
	rule.pattern = p.compile(expr)
	rule.text = sedReplacement(replacement)
	rule.global = strings.Contains(flags, "g")
	rule.prints = strings.Contains(flags, "p")
}

var sedReplacementToken = regexp.MustCompile(`(?s)\\.|[&$]`)

// sedReplacement rewrites the right side of an s command for regexp.Expand.
func sedReplacement(text string) string {
	return sedReplacementToken.ReplaceAllStringFunc(text, func(token string) string {
		last := token[len(token)-1:]
		switch {
		case token == "&":
			return "${0}"
		case last == "$":
			return "$$"
		case last >= "0" && last <= "9":
			return "${" + last + "}"
		case last == "n":
			return "\n"
		case last == "t":
			return "\t"
		}
		return last
	})
}
