package guest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

const maxJournal = 4096

type journal struct {
	system  *System
	service string
}

func (j journal) Write(text []byte) (int, error) {
	j.system.change(j.service, func(service *Service) {
		service.Journal += string(text)
		service.Journal = service.Journal[max(0, len(service.Journal)-maxJournal):]
	})
	return len(text), nil
}

func (g *Guest) journalctl(p *shell.Process) int {
	options, ok := p.ParseOptions(
		shell.Valued("u", "unit"),
		shell.Valued("n", "lines"),
		shell.Flag("no-pager"),
		shell.Flag("x"),
		shell.Flag("e"),
		shell.Flag("b"),
	)
	if !ok {
		return 2
	}
	units := options.Values("u")
	if units == nil {
		units = slices.Sorted(maps.Keys(g.Services))
		p.Printf("%s", g.Read("/var/log/syslog"))
	}
	for _, unit := range units {
		p.Printf("%s", g.Services[serviceName(unit)].Journal)
	}
	return 0
}

func (g *Guest) logger(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Valued("t", "tag"), shell.Flag("s", "stderr"), shell.Valued("p", "priority"))
	if !ok {
		return 2
	}
	message := strings.Join(options.Operands, " ")
	if message == "" {
		input, _ := p.ReadInput("-")
		message = string(input)
	}
	for line := range strings.Lines(message) {
		line = cmp.Or(options.Value("t"), p.User) + ": " + strings.TrimSuffix(line, "\n")
		g.Append("/var/log/syslog", line+"\n")
		if options.Has("s") {
			p.Errorf("%s", line)
		}
	}
	return 0
}
