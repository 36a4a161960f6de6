package tools

import (
	"cmp"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func pathTools() shell.Commands {
	return shell.Commands{
		"basename": tool(basename),
		"dirname":  tool(dirname),
		"readlink": tool(readlink, shell.Flag("f")),
		"realpath": tool(readlink),
	}
}

func basename(c *call) {
	if !c.needs(1) {
		return
	}
	suffix := strings.Join(c.Operands[1:], "")
	c.Printf("%s\n", strings.TrimSuffix(path.Base(c.Operands[0]), suffix))
}

func dirname(c *call) {
	c.needs(1)
	for _, name := range c.Operands {
		dir, _ := path.Split(withoutTrailingSlashes(name))
		c.Printf("%s\n", cmp.Or(withoutTrailingSlashes(dir), "."))
	}
}

// withoutTrailingSlashes leaves the root as it is.
func withoutTrailingSlashes(name string) string { return cmp.Or(strings.TrimRight(name, "/"), name) }

func readlink(c *call) {
	resolve := c.Files().Resolve
	if c.Args[0] == "readlink" && !c.Has("f") {
		resolve = c.Files().Readlink
	}
	for _, name := range c.Operands {
		if target, err := resolve(c.Abs(name)); c.check(err, name) {
			c.Printf("%s\n", target)
		}
	}
}
