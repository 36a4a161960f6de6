// Package tools holds the file and text programs that every simulated computer has.
// Each models the options that scripts commonly use; any other is not simulated.
package tools

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Lookup returns the tool of that name, or nil.
func Lookup(name string) shell.Command { return commands[name] }

// Names lists the tools in order.
func Names() []string { return slices.Sorted(maps.Keys(commands)) }

var commands = combine(
	shell.Commands{"awk": awkCommand, "find": find, "jq": jq, "sed": sedCommand, "tar": tar},
	checksumTools(),
	compareTools(),
	copyTools(),
	encodingTools(),
	environmentTools(),
	fileTools(),
	filterTools(),
	generatorTools(),
	grepTools(),
	lineTools(),
	listingTools(),
	pathTools(),
	permissionTools(),
	runTools(),
	systemTools(),
	timeTools(),
	zipTools(),
)

func combine(families ...shell.Commands) shell.Commands {
	all := shell.Commands{}
	for _, family := range families {
		maps.Copy(all, family)
	}
	return all
}

// call is a tool's process with its parsed command line.
type call struct {
	*shell.Process
	shell.Options
	status int
}

// tool makes a program from a function and the options that it models.
func tool(run func(c *call), modelled ...shell.Option) shell.Command {
	return func(p *shell.Process) int {
		options, ok := p.ParseOptions(modelled...)
		if !ok {
			return 2
		}
		return runCall(run, p, options)
	}
}

// leadingOptionsTool is tool for a program whose options end at the first operand.
func leadingOptionsTool(run func(c *call), modelled ...shell.Option) shell.Command {
	return func(p *shell.Process) int {
		options, ok := p.ParseLeadingOptions(modelled...)
		if !ok {
			return 2
		}
		return runCall(run, p, options)
	}
}

func runCall(run func(c *call), p *shell.Process, options shell.Options) int {
	c := &call{Process: p, Options: options}
	run(c)
	return c.status
}

func (c *call) fail(format string, args ...any) { c.status = c.Fail(format, args...) }

func (c *call) unsupported(format string, args ...any) { c.status = c.NotSimulated(format, args...) }

// check reports a file error as "tool: what: Reason", and whether all was well.
func (c *call) check(err error, what string) bool {
	if err != nil {
		c.fail("%s: %s", what, vfs.Reason(err))
	}
	return err == nil
}

// needs reports whether there are at least count operands.
func (c *call) needs(count int) bool {
	if len(c.Operands) < count {
		c.fail("missing operand")
	}
	return len(c.Operands) >= count
}

// number is an option's value, or 0 if it is missing or no number.
func (c *call) number(option string) int {
	value, _ := strconv.Atoi(c.Value(option))
	return value
}

// each visits the content of the named files, or of standard input if there are none.
func (c *call) each(names []string, visit func(name, content string)) {
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		if content, ok := c.read(name); ok {
			visit(name, content)
		}
	}
}

// read returns the content of a file, or of standard input for "-", and reports a failure.
func (c *call) read(name string) (content string, ok bool) {
	data, err := c.ReadInput(name)
	if !c.check(err, name) {
		return "", false
	}
	return string(data), true
}

// expressionsAndFiles divides the command line of grep or sed: the expressions are the values of -e, or else the first operand.
func (c *call) expressionsAndFiles() (expressions, files []string, ok bool) {
	if c.Has("e") {
		return c.Values("e"), c.Operands, true
	}
	if !c.needs(1) {
		return nil, nil, false
	}
	return c.Operands[:1], c.Operands[1:], true
}

func (c *call) inputLines() (all []string) {
	c.each(c.Operands, func(_, content string) { all = append(all, lines(content)...) })
	return all
}

func (c *call) printLines(lines []string) {
	if len(lines) > 0 {
		c.Printf("%s\n", strings.Join(lines, "\n"))
	}
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func nulSeparated(text string) []string {
	return strings.FieldsFunc(text, func(char rune) bool { return char == 0 })
}

func quote(name string) string { return "'" + name + "'" }

func filledIn(template []string, placeholder, value string) []string {
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = strings.ReplaceAll(arg, placeholder, value)
	}
	return args
}
