package tools

import (
	"github.com/aymanbagabas/go-udiff"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func compareTools() shell.Commands {
	return shell.Commands{
		"cmp":  tool(diff, shell.Flag("s", "quiet")),
		"diff": tool(diff, shell.Flag("u"), shell.Flag("q", "brief")),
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
