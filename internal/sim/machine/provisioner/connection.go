package provisioner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
)

const (
	defaultTimeout = 5 * time.Minute
	// dialPatience is how long one attempt waits when its packets are dropped.
	dialPatience = 15 * time.Second
	maxBackoff   = 20 * time.Second
)

// attempt is a try at connecting that failed.
type attempt struct {
	*network.Blocked
	// words is what Terraform's own client would say.
	words string
	// final says that trying again is pointless, and bastion that the first hop failed.
	final, bastion bool
}

// dialer makes one attempt.
type dialer func() (*machine.Machine, *attempt)

// connect tries until the connection's timeout.
func (j *job) connect() (*guest.Guest, error) {
	if j.run.Connection.IsNull() {
		return nil, failure("Missing connection configuration for provisioner.")
	}
	settings := attrs.FromObject(j.run.Connection)
	for _, name := range []string{"proxy_host", "certificate", "bastion_certificate", "cacert"} {
		if settings.String(name) != "" {
			return nil, j.fleet.Sim.NotSimulated("the connection argument %q", name)
		}
	}
	if settings.String("host") == "" {
		j.record.Missing = network.Address
		return nil, failure("host for provisioner cannot be empty\n\n%s",
			network.Block(network.Address, "host is an empty string, as public_ip is for an instance with no public address").Explain())
	}
	timeout, err := time.ParseDuration(settings.String("timeout"))
	if err != nil {
		timeout = defaultTimeout
	}
	var dial dialer
	switch kind := cmp.Or(settings.String("type"), "ssh"); kind {
	case "ssh":
		dial, err = j.ssh(settings)
	case "winrm":
		dial = j.winrm(settings)
		err = nil
	default:
		err = failure("connection type '%s' not supported", kind)
	}
	if err != nil {
		return nil, err
	}
	return j.retry(dial, timeout)
}

func (j *job) retry(dial dialer, timeout time.Duration) (*guest.Guest, error) {
	clock := j.fleet.Sim
	deadline := clock.Elapsed() + timeout
	for backoff := time.Second; ; backoff = min(2*backoff, maxBackoff) {
		m, failed := dial()
		if failed == nil {
			j.record.Instance = m.ID
			j.announce("Connected!")
			return j.fleet.Guest(m), nil
		}
		wait := backoff
		if failed.Silent() {
			wait += dialPatience
		}
		if !failed.final && clock.Halted() == nil {
			clock.Sleep(min(wait, deadline-clock.Elapsed()))
			if clock.Elapsed() < deadline {
				continue
			}
			failed.words = "timeout - last error: " + failed.words
		}
		blocked := failed.Blocked
		if failed.bastion {
			blocked = network.Block(network.Bastion, "the bastion itself cannot be used: %s", failed.Reason)
		}
		j.record.Missing = blocked.Link
		return nil, failure("%s\n\n%s", failed.words, blocked.Explain())
	}
}

// announce logs a line about the connection, which only remote-exec does.
func (j *job) announce(format string, args ...any) {
	if j.run.Type == "remote-exec" {
		for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
			j.run.Output(line)
		}
	}
}

func dialError(host string, port int, blocked *network.Blocked) string {
	switch {
	case blocked.Link == network.Name:
		return fmt.Sprintf("dial tcp: lookup %s: no such host", host)
	case blocked.Silent():
		return fmt.Sprintf("dial tcp %s:%d: i/o timeout", host, port)
	}
	return fmt.Sprintf("dial tcp %s:%d: connect: connection refused", host, port)
}

func (j *job) ssh(settings attrs.Map) (dialer, error) {
	login, summary, err := j.login(settings, "")
	if err != nil {
		return nil, err
	}
	j.record.Protocol = "ssh"
	j.record.User = login.User
	summary = "Connecting to remote host via SSH...\n" + summary + "\n  Target Platform: " + cmp.Or(settings.String("target_platform"), "unix")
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
		failed.words = fmt.Sprintf("SSH authentication failed (%s@%s:%d): ssh: handshake failed: ssh: unable to authenticate, no supported methods remain", at.User, at.Host, at.Port)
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
		Host: setting("host"), User: cmp.Or(setting("user"), "root"),
		Port: cmp.Or(settings.Int(prefix+"port"), settings.Int("port"), 22),
	}
	agent := settings["agent"] != false && len(j.fleet.Agent) > 0
	if agent {
		login.Keys = slices.Clone(j.fleet.Agent)
	}
	if private := setting("private_key"); private != "" {
		public, err := machine.PublicKey(private)
		if err != nil {
			j.record.Missing = network.Key
			return nil, "", failure("Failed to read ssh private key: %s\n\n%s", strings.TrimPrefix(err.Error(), "ssh: "),
				network.Block(network.Key, "%sprivate_key takes the text of a private key, not a path or a public key", prefix).Explain())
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
	return login, fmt.Sprintf("  Host: %s\n  User: %s\n  Password: %t\n  Private key: %t\n  Certificate: false\n  SSH Agent: %t\n  Checking Host Key: %t",
		login.Host, login.User, setting("password") != "", setting("private_key") != "", agent, expected != ""), nil
}

func (j *job) winrm(settings attrs.Map) dialer {
	host := settings.String("host")
	port := windows.HTTPPort
	scheme := "http"
	if settings.Bool("https") {
		port = windows.HTTPSPort
		scheme = "https"
	}
	port = cmp.Or(settings.Int("port"), port)
	j.record.Protocol = "winrm-" + scheme
	j.record.User = cmp.Or(settings.String("user"), "Administrator")
	return func() (*machine.Machine, *attempt) {
		j.announce("Connecting to remote host via WinRM...\n  Host: %s\n  Port: %d\n  User: %s\n  Password: %t\n  HTTPS: %t\n  Insecure: %t\n  NTLM: %t\n  CACert: false",
			host, port, j.record.User, settings.String("password") != "", settings.Bool("https"), settings.Bool("insecure"), settings.Bool("use_ntlm"))
		peer, blocked := j.fleet.Dial(j.fleet.Source(j.terraform.Host), host, port)
		if blocked == nil {
			blocked = admitWinRM(peer.Machine, port, j.record.User, settings)
		}
		post := fmt.Sprintf("unknown error Post \"%s://%s:%d/wsman\": ", scheme, host, port)
		switch {
		case blocked == nil:
			return peer.Machine, nil
		case blocked.Link == network.Certificate:
			return nil, &attempt{Blocked: blocked, words: post + "tls: handshake failed"}
		case blocked.Link == network.User || blocked.Link == network.Password:
			return nil, &attempt{Blocked: blocked, words: "http response error: 401 - invalid content type"}
		}
		return nil, &attempt{Blocked: blocked, words: post + dialError(host, port, blocked)}
	}
}

func admitWinRM(m *machine.Machine, port int, user string, settings attrs.Map) *network.Blocked {
	if m == nil || m.System.Listeners[port].Owner != "winrm" {
		return network.Block(network.Port, "port %d does not speak WinRM", port)
	}
	switch server, secure := m.System.WinRM, port == windows.HTTPSPort; {
	case secure && !server.HTTPSOpen, !secure && !server.HTTPOpen:
		return network.Block(network.Port, "the Windows firewall has no rule that lets port %d in; WinRM listens for HTTP on 5985 and for HTTPS on 5986", port)
	case secure != settings.Bool("https"):
		return network.Block(network.Certificate, "https is %t, but WinRM speaks HTTP on port 5985 and HTTPS on port 5986", !secure)
	case secure && !settings.Bool("insecure"):
		return network.Block(network.Certificate, "the server's certificate is self-signed, so it is trusted only with insecure = true")
	case !strings.EqualFold(user, "Administrator"):
		return network.Block(network.User, "Windows has no user %q; its login user is \"Administrator\"", user)
	case !server.Basic && !settings.Bool("use_ntlm"):
		return network.Block(network.Password, "the WinRM service does not allow Basic authentication, and use_ntlm is not set")
	case !secure && !server.Unencrypted:
		return network.Block(network.Password, "the WinRM service refuses a password sent over plain HTTP")
	case server.Password == "" || server.Password != settings.String("password"):
		return network.Block(network.Password, "that is not the Administrator's password")
	}
	return nil
}
