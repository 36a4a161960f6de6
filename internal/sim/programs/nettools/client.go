// Package nettools has the programs that use the lab's network, from the workstation, an instance
// or a runner: curl, wget, ssh and its kin, nc and dig.
package nettools

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

type tools struct{ *machine.Fleet }

// Commands returns the programs. Each works from wherever its process runs.
func Commands(fleet *machine.Fleet) shell.Commands {
	t := tools{fleet}
	return shell.Commands{
		"curl": t.curl, "wget": t.wget, "nc": t.nc, "dig": t.dig,
		"ssh": t.ssh, "scp": t.scp, "ssh-keyscan": t.keyscan, "ssh-keygen": keygen, "ssh-add": t.add, "ssh-agent": agent,
	}
}

// kernelPatience is how long Linux tries to connect when nothing answers.
const kernelPatience = 130 * time.Second

// seconds reads a number of seconds. What is missing or is no positive number gives otherwise.
func seconds(text string, otherwise time.Duration) time.Duration {
	if span, err := time.ParseDuration(text + "s"); err == nil && span > 0 {
		return span
	}
	return otherwise
}

// endure waits as long as a failure takes, and returns the system's words for it.
func (t tools) endure(blocked *network.Blocked, patience time.Duration) string {
	if blocked.Silent() {
		t.Sim.Sleep(min(patience, kernelPatience))
		return "Connection timed out"
	}
	if blocked.Link == network.Name {
		return "Name or service not known"
	}
	return "Connection refused"
}

// explain adds the lab's own line to a program's error.
func explain(p *shell.Process, blocked *network.Blocked) { p.Errorf("%s", blocked.Explain()) }

func (t tools) nc(p *shell.Process) int {
	options, ok := p.Options("z v n w|wait=")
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
	if words := t.endure(blocked, seconds(options.Value("w"), kernelPatience)); options.Has("v") {
		p.Fail("connect to %s port %d (tcp) failed: %s", host, port, words)
		explain(p, blocked)
	}
	return 1
}

func (t tools) dig(p *shell.Process) int {
	names := slices.DeleteFunc(slices.Clone(p.Args[1:]), func(word string) bool {
		return word == "" || word[0] == '+' || word[0] == '@' || strings.EqualFold(word, "A")
	})
	if len(names) != 1 || names[0][0] == '-' {
		return p.NotSimulated("dig, apart from \"dig [+short] NAME\"")
	}
	answer := t.Lookup(t.Source(p.Host), names[0])
	address := answer.Address
	if balancer := t.Cloud.First("aws_lb", "dns_name", address); balancer != nil {
		address = network.BalancerIP(balancer)
		answer.TTL = cmp.Or(answer.TTL, time.Minute)
	}
	_, unresolved := netip.ParseAddr(address)
	switch short := slices.Contains(p.Args, "+short"); {
	case unresolved != nil && (!t.Network.Known(address) || t.Cloud.First("aws_db_instance", "address", address) != nil):
		return p.NotSimulated("the address of %s", address)
	case unresolved != nil && !short:
		p.Printf(";; status: NXDOMAIN\n")
	case unresolved != nil:
	case short:
		p.Printf("%s\n", address)
	default:
		p.Printf(";; ANSWER SECTION:\n%s\n", fmt.Sprintf("%s.\t%.0f\tIN\tA\t%s", strings.TrimSuffix(names[0], "."), answer.TTL.Seconds(), address))
	}
	return 0
}
