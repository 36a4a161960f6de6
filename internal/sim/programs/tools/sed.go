package tools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// inPlaceSuffix reads -i.bak as -i. The copy that it asks for is not made.
func inPlaceSuffix(command shell.Command) shell.Command {
	return func(p *shell.Process) int {
		if at := slices.IndexFunc(p.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i.") }); at > 0 {
			p.Args[at] = "-i"
		}
		return command(p)
	}
}

type sedAddress func(number int, last bool, line string) bool

// sedRule is one command of a script, with the lines that it applies to.
type sedRule struct {
	from, to         sedAddress
	negated, inRange bool
	verb             byte
	pattern          *regexp.Regexp
	text, flags      string
}

func sed(c *call) {
	scripts := c.Values("e")
	names := c.Operands
	if len(scripts) == 0 {
		if !c.needs(1) {
			return
		}
		scripts = names[:1]
		names = names[1:]
	}
	parser := sedParser{call: c, rest: strings.Join(scripts, "\n")}
	rules := parser.rules()
	if c.status != 0 {
		return
	}
	c.each(names, func(name, content string) {
		output := runSed(rules, content, c.Has("n"))
		if c.Has("i") {
			c.check(c.WriteOutput(name, []byte(output)), "cannot edit "+name)
		} else {
			c.Printf("%s", output)
		}
	})
}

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

func (p *sedParser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " "), prefix)
	return found
}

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
	if wanted, err := strconv.Atoi(p.while("0123456789")); err == nil {
		return func(number int, _ bool, _ string) bool { return number == wanted }
	}
	if p.skip("$") {
		return func(_ int, last bool, _ string) bool { return last }
	}
	if p.skip("/") {
		pattern := p.compile(goSyntax(p.until('/'), p.Has("E")))
		return func(_ int, _ bool, line string) bool { return pattern.MatchString(line) }
	}
	return nil
}

func (p *sedParser) verb(rule *sedRule) {
	p.skip("")
	if p.rest == "" {
		p.fail("-e expression #1: missing command")
		return
	}
	rule.verb = p.rest[0]
	p.rest = p.rest[1:]
	switch {
	case rule.verb == 's' && p.rest != "":
		delimiter := p.rest[0]
		p.rest = p.rest[1:]
		expr := goSyntax(p.until(delimiter), p.Has("E"))
		rule.text = sedReplacement(p.until(delimiter))
		rule.flags = p.while("gpiI")
		if strings.ContainsAny(rule.flags, "iI") {
			expr = "(?i)" + expr
		}
		rule.pattern = p.compile(expr)
	case strings.IndexByte("aic", rule.verb) >= 0:
		p.skip(`\`)
		p.rest = strings.TrimPrefix(p.rest, "\n")
		rule.text = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\\`, `\`).Replace(p.until('\n')) + "\n"
	case strings.IndexByte("dpq", rule.verb) < 0:
		p.unsupported("the sed command %q", rule.verb)
	}
}

// sedReplacement rewrites the right side of an s command for regexp.Expand.
func sedReplacement(text string) string {
	return regexp.MustCompile(`(?s)\\.|[&$]`).ReplaceAllStringFunc(text, func(token string) string {
		switch last := token[len(token)-1:]; {
		case token == "&":
			return "${0}"
		case last == "$":
			return "$$"
		case last >= "0" && last <= "9":
			return "${" + last + "}"
		default:
			return strings.NewReplacer("n", "\n", "t", "\t").Replace(last)
		}
	})
}

func (r *sedRule) applies(number int, last bool, line string) bool {
	selected := true
	switch {
	case r.inRange:
		r.inRange = !r.to(number, last, line)
	case r.from != nil:
		selected = r.from(number, last, line)
		r.inRange = selected && r.to != nil
	}
	return selected != r.negated
}

func (r *sedRule) substitute(line string) (result string, changed bool) {
	match := r.pattern.FindStringSubmatchIndex(line)
	switch {
	case match == nil:
		return line, false
	case strings.Contains(r.flags, "g"):
		return r.pattern.ReplaceAllString(line, r.text), true
	}
	return string(r.pattern.ExpandString([]byte(line[:match[0]]), r.text, line, match)) + line[match[1]:], true
}

func runSed(rules []*sedRule, content string, quiet bool) string {
	var output strings.Builder
	all := lines(content)
	for i, line := range all {
		last := i == len(all)-1
		keep := !quiet
		quit := false
		appended := ""
	script:
		for _, rule := range rules {
			if !rule.applies(i+1, last, line) {
				continue
			}
			switch rule.verb {
			case 's':
				var changed bool
				line, changed = rule.substitute(line)
				if changed && strings.Contains(rule.flags, "p") {
					output.WriteString(line + "\n")
				}
			case 'p':
				output.WriteString(line + "\n")
			case 'i':
				output.WriteString(rule.text)
			case 'a':
				appended += rule.text
			default: // c, d and q end the script for this line
				quit = rule.verb == 'q'
				if !rule.inRange {
					output.WriteString(rule.text)
				}
				keep = keep && quit
				break script
			}
		}
		if keep {
			output.WriteString(line)
			if !last || appended != "" || strings.HasSuffix(content, "\n") {
				output.WriteString("\n")
			}
		}
		output.WriteString(appended)
		if quit {
			break
		}
	}
	return output.String()
}
