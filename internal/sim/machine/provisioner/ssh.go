package provisioner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
)

func (j *job) ssh(settings attrs.Map) (dialer, error) {
	login, summary, err := j.login(settings, "")
	if err != nil {
		return nil, err
	}
	j.record.Protocol = "ssh"
	j.record.User = login.User
	platform := cmp.Or(settings.String("target_platform"), "unix")
	summary = "Connecting to remote host via SSH...\n" + summary + "\n  Target Platform: " + platform
	j.record.Bastion = settings.String("bastion_host")
	if j.record.Bastion != "" {
		var more string
		login.Via, more, err = j.login(settings, "bastion_")
		if err != nil {
			return nil, err
		}
		summary += "\nUsing configured bastion host...\n" + more
	}
	return func() (*machine.Machine, *attempt) {
		j.announce("%s", summary)
		m, refusal := j.fleet.SSH(j.fleet.Source(j.terraform.Host), login)
		if refusal == nil {
			return m, nil
		}
		return nil, sshAttempt(refusal, refusal.At != login)
	}, nil
}

func sshAttempt(refusal *machine.Refusal, atBastion bool) *attempt {
	at := refusal.At
	failed := &attempt{Blocked: refusal.Blocked, bastion: atBastion, words: dialError(at.Host, at.Port, refusal.Blocked)}
	switch {
	case refusal.Greeting != "":
		failed.words = "Failed to upload script: " + refusal.Greeting
		failed.final = true
	case refusal.Link == network.HostKey:
		failed.words = "ssh: handshake failed: knownhosts: key mismatch"
	case refusal.Link == network.User || refusal.Link == network.Key:
		failed.words = fmt.Sprintf("SSH authentication failed (%s@%s:%d): ", at.User, at.Host, at.Port) +
			"ssh: handshake failed: ssh: unable to authenticate, no supported methods remain"
	}
	if atBastion {
		failed.words = "Error connecting to bastion: " + failed.words
	}
	return failed
}

// login reads the settings of one hop. The bastion's fall back on the target's.
func (j *job) login(settings attrs.Map, prefix string) (*machine.Login, string, error) {
	setting := func(name string) string { return cmp.Or(settings.String(prefix+name), settings.String(name)) }
	login := &machine.Login{
		Host: setting("host"),
		User: cmp.Or(setting("user"), "root"),
		Port: cmp.Or(settings.Int(prefix+"port"), settings.Int("port"), 22),
	}
	agent := settings["agent"] != false && len(j.fleet.Agent) > 0
	if agent {
		login.Keys = slices.Clone(j.fleet.Agent)
	}
	if private := setting("private_key"); private != "" {
		public, err := machine.PublicKey(private)
		if err != nil {
			blocked := network.Block(network.Key, "%sprivate_key takes the text of a private key, not a path or a public key", prefix)
			return nil, "", j.blockedBy(blocked, "Failed to read ssh private key: "+strings.TrimPrefix(err.Error(), "ssh: "))
		}
		login.Keys = append(login.Keys, public)
	}
	expected := settings.String(prefix + "host_key")
	if expected != "" {
		login.Trust = func(hostKey string) *network.Blocked {
			if strings.Contains(expected, hostKey) {
				return nil
			}
			return network.Block(network.HostKey, "%shost_key is not the key of %s; every new instance makes its own", prefix, login.Host)
		}
	}
	summary := fmt.Sprintf(sshSummary,
		login.Host, login.User, setting("password") != "", setting("private_key") != "", agent, expected != "")
	return login, summary, nil
}

const sshSummary = `  Host: %s
  User: %s
  Password: %t
  Private key: %t
  Certificate: false
  SSH Agent: %t
  Checking Host Key: %t`
