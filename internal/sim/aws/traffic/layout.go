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

// layout caches what follows from the account's objects, until any of them changes.
type layout struct {
	revision int
	pools    map[string]*pool
	paths    map[pathKey]*network.Blocked
	entries  map[string]entry
	answers  []network.Answer
}

type pathKey struct {
	pool, instance string
	port           int
}

func (t *Traffic) current() *layout {
	if t.layout.pools == nil || t.layout.revision != t.cloud.Revision() {
		t.layout = layout{
			revision: t.cloud.Revision(), pools: map[string]*pool{},
			paths: map[pathKey]*network.Blocked{}, entries: map[string]entry{},
		}
	}
	return &t.layout
}

// pool is a target group's settings.
type pool struct {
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

// pool returns the target group with that ARN. One that is gone has no balancer.
func (t *Traffic) pool(arn string) *pool {
	pools := t.current().pools
	if pools[arn] != nil {
		return pools[arn]
	}
	p := &pool{arn: arn, label: arn}
	pools[arn] = p
	group := t.cloud.First("aws_lb_target_group", "arn", arn)
	if group == nil {
		return p
	}
	attrs := group.Attrs
	health := group.Attrs.Block("health_check")
	stickiness := group.Attrs.Block("stickiness")
	p.label = cmp.Or(group.Address, attrs.String("name"))
	p.port = attrs.Int("port")
	p.secure = attrs.String("protocol") == "HTTPS"
	p.drain = inSeconds(intOr(attrs, "deregistration_delay", 300))
	if stickiness != nil && stickiness["enabled"] != false {
		p.sticky = inSeconds(cmp.Or(stickiness.Int("cookie_duration"), 86400))
	}
	p.checkPath = cmp.Or(health.String("path"), "/")
	p.matcher = cmp.Or(health.String("matcher"), "200")
	p.checkPort, _ = strconv.Atoi(health.String("port")) // "traffic-port" is no number
	p.interval = inSeconds(max(cmp.Or(health.Int("interval"), 30), 1))
	p.passes = cmp.Or(health.Int("healthy_threshold"), 5)
	p.failures = cmp.Or(health.Int("unhealthy_threshold"), 2)
	p.balancer = t.balancerOf(arn)
	if p.balancer != nil {
		for _, id := range p.balancer.Attrs.Strings("subnets") {
			if subnet := t.cloud.Lookup("aws_subnet", group.Region, id); subnet != nil {
				p.zones = append(p.zones, subnet.Attrs.String("availability_zone"))
			}
		}
	}
	return p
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
func (t *Traffic) path(p *pool, instance *aws.Object, port int) *network.Blocked {
	paths := t.current().paths
	key := pathKey{p.arn, instance.ID, port}
	blocked, known := paths[key]
	if !known {
		blocked = t.fleet.Network.ReachInside(network.Source{Object: p.balancer}, instance, port)
		paths[key] = blocked
	}
	return blocked
}

// matches reads a matcher such as "200", "200,302" or "200-299".
func matches(matcher string, status int) bool {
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
