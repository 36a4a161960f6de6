package traffic

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
)

// routing is all that can happen to the clients' request at one moment: the addresses that its name
// resolves to, the target groups behind each, and what each of their targets answers.
type routing []endpoint

// endpoint is an address. Its share is 0 if only a cached lookup leads there.
type endpoint struct {
	address     string
	share       float64
	ttl, sticky time.Duration
	routes      []route
}

// route leads to a target group, or to whatever else answers at an address.
type route struct {
	label   string
	share   float64
	sticky  time.Duration
	targets []outcome
}

// outcome is what a target answers. It has either a version or a fault.
type outcome struct{ target, version, fault string }

func (rt routing) equal(other routing) bool { return slices.EqualFunc(rt, other, endpoint.equal) }

func (e endpoint) equal(other endpoint) bool {
	return e.address == other.address && e.share == other.share && e.ttl == other.ttl && e.sticky == other.sticky &&
		slices.EqualFunc(e.routes, other.routes, route.equal)
}

func (r route) equal(other route) bool {
	return r.label == other.label && r.share == other.share && r.sticky == other.sticky && slices.Equal(r.targets, other.targets)
}

// currentRouting describes the present. held lists the addresses that clients may still have cached.
func (t *Traffic) currentRouting(request machine.Request, held []string) routing {
	known := t.currentTopology()
	if known.answers == nil {
		known.answers = t.fleet.Network.Resolve(network.Source{}, request.Host)
	}
	var rt routing
	for _, answer := range known.answers {
		if at := rt.find(answer.Address); at >= 0 {
			rt[at].share += answer.Share
			continue
		}
		rt = append(rt, endpoint{address: answer.Address, share: answer.Share, ttl: answer.TTL})
	}
	for _, address := range held {
		if rt.find(address) < 0 {
			rt = append(rt, endpoint{address: address})
		}
	}
	for i := range rt {
		t.addRoutes(&rt[i], request)
	}
	return rt
}

func (rt routing) find(address string) int {
	return slices.IndexFunc(rt, func(e endpoint) bool { return e.address == address })
}

// destination is what the account's objects decide about an address: a refusal, an instance, or a listener's decision.
type destination struct {
	blocked  *network.Blocked
	instance *aws.Object
	decision
}

func (t *Traffic) destination(address string, request machine.Request) destination {
	destinations := t.currentTopology().destinations
	found, known := destinations[address]
	if !known {
		found = t.findDestination(address, request)
		destinations[address] = found
	}
	return found
}

func (t *Traffic) findDestination(address string, request machine.Request) destination {
	target, blocked := t.fleet.Network.Reach(network.Source{}, address, request.Port)
	if blocked == nil && target.Type == "aws_instance" {
		return destination{instance: target}
	}
	if _, blocked := t.fleet.DialAddress(network.Source{}, address, request.Port); blocked != nil {
		return destination{blocked: blocked}
	}
	if target.Type != "aws_lb" {
		return destination{blocked: network.Block(network.Port, "%s does not speak HTTP", address)}
	}
	decided, blocked := t.decide(target, request)
	return destination{decision: decided, blocked: blocked}
}

func (t *Traffic) addRoutes(e *endpoint, request machine.Request) {
	found := t.destination(e.address, request)
	if found.groups == nil {
		response, blocked := t.directAnswer(found, request)
		e.routes = []route{{share: 1, targets: []outcome{t.classify("", response, blocked)}}}
		return
	}
	e.sticky = found.sticky
	e.routes = make([]route, len(found.groups))
	for i, group := range found.groups {
		tg := t.targetGroup(group.arn)
		r := route{label: tg.label, share: group.share, sticky: tg.sticky}
		for _, target := range t.eligible(tg) {
			response := t.forward(tg, target, request)
			r.targets = append(r.targets, t.classify(target.ID, response, nil))
		}
		if r.targets == nil {
			r.targets = []outcome{{fault: strconv.Itoa(http.StatusServiceUnavailable)}}
		}
		e.routes[i] = r
	}
}

// directAnswer is the answer of a destination that forwards to no target group.
func (t *Traffic) directAnswer(found destination, request machine.Request) (machine.Response, *network.Blocked) {
	if found.instance == nil {
		var response machine.Response
		response.Response = found.answer
		return response, found.blocked
	}
	peer, blocked := t.fleet.Accept(found.instance, request.Port, false)
	if blocked != nil {
		return machine.Response{}, blocked
	}
	return t.fleet.Serve(peer.Machine, request)
}

func (t *Traffic) classify(target string, response machine.Response, blocked *network.Blocked) outcome {
	result := outcome{target: target}
	switch {
	case blocked != nil && blocked.Silent():
		result.fault = "timeout"
	case blocked != nil && blocked.Link == network.Name:
		result.fault = "no such host"
	case blocked != nil:
		result.fault = "refused"
	case response.Status >= http.StatusBadRequest:
		result.fault = strconv.Itoa(response.Status)
	case response.App != nil && response.App.Version != "" && t.Clients.Pattern == "":
		result.version = response.App.Version
	default:
		result.version = t.label(response.Body)
	}
	return result
}

var markup = regexp.MustCompile(`(?is)<head>.*?</head>|<[^>]*>`)

const maxLabel = 60

// label names the version of a page: what the clients' pattern finds in it, or else its opening text.
func (t *Traffic) label(page string) string {
	if known, ok := t.labels[page]; ok {
		return known
	}
	var text string
	if pattern, err := regexp.Compile(t.Clients.Pattern); err == nil && t.Clients.Pattern != "" {
		if found := pattern.FindStringSubmatch(page); found != nil {
			text = found[len(found)-1]
		}
	}
	if text == "" {
		text = markup.ReplaceAllString(page, " ")
	}
	text = strings.Join(strings.Fields(text), " ")
	text = strings.ToValidUTF8(text[:min(len(text), maxLabel)], "")
	if t.labels == nil {
		t.labels = map[string]string{}
	}
	t.labels[page] = cmp.Or(text, "(empty page)")
	return t.labels[page]
}
