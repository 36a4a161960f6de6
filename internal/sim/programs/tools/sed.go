package tools

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

var sedCommand = inPlaceSuffix(tool(sed,
	shell.Flag("n", "quiet"),
	shell.Flag("i", "in-place"),
	shell.Flag("E", "r", "regexp-extended"),
	shell.Valued("e", "expression"),
))

// inPlaceSuffix reads -i.bak as -i. The copy that it asks for is not made.
func inPlaceSuffix(command shell.Command) shell.Command {
	return func(p *shell.Process) int {
		at := slices.IndexFunc(p.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i.") })
		if at > 0 {
			p.Args[at] = "-i"
		}
		return command(p)
	}
}

func sed(c *call) {
	scripts, names, ok := c.expressionsAndFiles()
	if !ok {
		return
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

// sedLine is a line of the input as the script has changed it so far.
type sedLine struct {
	text   string
	number int
	last   bool
}

type sedAddress func(line sedLine) bool

// sedRule is one command of a script, with the lines that it applies to.
type sedRule struct {
	from, to         sedAddress
	negated, inRange bool
	verb             byte
	// text is what s, a, i and c put in.
	text string
	// pattern and the flags g and p belong to s.
	pattern        *regexp.Regexp
	global, prints bool
}

// applies also keeps track of a range, so it must see every line.
func (r *sedRule) applies(line sedLine) bool {
	selected := true
	switch {
	case r.inRange:
		r.inRange = !r.to(line)
	case r.from != nil:
		selected = r.from(line)
		r.inRange = selected && r.to != nil
	}
	return selected != r.negated
}

func (r *sedRule) substitute(line string) (result string, changed bool) {
	match := r.pattern.FindStringSubmatchIndex(line)
	switch {
	case match == nil:
		return line, false
	case r.global:
		return r.pattern.ReplaceAllString(line, r.text), true
	}
	replacement := r.pattern.ExpandString(nil, r.text, line, match)
	return line[:match[0]] + string(replacement) + line[match[1]:], true
}

// sedCycle is what the script made of one line.
type sedCycle struct {
	// printed comes before the line in the output, and appended after it.
	printed, line, appended string
	deleted, quit           bool
}

func runSedCycle(rules []*sedRule, line sedLine) sedCycle {
	var cycle sedCycle
	for _, rule := range rules {
		if cycle.deleted || cycle.quit {
			break
		}
		if !rule.applies(line) {
			continue
		}
		switch rule.verb {
		case 's':
			result, changed := rule.substitute(line.text)
			line.text = result
			if changed && rule.prints {
				cycle.printed += line.text + "\n"
			}
		case 'p':
			cycle.printed += line.text + "\n"
		case 'i':
			cycle.printed += rule.text
		case 'a':
			cycle.appended += rule.text
		case 'c':
			cycle.deleted = true
			if !rule.inRange { // a range gets the text once, at its end
				cycle.printed += rule.text
			}
		case 'd':
			cycle.deleted = true
		case 'q':
			cycle.quit = true
		}
	}
	cycle.line = line.text
	return cycle
}

func runSed(rules []*sedRule, content string, quiet bool) string {
	var output strings.Builder
	all := lines(content)
	for i, text := range all {
		last := i == len(all)-1
		cycle := runSedCycle(rules, sedLine{text: text, number: i + 1, last: last})
		output.WriteString(cycle.printed)
		if !quiet && !cycle.deleted {
			output.WriteString(cycle.line)
			if !last || cycle.appended != "" || strings.HasSuffix(content, "\n") {
				output.WriteString("\n")
			}
		}
		output.WriteString(cycle.appended)
		if cycle.quit {
			break
		}
	}
	return output.String()
}
