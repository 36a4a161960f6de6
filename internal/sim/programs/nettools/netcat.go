package nettools

import (
	"strconv"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func (t tools) nc(p *shell.Process) int {
	options, ok := p.ParseOptions(shell.Flag("z"), shell.Flag("v"), shell.Flag("n"), shell.Valued("w", "wait"))
	if !ok {
		return 2
	}
	if !options.Has("z") || len(options.Operands) != 2 {
		return p.NotSimulated("nc, apart from \"nc -z HOST PORT\"")
	}
	host := options.Operands[0]
	port, err := strconv.Atoi(options.Operands[1])
	if err != nil {
		return p.Fail("port number invalid: %s", options.Operands[1])
	}
	_, blocked := t.Dial(t.Source(p.Host), host, port)
	if blocked == nil {
		if options.Has("v") {
			p.Errorf("Connection to %s %d port [tcp/*] succeeded!", host, port)
		}
		return 0
	}
	t.Sim.Sleep(roundTrip)
	failure := t.awaitFailure(blocked, seconds(options.Value("w"), kernelTimeout))
	if options.Has("v") {
		p.Fail("connect to %s port %d (tcp) failed: %s", host, port, failure)
		explain(p, blocked)
	}
	return 1
}
