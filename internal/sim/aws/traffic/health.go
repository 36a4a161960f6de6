package traffic

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
)

// The states of a target.
const (
	initial   = "initial"
	healthy   = "healthy"
	unhealthy = "unhealthy"
	draining  = "draining"
	unused    = "unused"
)

// firstCheck is how long after registration a target is first checked. The figure is illustrative.
const firstCheck = 10 * time.Second

// Target is an instance's place in a target group.
type Target struct {
	// Group is the target group's ARN, and ID an instance's id or private address.
	Group string
	ID    string
	Port  int
	State string
	// Next is the time of the next check, or of the end of draining.
	Next time.Duration
	// Streak counts the latest checks that went against State.
	Streak int
	// Reason is why a check fails now, or "".
	Reason string
}

func (t *Traffic) attach(before, after *aws.Object) {
	if before != nil && after == nil {
		t.deregister(before.Attrs.String("target_group_arn"), before.Attrs.String("target_id"))
	}
	if after != nil {
		t.register(after.Attrs.String("target_group_arn"), after.Attrs.String("target_id"), after.Attrs.Int("port"))
	}
}

func (t *Traffic) target(arn, id string) *Target {
	if at := slices.IndexFunc(t.Targets, func(target Target) bool { return target.ID == id && target.Group == arn }); at >= 0 {
		return &t.Targets[at]
	}
	return nil
}

func (t *Traffic) register(arn, id string, port int) {
	fresh := Target{Group: arn, ID: id, Port: cmp.Or(port, t.targetGroup(arn).port), State: initial, Next: t.sim.Elapsed() + firstCheck}
	switch known := t.target(arn, id); {
	case known == nil:
		t.Targets = append(t.Targets, fresh)
	case known.State == draining:
		*known = fresh
	}
}

// deregister stops new requests at once. The delay is only for those under way.
func (t *Traffic) deregister(arn, id string) {
	if target := t.target(arn, id); target != nil && target.State != draining {
		target.State = draining
		target.Reason = ""
		target.Next = t.sim.Elapsed() + t.targetGroup(arn).drain
	}
}

func (t *Traffic) instanceOf(target *Target) *aws.Object {
	return cmp.Or(t.cloud.Get("aws_instance", target.ID), t.cloud.First("aws_instance", "private_ip", target.ID))
}

// whyUnused says why a target gets neither checks nor requests, or returns "".
func (t *Traffic) whyUnused(target *Target, tg *targetGroup, instance *aws.Object) string {
	switch {
	case tg.balancer == nil:
		return "no listener forwards to the target group"
	case instance == nil:
		return "there is no instance " + target.ID
	case instance.Attrs.String("instance_state") == aws.Stopped:
		return "the instance is stopped"
	case !slices.Contains(tg.zones, instance.Attrs.String("availability_zone")):
		return "the load balancer has no subnet in the instance's availability zone"
	}
	return ""
}

// sendToInstance sends a request from a group's load balancer to an instance.
func (t *Traffic) sendToInstance(tg *targetGroup, instance *aws.Object, request machine.Request) (machine.Response, *network.Blocked) {
	if blocked := t.path(tg, instance, request.Port); blocked != nil {
		return machine.Response{}, blocked
	}
	peer, blocked := t.fleet.Accept(instance, request.Port, false)
	if blocked != nil {
		return machine.Response{}, blocked
	}
	request.Secure = tg.secure
	return t.fleet.Serve(peer.Machine, request)
}

// predictCheck finds how a check of a target would go now.
func (t *Traffic) predictCheck(target *Target, now time.Duration) {
	tg := t.targetGroup(target.Group)
	instance := t.instanceOf(target)
	if reason := t.whyUnused(target, tg, instance); reason != "" {
		target.State = unused
		target.Reason = reason
		target.Streak = 0
		return
	}
	if target.State == unused {
		target.State = initial
		target.Next = now + firstCheck
	}
	request := machine.Request{
		Port:    cmp.Or(tg.checkPort, target.Port),
		Request: httpmsg.Request{Method: http.MethodGet, Path: tg.checkPath},
	}
	response, blocked := t.sendToInstance(tg, instance, request)
	switch {
	case blocked != nil:
		target.Reason = blocked.Reason
	case !matchesStatus(tg.matcher, response.Status):
		target.Reason = fmt.Sprintf("%s answers %d, and the health check wants %s", tg.checkPath, response.Status, tg.matcher)
	default:
		target.Reason = ""
	}
}

// checksToChange is how many more checks like the present one would change the target's state. It is 0 if none would.
func (target *Target) checksToChange(tg *targetGroup) int {
	switch passing := target.Reason == ""; {
	case target.State == unused, target.State == draining:
		return 0
	case passing && target.State == healthy, !passing && target.State == unhealthy:
		return 0
	case passing && target.State == initial:
		return 1
	case passing:
		return max(tg.passes-target.Streak, 1)
	}
	return max(tg.failures-target.Streak, 1)
}

// probe predicts each target's next check, and returns when the first of them changes state, or else to.
func (t *Traffic) probe(from, to time.Duration) time.Duration {
	for i := range t.Targets {
		target := &t.Targets[i]
		if target.State == draining {
			continue
		}
		t.predictCheck(target, from)
		tg := t.targetGroup(target.Group)
		if needed := target.checksToChange(tg); needed > 0 {
			lastCheck := target.Next + time.Duration(needed-1)*tg.interval
			to = min(to, max(lastCheck, from+1))
		}
	}
	return to
}

// check counts the checks that fall due by now, and reports whether any state changed.
func (t *Traffic) check(now time.Duration) (changed bool) {
	t.Targets = slices.DeleteFunc(t.Targets, func(target Target) bool { return target.State == draining && target.Next <= now })
	for i := range t.Targets {
		target := &t.Targets[i]
		if target.State == unused || target.Next > now {
			continue
		}
		tg := t.targetGroup(target.Group)
		checks := int((now-target.Next)/tg.interval) + 1
		needed := target.checksToChange(tg)
		target.Next += time.Duration(checks) * tg.interval
		switch {
		case needed == 0:
			target.Streak = 0
		case checks < needed:
			target.Streak += checks
		case target.Reason == "":
			target.State = healthy
			target.Streak = 0
			changed = true
		default:
			target.State = unhealthy
			target.Streak = 0
			changed = true
		}
	}
	return changed
}

func (t *Traffic) healthIsSteady() bool {
	now := t.sim.Elapsed()
	t.probe(now, now)
	return !slices.ContainsFunc(t.Targets, func(target Target) bool { return target.checksToChange(t.targetGroup(target.Group)) > 0 })
}

// eligible lists the targets that get a group's requests: the healthy ones, or if there are none, all.
func (t *Traffic) eligible(tg *targetGroup) []*Target {
	var passing, others []*Target
	for i := range t.Targets {
		switch target := &t.Targets[i]; {
		case target.Group != tg.arn || target.State == draining || target.State == unused:
		case target.State == healthy:
			passing = append(passing, target)
		default:
			others = append(others, target)
		}
	}
	if passing == nil {
		return others
	}
	return passing
}
