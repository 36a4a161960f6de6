package traffic

import (
	"net/http"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
)

// visitPeriod is the time between two requests of a returning client.
const visitPeriod = 10 * time.Second

// Clients are the simulated users of one URL.
type Clients struct {
	URL string `json:"url"`
	// Pattern finds the version in a page.
	Pattern string `json:"pattern,omitempty"`
	// Rate is how many new clients come each second. Each makes one request, with no cookie or cache.
	Rate     int       `json:"rate"`
	Visitors []Visitor `json:"visitors"`
}

// Visitor is a returning client, with a DNS cache and a cookie jar.
type Visitor struct {
	Address      string        `json:"a,omitempty"`
	AddressUntil time.Duration `json:"au,omitempty"`
	Group        string        `json:"g,omitempty"`
	GroupUntil   time.Duration `json:"gu,omitempty"`
	Target       string        `json:"t,omitempty"`
}

// span is a stretch of time with one scene, whose requests have not been counted yet.
type span struct {
	from, to time.Duration
	scene    scene
	request  machine.Request
	held     []string
}

// send extends the pending span, and counts it first if the scene has changed.
func (t *Traffic) send(from, to time.Duration) {
	if t.Clients == nil {
		return
	}
	if t.pending.scene != nil {
		if t.look(t.pending.request, t.pending.held).equal(t.pending.scene) {
			t.pending.to = to
			return
		}
		t.flush()
	}
	target, _ := machine.ParseURL(t.Clients.URL) // it was checked when the clients started
	t.pending = span{from: from, to: to, request: machine.NewRequest(http.MethodGet, target)}
	for _, visitor := range t.Clients.Visitors {
		if visitor.AddressUntil > from && !slices.Contains(t.pending.held, visitor.Address) {
			t.pending.held = append(t.pending.held, visitor.Address)
		}
	}
	t.pending.scene = t.look(t.pending.request, t.pending.held)
}

// flush counts the pending span's requests.
func (t *Traffic) flush() {
	s := t.pending.scene
	from := t.pending.from
	end := t.pending.to
	t.pending = (span{})
	if s == nil {
		return
	}
	// While caches and cookies are running out the shares shift, so that time is cut finer.
	const steps = 8
	first, last := t.shifting(s, from, end)
	for from < end {
		to := end
		if from < first {
			to = min(first, end)
		} else if from < last {
			to = min(from+max((last-first)/steps, visitPeriod), end)
		}
		t.count(s, from, to)
		from = to
	}
}

// place is where a visitor stands among all, from 0 to 1. Equal steps make every share exact.
func (t *Traffic) place(visitor int) float64 {
	return (float64(visitor) + 0.5) / float64(len(t.Clients.Visitors))
}

func (s scene) pick(position float64) (*door, float64) {
	index, within := network.Pick(position, len(s), func(i int) float64 { return s[i].share })
	return &s[index], within
}

func (d *door) pick(position float64) (*room, float64) {
	index, within := network.Pick(position, len(d.groups), func(i int) float64 { return d.groups[i].share })
	return &d.groups[index], within
}

// shifting returns the time in which visitors are let go by a cache or a cookie that held them elsewhere.
func (t *Traffic) shifting(s scene, from, to time.Duration) (first, last time.Duration) {
	first = to
	for i, visitor := range t.Clients.Visitors {
		wanted, within := s.pick(t.place(i))
		until := visitor.AddressUntil
		if visitor.Address == wanted.address {
			if group, _ := wanted.pick(within); group.label == visitor.Group {
				continue
			}
			until = visitor.GroupUntil
		}
		if until > from {
			first = min(first, until)
			last = max(last, min(until+visitPeriod, to))
		}
	}
	return first, last
}

// load is how many requests were sent to each door, room and target of a scene.
type load struct {
	doors   map[*door]float64
	rooms   map[*room]float64
	targets map[*outcome]float64
}

func (t *Traffic) count(s scene, from, to time.Duration) {
	fresh := load{doors: map[*door]float64{}}
	for i := range s {
		fresh.doors[&s[i]] = s[i].share * float64(t.Clients.Rate) * (to - from).Seconds()
	}
	returning := load{doors: map[*door]float64{}, rooms: map[*room]float64{}, targets: map[*outcome]float64{}}
	for i := range t.Clients.Visitors {
		phase := time.Duration(machine.Spread(i) * float64(visitPeriod))
		for at := from + ((phase-from)%visitPeriod+visitPeriod)%visitPeriod; at < to; {
			at = t.visit(s, i, at, to, returning)
		}
	}
	ofNew := s.tally(fresh)
	ofReturning := s.tally(returning)
	t.Counts.add(from, to, ofNew, ofReturning)
	for _, w := range t.windows {
		w.fresh.merge(ofNew)
		w.returning.merge(ofReturning)
	}
}

// visit makes a visitor's requests from at on, for as long as they all go the same way, and returns
// the time of the next.
func (t *Traffic) visit(s scene, i int, at, end time.Duration, sent load) time.Duration {
	v := &t.Clients.Visitors[i]
	d, within := s.pick(t.place(i))
	switch held := s.find(v.Address); {
	case v.Address == "":
		// Visitors were coming before the lab began to count, so their caches run out at different times.
		v.Address = d.address
		v.AddressUntil = at + time.Duration(machine.Spread(i+3)*float64(d.ttl))
	case at >= v.AddressUntil || held < 0:
		v.Address = d.address
		v.AddressUntil = lastExpiry(at, end, d.ttl)
	default:
		d = &s[held]
	}
	until := end
	if v.AddressUntil > at || d.ttl > 0 {
		until = min(end, v.AddressUntil)
	}
	r, within := d.pick(within)
	if d.sticky > 0 {
		if held := slices.IndexFunc(d.groups, func(r room) bool { return r.label == v.Group }); held >= 0 && at < v.GroupUntil {
			r = &d.groups[held]
		} else {
			v.Group = r.label
			v.GroupUntil = lastExpiry(at, until, d.sticky)
		}
		until = min(until, v.GroupUntil)
	}
	requests := max((until-at+visitPeriod-1)/visitPeriod, 1)
	switch {
	case r.sticky >= visitPeriod && (d.sticky > 0 || len(d.groups) == 1):
		// A target's cookie is renewed by every answer, so it holds for as long as the target does.
		held := slices.IndexFunc(r.targets, func(o outcome) bool { return o.target == v.Target })
		if held < 0 {
			held = min(int(within*float64(len(r.targets))), len(r.targets)-1)
		}
		v.Target = r.targets[held].target
		sent.targets[&r.targets[held]] += float64(requests)
	case d.sticky > 0:
		sent.rooms[r] += float64(requests)
	default:
		sent.doors[d] += float64(requests)
	}
	return at + requests*visitPeriod
}

// lastExpiry is when a cache entry or cookie runs out that is renewed, whenever it has, from at until end.
func lastExpiry(at, end, lifetime time.Duration) time.Duration {
	step := max((lifetime+visitPeriod-1)/visitPeriod, 1) * visitPeriod
	return at + max(end-1-at, 0)/step*step + lifetime
}

// tally divides a load exactly: a door's by weight among its rooms, and a room's evenly among its targets.
func (s scene) tally(sent load) counts {
	var total counts
	for i := range s {
		d := &s[i]
		for j := range d.groups {
			r := &d.groups[j]
			each := (sent.doors[d]*r.share + sent.rooms[r]) / float64(len(r.targets))
			for k, result := range r.targets {
				total.record(r.label, result, each+sent.targets[&r.targets[k]])
			}
		}
	}
	return total
}
