package traffic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/network"
)

// topology caches what follows from the account's objects, until any of them changes.
type topology struct {
	revision     int
	groups       map[string]*targetGroup
	paths        map[pathKey]*network.Blocked
	destinations map[string]destination
	answers      []network.Answer
}

type pathKey struct {
	group, instance string
	port            int
}

func (t *Traffic) currentTopology() *topology {
	if t.topology.groups == nil || t.topology.revision != t.cloud.Revision() {
		t.topology = topology{
			revision:     t.cloud.Revision(),
			groups:       map[string]*targetGroup{},
			paths:        map[pathKey]*network.Blocked{},
			destinations: map[string]destination{},
		}
	}
	return &t.topology
}

// targetGroup is a target group's settings.
type targetGroup struct {
	arn, label string
	port       int
	secure     bool
	// balancer is nil if no listener forwards to the group, which then gets no health checks.
	balancer *aws.Object
	zones    []string
	// sticky is how long a client stays with one target, or 0.
	sticky, drain time.Duration

	checkPath, matcher string
	// checkPort is 0 for the target's own.
	checkPort        int
	interval         time.Duration
	passes, failures int
}

func inSeconds(count int) time.Duration { return time.Duration(count) * time.Second }

// intOr returns an attribute, or its default if it is not set.
func intOr(attrs aws.Attrs, name string, otherwise int) int {
	if attrs.String(name) == "" && attrs.Int(name) == 0 && attrs[name] != 0.0 {
		return otherwise
	}
	return attrs.Int(name)
}

// targetGroup returns the target group with that ARN. One that is gone has no balancer.
func (t *Traffic) targetGroup(arn string) *targetGroup {
	groups := t.currentTopology().groups
	if groups[arn] != nil {
		return groups[arn]
	}
	tg := &targetGroup{arn: arn, label: arn}
	groups[arn] = tg
	group := t.cloud.First("aws_lb_target_group", "arn", arn)
	if group == nil {
		return tg
	}
	attrs := group.Attrs
	health := group.Attrs.Block("health_check")
	stickiness := group.Attrs.Block("stickiness")
	tg.label = cmp.Or(group.Address, attrs.String("name"))
	tg.port = attrs.Int("port")
	tg.secure = attrs.String("protocol") == "HTTPS"
	tg.drain = inSeconds(intOr(attrs, "deregistration_delay", 300))
	if stickiness != nil && stickiness["enabled"] != false {
		tg.sticky = inSeconds(cmp.Or(stickiness.Int("cookie_duration"), 86400))
	}
	tg.checkPath = cmp.Or(health.String("path"), "/")
	tg.matcher = cmp.Or(health.String("matcher"), "200")
	tg.checkPort, _ = strconv.Atoi(health.String("port")) // "traffic-port" is no number
	tg.interval = inSeconds(max(cmp.Or(health.Int("interval"), 30), 1))
	tg.passes = cmp.Or(health.Int("healthy_threshold"), 5)
	tg.failures = cmp.Or(health.Int("unhealthy_threshold"), 2)
	tg.balancer = t.balancerOf(arn)
	if tg.balancer != nil {
		for _, id := range tg.balancer.Attrs.Strings("subnets") {
			if subnet := t.cloud.Lookup("aws_subnet", group.Region, id); subnet != nil {
				tg.zones = append(tg.zones, subnet.Attrs.String("availability_zone"))
			}
		}
	}
	return tg
}

func (t *Traffic) balancerOf(arn string) *aws.Object {
	for _, listener := range t.cloud.List("aws_lb_listener") {
		actions := listener.Attrs.Blocks("default_action")
		for _, rule := range t.cloud.Where("aws_lb_listener_rule", "listener_arn", listener.Attrs.String("arn")) {
			actions = append(actions, rule.Attrs.Blocks("action")...)
		}
		for _, action := range actions {
			if slices.ContainsFunc(weights(action), func(w weight) bool { return w.arn == arn }) {
				return t.cloud.First("aws_lb", "arn", listener.Attrs.String("load_balancer_arn"))
			}
		}
	}
	return nil
}

// path says what stops a group's load balancer from reaching a port of an instance.
func (t *Traffic) path(tg *targetGroup, instance *aws.Object, port int) *network.Blocked {
	paths := t.currentTopology().paths
	key := pathKey{tg.arn, instance.ID, port}
	blocked, known := paths[key]
	if !known {
		blocked = t.fleet.Network.ReachInside(network.Source{Object: tg.balancer}, instance, port)
		paths[key] = blocked
	}
	return blocked
}

// matchesStatus reads a matcher such as "200", "200,302" or "200-299".
func matchesStatus(matcher string, status int) bool {
	for codes := range strings.SplitSeq(matcher, ",") {
		first, last, _ := strings.Cut(strings.TrimSpace(codes), "-")
		low, _ := strconv.Atoi(first)
		high, _ := strconv.Atoi(cmp.Or(last, first))
		if low <= status && status <= high {
			return true
		}
	}
	return false
}
