package github

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// cliCall is one run of gh or ci.
type cliCall struct {
	*GitHub
	shell.Options
	p        *shell.Process
	checkout *git.Checkout
	// actor is the job whose GITHUB_TOKEN is in use, or nil for a person.
	actor *execution
}

// newCall parses the arguments of a subcommand. If it is not ok, the fault has been reported.
func (g *GitHub) newCall(p *shell.Process, name string, args []string, options []shell.Option) (c *cliCall, ok bool) {
	c = &cliCall{GitHub: g, p: p.Child()}
	c.p.Args = append([]string{name}, args...)
	c.Options, ok = c.p.ParseOptions(options...)
	return c, ok
}

// operand is the first one, or "".
func (c *cliCall) operand() string {
	if len(c.Operands) == 0 {
		return ""
	}
	return c.Operands[0]
}

// fields holds the KEY=VALUE pairs that are the inputs of a dispatch.
func (c *cliCall) fields() map[string]string {
	fields := map[string]string{}
	for _, field := range c.Values("f") {
		name, text, _ := strings.Cut(field, "=")
		fields[name] = text
	}
	return fields
}

// wait lets the runs go as far as they can. A job cannot wait for itself.
func (c *cliCall) wait() bool {
	if c.p.Env["GITHUB_ACTIONS"] != "" {
		c.p.NotSimulated("waiting for runs from inside a job")
		return false
	}
	c.settle()
	c.HCP.Settle()
	return true
}
