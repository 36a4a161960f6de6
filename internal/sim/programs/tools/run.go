package tools

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// runTools are those whose job is to run other programs.
func runTools() shell.Commands {
	return shell.Commands{
		"nohup":     leadingOptionsTool(runOperands),
		"run-parts": tool(runParts, shell.Flag("exit-on-error"), shell.Valued("regex")),
		"xargs": leadingOptionsTool(xargs,
			shell.Flag("0", "null"),
			shell.Flag("r", "no-run-if-empty"),
			shell.Valued("n", "max-args"),
			shell.Valued("I"),
			shell.Valued("L"),
		),
	}
}

func runOperands(c *call) {
	if c.needs(1) {
		c.status = c.Run(c.Operands...)
	}
}

// runParts is Debian's, which by default passes over any name with a dot in it.
func runParts(c *call) {
	if !c.needs(1) {
		return
	}
	folder := c.Operands[0]
	wanted, err := regexp.Compile(cmp.Or(c.Value("regex"), `^[\w-]+$`))
	if err != nil {
		c.fail("Unable to build regexp: %v", err)
		return
	}
	entries, err := c.Files().ReadDir(c.Abs(folder))
	c.check(err, "failed to open directory "+folder)
	for _, entry := range entries {
		name := folder + "/" + entry.Name()
		executable := !c.Files().IsDir(c.Abs(name)) && c.Files().Access(c.Abs(name), vfs.Execute) == nil
		if !executable || !wanted.MatchString(entry.Name()) {
			continue
		}
		if status := c.Run(name); status != 0 {
			c.fail("%s exited with return code %d", name, status)
			if c.Has("exit-on-error") {
				return
			}
		}
	}
}

func xargs(c *call) {
	const (
		statusSomeFailed = 123
		statusAborted    = 124
		// A command exits with this to make xargs stop.
		statusAbort = 255
	)
	for args := range xargsCommands(c, xargsItems(c)) {
		switch c.Run(args...) {
		case 0:
		case statusAbort:
			c.fail("%s: exited with status 255; aborting", args[0])
			c.status = statusAborted
			return
		default:
			c.status = statusSomeFailed
		}
	}
}

func xargsItems(c *call) []string {
	content, _ := c.read("-")
	switch {
	case c.Has("0"):
		return nulSeparated(content)
	case c.Has("I") || c.Has("L"):
		return lines(content)
	}
	unquoted := strings.NewReplacer(`"`, "", `'`, "").Replace(content)
	return strings.Fields(unquoted)
}

// xargsCommands deals the items out to command lines.
func xargsCommands(c *call, items []string) iter.Seq[[]string] {
	command := c.Operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	size, _ := strconv.Atoi(cmp.Or(c.Value("n"), c.Value("L")))
	if size == 0 {
		size = len(items)
	}
	return func(yield func([]string) bool) {
		switch {
		case c.Has("I"):
			for _, item := range items {
				if !yield(filledIn(command, c.Value("I"), item)) {
					return
				}
			}
		case len(items) == 0 && !c.Has("r"):
			yield(command)
		default:
			for batch := range slices.Chunk(items, max(size, 1)) {
				if !yield(slices.Concat(command, batch)) {
					return
				}
			}
		}
	}
}
