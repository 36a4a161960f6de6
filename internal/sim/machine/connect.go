package machine

import (
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// Source is where the connections of a host start.
func (f *Fleet) Source(host *shell.Host) network.Source {
	if m := f.MachineOf(host); m != nil {
		return network.Source{Object: f.Instance(m)}
	}
	return network.Source{VPN: f.VPN}
}

// Peer is the far end of a connection. Exactly one field is set.
type Peer struct {
	Machine *Machine
	// Object is a load balancer or a database.
	Object *aws.Object
	// Site is the host name of a server outside the account.
	Site string
}

// Spread returns the nth of a series of positions between 0 and 1 that fill the range evenly,
// however many are taken. Any ten in a row fall one in each tenth.
func Spread(n int) float64 {
	_, within := math.Modf(0.5 + float64(n/10)*math.Phi)
	return (float64(n*7%10) + within) / 10
}

// Lookup resolves a name once, with no cache.
func (f *Fleet) Lookup(from network.Source, name string) network.Answer {
	answers := f.Network.Resolve(from, name)
	if len(answers) == 1 {
		return answers[0]
	}
	f.Lookups++
	index, _ := network.Pick(Spread(f.Lookups), len(answers), func(i int) float64 { return answers[i].Share })
	return answers[index]
}

// Dial opens a TCP connection. It takes no time: the caller waits if the failure is silent.
func (f *Fleet) Dial(from network.Source, host string, port int) (Peer, *network.Blocked) {
	if f.hasSite(host) {
		_, blocked := f.Network.Internet(from, port)
		if blocked == nil && f.Sites[host+"/"].Down {
			return Peer{}, network.Block(network.Port, "%s is down", host)
		}
		return Peer{Site: host}, blocked
	}
	if host == "localhost" || host == "0.0.0.0" || strings.HasPrefix(host, "127.") {
		if from.Object == nil || f.Machines[from.Object.ID] == nil {
			return Peer{}, network.Block(network.Port, "%s is the computer that runs this command, where nothing listens on port %d", host, port)
		}
		return f.Accept(from.Object, port, true)
	}
	return f.DialAddress(from, f.Lookup(from, host).Address, port)
}

// DialAddress is Dial for a name that has been resolved.
func (f *Fleet) DialAddress(from network.Source, address string, port int) (Peer, *network.Blocked) {
	target, blocked := f.Network.Reach(from, address, port)
	_, notIP := netip.ParseAddr(address)
	switch {
	case target == nil && !f.Network.Known(address):
		f.Sim.NotSimulated("the real internet, where %s is", address)
		return Peer{}, blocked
	case target == nil && notIP != nil:
		return Peer{}, network.Block(network.Name, "nothing has the name %s", address)
	case target != nil && from.Object != nil && target.ID == from.Object.ID && address == target.Attrs.String("private_ip"):
	case blocked != nil:
		return Peer{}, blocked
	case target.Type == "aws_lb" && f.Listener(target, port) == nil:
		return Peer{}, network.Block(network.Port, "%s has no listener on port %d", network.Label(target), port)
	case target.Type != "aws_instance":
		return Peer{Object: target}, nil
	}
	return f.Accept(target, port, false)
}

// Listener returns a load balancer's listener on a port, or nil.
func (f *Fleet) Listener(balancer *aws.Object, port int) *aws.Object {
	for _, listener := range f.Cloud.Where("aws_lb_listener", "load_balancer_arn", balancer.Attrs.String("arn")) {
		if listener.Attrs.Int("port") == port {
			return listener
		}
	}
	return nil
}

// Accept is the last step of a connection to an instance: that it is on, and listens.
func (f *Fleet) Accept(instance *aws.Object, port int, loopback bool) (Peer, *network.Blocked) {
	m := f.Machines[instance.ID]
	if m == nil || !m.On {
		return Peer{}, network.Block(network.Power, "%s is %s", network.Label(instance), instance.Attrs.String("instance_state"))
	}
	switch listener, open := m.System.Listeners[port]; {
	case open && listener.Loopback && !loopback:
		return Peer{}, network.Block(network.Port, "%s on %s listens only on 127.0.0.1", listener.Owner, network.Label(instance))
	case open:
		return Peer{Machine: m}, nil
	case m.LastBoot().End == 0:
		return Peer{}, network.Block(network.Port, "%s is still booting, and nothing listens on port %d yet", network.Label(instance), port)
	}
	return Peer{}, network.Block(network.Port, "nothing listens on port %d of %s", port, network.Label(instance))
}

// Request is an HTTP request on its way.
type Request struct {
	httpmsg.Request
	Port int
	// Secure says that it came by HTTPS.
	Secure bool
}

// NewRequest makes a request for a URL, whose scheme is http or https.
func NewRequest(method string, target *url.URL) Request {
	request := Request{Secure: target.Scheme == "https", Port: 80, Request: httpmsg.Request{
		Method: method, Host: target.Hostname(), Path: "/" + strings.TrimPrefix(target.Path, "/"), Query: target.RawQuery, Header: http.Header{},
	}}
	if request.Secure {
		request.Port = 443
	}
	if port, err := strconv.Atoi(target.Port()); err == nil {
		request.Port = port
	}
	return request
}

// ParseURL reads a URL as curl does: without a scheme it is http.
func ParseURL(text string) (*url.URL, bool) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	target, err := url.Parse(text)
	return target, err == nil && target.Hostname() != ""
}

// Response is an HTTP response, with the machine that made it, if one did.
type Response struct {
	guest.Answer
	Instance string
}

// Handler is a server outside the account. It may sleep.
type Handler func(request httpmsg.Request) httpmsg.Response

// Handle makes an outside server answer at a host name, on any port, for this command.
func (f *Fleet) Handle(host string, handler Handler) { f.handlers[host] = handler }

// Fetch makes one HTTP request, and records it. It takes no time.
func (f *Fleet) Fetch(from network.Source, target *url.URL, request Request) (Response, *network.Blocked) {
	response, blocked := f.deliver(from, target.Hostname(), request)
	exchange := Exchange{
		Time: f.Seconds(), Method: request.Method, URL: target.String(), Host: target.Hostname(), Path: request.Path,
		Data: Excerpt(strings.ToValidUTF8(request.Body, "?")), Status: response.Status,
		Body: Excerpt(strings.ToValidUTF8(response.Body, "?")), Instance: response.Instance,
	}
	if from.Object != nil {
		exchange.From = from.Object.ID
	}
	if blocked != nil {
		exchange.Missing = blocked.Link
	}
	f.Requests = appendLatest(f.Requests, exchange, maxRecords)
	return response, blocked
}

func (f *Fleet) deliver(from network.Source, host string, request Request) (Response, *network.Blocked) {
	if host == metadataAddress {
		return f.metadata(from.Object, request.Request)
	}
	peer, blocked := f.Dial(from, host, request.Port)
	switch {
	case blocked != nil:
		return Response{}, blocked
	case peer.Site != "":
		return Response{Answer: guest.Answer{Response: f.serveSite(from, peer.Site, request.Request)}}, nil
	case peer.Object != nil && peer.Object.Type == "aws_lb":
		return f.Balance(peer.Object, request)
	case peer.Machine != nil:
		return f.Serve(peer.Machine, request)
	}
	return Response{}, network.Block(network.Port, "%s does not speak HTTP", network.Label(peer.Object))
}

// Serve answers a request that has reached a machine.
func (f *Fleet) Serve(m *Machine, request Request) (Response, *network.Blocked) {
	owner := m.System.Listeners[request.Port].Owner
	if owner == "vault" {
		return Response{Answer: guest.Answer{Response: f.vaultHealth(f.VaultOf(Peer{Machine: m}), request.Request)}, Instance: m.ID}, nil
	}
	if request.Secure {
		return Response{}, network.Block(network.Certificate, "%s on port %d does not speak HTTPS", owner, request.Port)
	}
	answer, ok := m.System.Serve(request.Port, request.Request)
	if !ok {
		return Response{}, network.Block(network.Port, "%s on port %d does not speak HTTP", owner, request.Port)
	}
	return Response{Answer: answer, Instance: m.ID}, nil
}
