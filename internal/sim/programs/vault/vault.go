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

// Command returns the vault command.
func Command(fleet *machine.Fleet) shell.Command {
	return func(p *shell.Process) int {
		p.Args = slices.Clone(p.Args)
		for i, arg := range p.Args { // vault's long options have one dash
			if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
				p.Args[i] = "-" + arg
			}
		}
		options, ok := p.Options("address= format= key-shares|n= key-threshold|t= status tls-skip-verify")
		if !ok {
			return 1
		}
		c := call{fleet: fleet, p: p, options: options}
		words := append(slices.Clone(options.Operands), "", "", "")
		switch {
		case words[0] == "status":
			return c.with(1, c.status)
		case words[0] == "operator" && words[1] == "init" && options.Has("status"):
			return c.with(1, c.initStatus)
		case words[0] == "operator" && words[1] == "init":
			return c.with(2, c.initialize)
		case words[0] == "operator" && words[1] == "unseal":
			return c.with(2, func(v *machine.Vault) int { return c.unseal(v, words[2]) })
		}
		return p.NotSimulated("the command \"vault %s\"", strings.Join(options.Operands[:min(2, len(options.Operands))], " "))
	}
}

type call struct {
	fleet   *machine.Fleet
	p       *shell.Process
	options shell.Options
}

// with connects, and keeps what act does to the server. unreachable is the exit status for no connection.
func (c call) with(unreachable int, act func(*machine.Vault) int) int {
	address := cmp.Or(c.options.Value("address"), c.p.Env["VAULT_ADDR"], "https://127.0.0.1:8200")
	target, ok := machine.ParseURL(address)
	if !ok {
		return c.p.Fail("%q is not an address", address)
	}
	c.fleet.Sim.Sleep(time.Second)
	peer, blocked := c.fleet.Dial(c.fleet.Source(c.p.Host), target.Hostname(), machine.NewRequest("", target).Port)
	if _, outside := c.fleet.Vaults[peer.Site]; blocked == nil && !outside && (peer.Machine == nil || !peer.Machine.System.Services["vault"].Active) {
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

func (c call) printedJSON(value map[string]any) bool {
	if cmp.Or(c.options.Value("format"), c.p.Env["VAULT_FORMAT"]) != "json" {
		return false
	}
	text, _ := json.MarshalIndent(value, "", "  ") // plain values cannot fail
	c.p.Printf("%s\n", text)
	return true
}

func (c call) status(v *machine.Vault) int {
	facts := map[string]any{"type": "shamir", "initialized": v.Initialized, "sealed": v.Sealed, "n": len(v.Keys), "t": v.Threshold, "progress": len(v.Given)}
	if !c.printedJSON(facts) {
		c.p.Printf("Key                Value\n---                -----\nSeal Type          shamir\nInitialized        %t\nSealed             %t\n"+
			"Total Shares       %d\nThreshold          %d\n", v.Initialized, v.Sealed, len(v.Keys), v.Threshold)
	}
	if v.Sealed {
		return 2
	}
	return 0
}

func (c call) initStatus(v *machine.Vault) int {
	if !v.Initialized {
		c.p.Printf("Vault is not initialized\n")
		return 2
	}
	c.p.Printf("Vault is initialized\n")
	return 0
}

func (c call) refuse(doing, reason string) int {
	c.p.Errorf("Error %s: Error making API request.\n\nCode: 400. Errors:\n\n* %s", doing, reason)
	return 2
}

func (c call) initialize(v *machine.Vault) int {
	shares, _ := strconv.Atoi(cmp.Or(c.options.Value("key-shares"), "5"))
	threshold, _ := strconv.Atoi(cmp.Or(c.options.Value("key-threshold"), "3"))
	v.Inits++
	if v.Initialized {
		return c.refuse("initializing", "Vault is already initialized")
	}
	if threshold < min(shares, 2) || threshold > shares || shares < 1 || shares > 255 {
		return c.refuse("initializing", "invalid seal configuration: the threshold must lie between 2 and the number of shares, or both must be 1")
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
	if !c.printedJSON(map[string]any{"unseal_keys_b64": v.Keys, "unseal_shares": shares, "unseal_threshold": threshold, "root_token": v.RootToken}) {
		c.p.Printf("%s\nInitial Root Token: %s\n\nVault initialized with %d key shares and a key threshold of %d.\n", listing.String(), v.RootToken, shares, threshold)
	}
	return 0
}

func (c call) unseal(v *machine.Vault, key string) int {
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
