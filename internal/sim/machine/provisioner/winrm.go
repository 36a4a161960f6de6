package provisioner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/machine/windows"
)

const winrmSummary = `Connecting to remote host via WinRM...
  Host: %s
  Port: %d
  User: %s
  Password: %t
  HTTPS: %t
  Insecure: %t
  NTLM: %t
  CACert: false`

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
	summary := fmt.Sprintf(winrmSummary, host, port, j.record.User,
		settings.String("password") != "", settings.Bool("https"), settings.Bool("insecure"), settings.Bool("use_ntlm"))
	return func() (*machine.Machine, *attempt) {
		j.announce("%s", summary)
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
	server := m.System.WinRM
	secure := port == windows.HTTPSPort
	switch {
	case secure && !server.HTTPSOpen, !secure && !server.HTTPOpen:
		return network.Block(network.Port,
			"the Windows firewall has no rule that lets port %d in; WinRM listens for HTTP on 5985 and for HTTPS on 5986", port)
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
