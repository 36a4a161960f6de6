package machine

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// ParseSubcommand parses the command line of a lab command. If action is "", it has been answered with exit.
func ParseSubcommand(p *shell.Process, help string, modelled ...shell.Option) (action string, options shell.Options, exit int) {
	return parseSubcommand(p, help, func(rest *shell.Process) (shell.Options, bool) { return rest.ParseOptions(modelled...) })
}

// optionParser reads what follows the action.
type optionParser func(rest *shell.Process) (options shell.Options, ok bool)

func parseSubcommand(p *shell.Process, help string, parse optionParser) (action string, options shell.Options, exit int) {
	if len(p.Args) < 2 || slices.Contains([]string{"--help", "-h", "help"}, p.Args[1]) || p.Args[len(p.Args)-1] == "--help" {
		p.Printf("%s", help)
		return "", options, 0
	}
	rest := p.Child()
	rest.Args = slices.Concat(p.Args[:1], p.Args[2:])
	options, ok := parse(rest)
	if !ok {
		return "", options, 2
	}
	return p.Args[1], options, 0
}

// Misuse refuses a command line that a lab command cannot follow.
func Misuse(p *shell.Process) int {
	p.Fail("cannot follow that; see `%s --help`", p.Args[0])
	return 2
}

// Table prints rows whose cells are separated by tabs, in columns.
func Table(p *shell.Process, rows []string) {
	columns := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(rows, "\n"))
	_ = columns.Flush() // a simulated stream cannot fail
}
