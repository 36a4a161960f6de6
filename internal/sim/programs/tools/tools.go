// Package tools holds the file and text programs that every simulated computer has.
// Each models the options that scripts commonly use; any other is not simulated.
package tools

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Lookup returns the tool of that name, or nil.
func Lookup(name string) shell.Command { return all()[name] }

// Names lists the tools in order.
func Names() []string { return slices.Sorted(maps.Keys(all())) }

var all = sync.OnceValue(func() shell.Commands {
	commands := shell.Commands{
		"awk": tool("+F=", awk), "sed": tool("n|quiet i|in-place E|r|regexp-extended e|expression=", sed),
		"find": find, "jq": jq, "tar": tar,
	}
	commands["sed"] = inPlaceSuffix(commands["sed"])
	for _, group := range []shell.Commands{
		fileTools(), listingTools(), lineTools(), searchTools(), encodingTools(), archiveTools(), systemTools(), timeTools(),
	} {
		maps.Copy(commands, group)
	}
	return commands
})

// call is a tool's process with its parsed command line.
type call struct {
	*shell.Process
	shell.Options
	status int
}

// tool declares a program by its options, in the form of shell.Process.Options.
func tool(spec string, run func(c *call)) shell.Command {
	return func(p *shell.Process) int {
		options, ok := p.Options(spec)
		if !ok {
			return 2
		}
		c := &call{Process: p, Options: options}
		run(c)
		return c.status
	}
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

// each visits the content of the named files, or of standard input if there are none.
func (c *call) each(names []string, visit func(name, content string)) {
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		if data, err := c.ReadInput(name); c.check(err, name) {
			visit(name, string(data))
		}
	}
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
