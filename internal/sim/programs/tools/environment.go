package tools

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func environmentTools() shell.Commands {
	return shell.Commands{
		"env":      leadingOptionsTool(env, shell.Flag("i", "ignore-environment"), shell.Valued("u", "unset")),
		"envsubst": tool(envsubst),
		"printenv": tool(printenv),
	}
}

func environment(p *shell.Process) (settings []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		settings = append(settings, name+"="+p.Env[name])
	}
	return settings
}

func env(c *call) {
	if c.Has("i") {
		clear(c.Env)
	}
	for _, name := range c.Values("u") {
		delete(c.Env, name)
	}
	for len(c.Operands) > 0 && strings.Contains(c.Operands[0], "=") {
		name, value, _ := strings.Cut(c.Operands[0], "=")
		c.Env[name] = value
		c.Operands = c.Operands[1:]
	}
	if len(c.Operands) == 0 {
		c.printLines(environment(c.Process))
		return
	}
	runOperands(c)
}

func printenv(c *call) {
	if len(c.Operands) == 0 {
		c.printLines(environment(c.Process))
	}
	for _, name := range c.Operands {
		if value, ok := c.Env[name]; ok {
			c.Printf("%s\n", value)
		} else {
			c.status = 1
		}
	}
}

var variableReference = regexp.MustCompile(`\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\}`)

func envsubst(c *call) {
	content, ok := c.read("-")
	if !ok {
		return
	}
	filled := variableReference.ReplaceAllStringFunc(content, func(reference string) string {
		name := strings.Trim(reference, "${}")
		if len(c.Operands) > 0 && !strings.Contains(c.Operands[0], name) {
			return reference
		}
		return c.Env[name]
	})
	c.Printf("%s", filled)
}
