package provisioner

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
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
		blocked := network.Block(network.Address, "host is an empty string, as public_ip is for an instance with no public address")
		return nil, j.blockedBy(blocked, "host for provisioner cannot be empty")
	}
	timeout, err := time.ParseDuration(settings.String("timeout"))
	if err != nil {
		timeout = defaultTimeout
	}
	switch kind := cmp.Or(settings.String("type"), "ssh"); kind {
	case "ssh":
		dial, err := j.ssh(settings)
		if err != nil {
			return nil, err
		}
		return j.retry(dial, timeout)
	case "winrm":
		dial := j.winrm(settings)
		return j.retry(dial, timeout)
	default:
		return nil, failure("connection type '%s' not supported", kind)
	}
}

// blockedBy records the missing link, and explains it below Terraform's own words.
func (j *job) blockedBy(blocked *network.Blocked, words string) error {
	j.record.Missing = blocked.Link
	return failure("%s\n\n%s", words, blocked.Explain())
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
		return nil, j.blockedBy(blocked, failed.words)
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
