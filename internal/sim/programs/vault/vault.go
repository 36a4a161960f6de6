// Package vault is the part of the vault command that brings a new server into use: status,
// operator init and operator unseal.
package vault

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// These are vault's exit codes.
const (
	exitLocalError  = 1
	exitRemoteError = 2
	exitNotReady    = 2
)

// Command returns the vault command.
func Command(fleet *machine.Fleet) shell.Command {
	return func(p *shell.Process) int {
		p.Args = slices.Clone(p.Args)
		for i, arg := range p.Args { // vault's long options have one dash
			if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
				p.Args[i] = "-" + arg
			}
		}
		options, ok := p.ParseOptions(
			shell.Valued("address"),
			shell.Valued("format"),
			shell.Valued("key-shares", "n"),
			shell.Valued("key-threshold", "t"),
			shell.Flag("status"),
			shell.Flag("tls-skip-verify"),
		)
		if !ok {
			return exitLocalError
		}
		return call{fleet: fleet, p: p, options: options}.run()
	}
}

type call struct {
	fleet   *machine.Fleet
	p       *shell.Process
	options shell.Options
}

func (c call) operand(index int) string {
	if index < len(c.options.Operands) {
		return c.options.Operands[index]
	}
	return ""
}

func (c call) run() int {
	operator := c.operand(0) == "operator"
	switch {
	case c.operand(0) == "status":
		return c.withServer(exitLocalError, c.status)
	case operator && c.operand(1) == "init" && c.options.Has("status"):
		return c.withServer(exitLocalError, c.initStatus)
	case operator && c.operand(1) == "init":
		return c.withServer(exitRemoteError, c.initialize)
	case operator && c.operand(1) == "unseal":
		return c.withServer(exitRemoteError, c.unseal)
	}
	subcommand := c.options.Operands[:min(2, len(c.options.Operands))]
	return c.p.NotSimulated("the command \"vault %s\"", strings.Join(subcommand, " "))
}

// withServer connects, and keeps what act does to the server. unreachable is the exit status for no connection.
func (c call) withServer(unreachable int, act func(*machine.Vault) int) int {
	address := cmp.Or(c.options.Value("address"), c.p.Env["VAULT_ADDR"], "https://127.0.0.1:8200")
	target, ok := machine.ParseURL(address)
	if !ok {
		return c.p.Fail("%q is not an address", address)
	}
	c.fleet.Sim.Sleep(time.Second)
	port := machine.NewRequest("", target).Port
	peer, blocked := c.fleet.Dial(c.fleet.Source(c.p.Host), target.Hostname(), port)
	if blocked == nil && !c.runsVault(peer) {
		blocked = network.Block(network.Port, "no Vault server runs at %s", target.Host)
	}
	if blocked != nil {
		if blocked.Silent() {
			c.fleet.Sim.Sleep(30 * time.Second)
		}
		c.p.Errorf("Error connecting to %s\n%s", address, blocked.Explain())
		return unreachable
	}
	name := c.fleet.VaultOf(peer)
	server := c.fleet.Vaults[name]
	exit := act(&server)
	c.fleet.SetVault(name, server)
	return exit
}

// runsVault is true for one of the course's own servers, and for an instance whose vault service is active.
func (c call) runsVault(peer machine.Peer) bool {
	if _, atSite := c.fleet.Vaults[peer.Site]; atSite {
		return true
	}
	return peer.Machine != nil && peer.Machine.System.Services["vault"].Active
}

func (c call) wantsJSON() bool {
	return cmp.Or(c.options.Value("format"), c.p.Env["VAULT_FORMAT"]) == "json"
}

func (c call) printJSON(value map[string]any) {
	text, _ := json.MarshalIndent(value, "", "  ") // plain values cannot fail
	c.p.Printf("%s\n", text)
}

const statusTable = `Key                Value
---                -----
Seal Type          shamir
Initialized        %t
Sealed             %t
Total Shares       %d
Threshold          %d
`

func (c call) status(v *machine.Vault) int {
	if c.wantsJSON() {
		c.printJSON(map[string]any{
			"type":        "shamir",
			"initialized": v.Initialized,
			"sealed":      v.Sealed,
			"n":           len(v.Keys),
			"t":           v.Threshold,
			"progress":    len(v.Given),
		})
	} else {
		c.p.Printf(statusTable, v.Initialized, v.Sealed, len(v.Keys), v.Threshold)
	}
	if v.Sealed {
		return exitNotReady
	}
	return 0
}

func (c call) initStatus(v *machine.Vault) int {
	if !v.Initialized {
		c.p.Printf("Vault is not initialized\n")
		return exitNotReady
	}
	c.p.Printf("Vault is initialized\n")
	return 0
}

func (c call) refuse(doing, reason string) int {
	c.p.Errorf("Error %s: Error making API request.\n\nCode: 400. Errors:\n\n* %s", doing, reason)
	return exitRemoteError
}

func (c call) initialize(v *machine.Vault) int {
	shares, _ := strconv.Atoi(cmp.Or(c.options.Value("key-shares"), "5"))
	threshold, _ := strconv.Atoi(cmp.Or(c.options.Value("key-threshold"), "3"))
	v.Inits++
	if v.Initialized {
		return c.refuse("initializing", "Vault is already initialized")
	}
	if threshold < min(shares, 2) || threshold > shares || shares < 1 || shares > 255 {
		return c.refuse("initializing",
			"invalid seal configuration: the threshold must lie between 2 and the number of shares, or both must be 1")
	}
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	v.Initialized = true
	v.Threshold = threshold
	v.RootToken = "hvs." + c.fleet.Sim.Text(letters, 24)
	var listing strings.Builder
	for i := range shares {
		v.Keys = append(slices.Clip(v.Keys), c.fleet.Sim.Text(letters, 44))
		fmt.Fprintf(&listing, "Unseal Key %d: %s\n", i+1, v.Keys[i])
	}
	if c.wantsJSON() {
		c.printJSON(map[string]any{
			"unseal_keys_b64":  v.Keys,
			"unseal_shares":    shares,
			"unseal_threshold": threshold,
			"root_token":       v.RootToken,
		})
		return 0
	}
	c.p.Printf("%s\nInitial Root Token: %s\n\nVault initialized with %d key shares and a key threshold of %d.\n",
		listing.String(), v.RootToken, shares, threshold)
	return 0
}

func (c call) unseal(v *machine.Vault) int {
	key := c.operand(2)
	switch {
	case !v.Initialized:
		return c.refuse("unsealing", "Vault is not initialized")
	case !v.Sealed:
	case !slices.Contains(v.Keys, key):
		return c.refuse("unsealing", "invalid key")
	case !slices.Contains(v.Given, key):
		v.Given = append(slices.Clip(v.Given), key)
		if len(v.Given) >= v.Threshold {
			v.Sealed = false
			v.Given = []string{}
		}
	}
	c.status(v)
	return 0
}
