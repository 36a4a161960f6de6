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

// scene is all that can happen to the clients' request at one moment: the addresses that its name
// resolves to, the target groups behind each, and what each of their targets answers.
type scene []door

// door is an address. Its share is 0 if only a cached lookup leads there.
type door struct {
	address     string
	share       float64
	ttl, sticky time.Duration
	groups      []room
}

// room is a target group, or stands for whatever else answers at an address.
type room struct {
	label   string
	share   float64
	sticky  time.Duration
	targets []outcome
}

// outcome has either a version or a fault.
type outcome struct{ target, version, fault string }

func (s scene) equal(other scene) bool {
	return slices.EqualFunc(s, other, func(a, b door) bool {
		return a.address == b.address && a.share == b.share && a.ttl == b.ttl && a.sticky == b.sticky &&
			slices.EqualFunc(a.groups, b.groups, func(a, b room) bool {
				return a.label == b.label && a.share == b.share && a.sticky == b.sticky && slices.Equal(a.targets, b.targets)
			})
	})
}

// look describes the present. held lists the addresses that clients may still have cached.
func (t *Traffic) look(request machine.Request, held []string) scene {
	known := t.current()
	if known.answers == nil {
		known.answers = t.fleet.Network.Resolve(network.Source{}, request.Host)
	}
	var s scene
	for _, answer := range known.answers {
		if at := s.find(answer.Address); at >= 0 {
			s[at].share += answer.Share
			continue
		}
		s = append(s, door{address: answer.Address, share: answer.Share, ttl: answer.TTL})
	}
	for _, address := range held {
		if s.find(address) < 0 {
			s = append(s, door{address: address})
		}
	}
	for i := range s {
		t.open(&s[i], request)
	}
	return s
}

func (s scene) find(address string) int {
	return slices.IndexFunc(s, func(d door) bool { return d.address == address })
}

// entry is what the account's objects decide about an address.
type entry struct {
	blocked  *network.Blocked
	instance *aws.Object
	decision
}

func (t *Traffic) entry(address string, request machine.Request) entry {
	entries := t.current().entries
	found, known := entries[address]
	if known {
		return found
	}
	target, blocked := t.fleet.Network.Reach(network.Source{}, address, request.Port)
	if blocked == nil && target.Type == "aws_instance" {
		found.instance = target
	} else if _, found.blocked = t.fleet.DialAddress(network.Source{}, address, request.Port); found.blocked == nil {
		found.blocked = network.Block(network.Port, "%s does not speak HTTP", address)
		if target.Type == "aws_lb" {
			found.decision, found.blocked = t.decide(target, request)
		}
	}
	entries[address] = found
	return found
}

func (t *Traffic) open(d *door, request machine.Request) {
	found := t.entry(d.address, request)
	if found.groups == nil {
		var response machine.Response
		response.Response = found.answer
		if found.instance != nil {
			var peer machine.Peer
			peer, found.blocked = t.fleet.Accept(found.instance, request.Port, false)
			if found.blocked == nil {
				response, found.blocked = t.fleet.Serve(peer.Machine, request)
			}
		}
		d.groups = []room{{share: 1, targets: []outcome{t.judge("", response, found.blocked)}}}
		return
	}
	d.sticky = found.sticky
	d.groups = make([]room, len(found.groups))
	for i, group := range found.groups {
		p := t.pool(group.arn)
		r := room{label: p.label, share: group.share, sticky: p.sticky}
		for _, target := range t.eligible(p) {
			r.targets = append(r.targets, t.judge(target.ID, t.forward(p, target, request), nil))
		}
		if r.targets == nil {
			r.targets = []outcome{{fault: strconv.Itoa(http.StatusServiceUnavailable)}}
		}
		d.groups[i] = r
	}
}

func (t *Traffic) judge(target string, response machine.Response, blocked *network.Blocked) outcome {
	result := outcome{target: target}
	switch {
	case blocked != nil && blocked.Silent():
		result.fault = "timeout"
	case blocked != nil && blocked.Link == network.Name:
		result.fault = "no such host"
	case blocked != nil:
		result.fault = "refused"
	case response.Status >= 400:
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
	text = strings.Join(strings.Fields(cmp.Or(text, markup.ReplaceAllString(page, " "))), " ")
	if t.labels == nil {
		t.labels = map[string]string{}
	}
	t.labels[page] = cmp.Or(strings.ToValidUTF8(text[:min(len(text), maxLabel)], ""), "(empty page)")
	return t.labels[page]
}
