package traffic

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// ScalingGroup is what Auto Scaling knows of a group, beyond the group's own attributes.
type ScalingGroup struct {
	// Object is the group as it last was. It outlives the group until the last instance has gone.
	Object  *aws.Object
	Deleted bool
	Members []Member
	Rollout Rollout
	// Trouble is why the last launch failed, and Retry is when to try again.
	Trouble string
	Retry   time.Duration
}

// Member is an instance of a group.
type Member struct {
	ID string
	// Source names the launch template version that it came from.
	Source string
	// Since is when it went into service, or 0.
	Since time.Duration
	// Old marks an instance that a refresh has yet to replace.
	Old bool
	// Leaving says that it has been taken out of service, and will be terminated once it has drained.
	Leaving bool
}

// The kinds of event that Auto Scaling emits, with the group's address.
const (
	// EventLaunch and EventTerminate have an instance as their Object.
	EventLaunch    = "launch"
	EventTerminate = "terminate"
	// EventRefresh marks a change in a refresh's status, which is its Detail.
	EventRefresh = "instance-refresh"
)

const (
	// scalingStep is how often Auto Scaling looks at a group that is not at rest.
	scalingStep = 5 * time.Second
	launchRetry = time.Minute
	// maxMembers is the largest group that the lab will launch.
	maxMembers = 100
	maxHistory = 1000
)

func (g *ScalingGroup) address() string { return cmp.Or(g.Object.Address, g.Object.ID) }

func (g *ScalingGroup) desired() int {
	if g.Deleted {
		return 0
	}
	attrs := g.Object.Attrs
	return min(max(attrs.Int("desired_capacity"), attrs.Int("min_size")), attrs.Int("max_size"))
}

// gracePeriod is in seconds.
func (g *ScalingGroup) gracePeriod() int {
	return intOr(g.Object.Attrs, "health_check_grace_period", 300)
}

// count leaves out the members that are leaving.
func (g *ScalingGroup) count(counts func(Member) bool) (n int) {
	for _, member := range g.Members {
		if !member.Leaving && counts(member) {
			n++
		}
	}
	return n
}

func (g *ScalingGroup) size() int { return g.count(func(Member) bool { return true }) }

func (t *Traffic) groupOf(object *aws.Object) *ScalingGroup {
	for _, g := range t.Groups {
		if g.Object.Serial == object.Serial {
			return g
		}
	}
	g := &ScalingGroup{Object: object}
	t.Groups = append(t.Groups, g)
	return g
}

// scale reacts to a change of a group, and waits as the AWS provider does.
func (t *Traffic) scale(before, after *aws.Object) error {
	g := t.groupOf(cmp.Or(after, before))
	defer t.wakeGroups()
	if after == nil {
		t.endRefresh(g, refreshCancelled, "The group was deleted.")
		g.Deleted = true
		t.reconcile(g)
		return t.awaitEmpty(g)
	}
	for _, name := range []string{"instance_maintenance_policy", "suspended_processes"} {
		if len(after.Attrs.List(name)) > 0 {
			return t.sim.NotSimulated("%s on an Auto Scaling group", name)
		}
	}
	g.Object = after
	g.Retry = 0
	if g.desired() > maxMembers {
		return t.sim.TooLarge("an Auto Scaling group of more than %d instances", maxMembers)
	}
	if before == nil {
		return t.awaitCapacity(g, max(after.Attrs.Int("min_elb_capacity"), after.Attrs.Int("wait_for_elb_capacity")))
	}
	for _, arn := range before.Attrs.Strings("target_group_arns") {
		for _, member := range g.Members {
			if !slices.Contains(after.Attrs.Strings("target_group_arns"), arn) {
				t.deregister(arn, member.ID)
			}
		}
	}
	t.considerRefresh(g, before)
	if changed(before, after, "desired_capacity", "min_size") {
		return t.awaitCapacity(g, after.Attrs.Int("wait_for_elb_capacity"))
	}
	return nil
}

func changed(before, after *aws.Object, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return !reflect.DeepEqual(before.Attrs[name], after.Attrs[name]) })
}

func (t *Traffic) awaitEmpty(g *ScalingGroup) error {
	return t.await(g, 2*time.Hour, func() string {
		if len(g.Members) > 0 {
			return "instances are still draining"
		}
		return ""
	})
}

func (t *Traffic) awaitCapacity(g *ScalingGroup, balanced int) error {
	timeout, _ := time.ParseDuration(cmp.Or(g.Object.Attrs.String("wait_for_capacity_timeout"), "10m"))
	if timeout <= 0 {
		return nil
	}
	return t.await(g, timeout, func() string {
		if running := g.count(func(m Member) bool { return m.Since > 0 }); running < g.desired() {
			return fmt.Sprintf("want at least %d healthy instance(s) in Auto Scaling Group, have %d. %s",
				g.desired(), running, g.Trouble)
		}
		if passing := g.count(func(m Member) bool { return t.healthyInAll(g, m) }); passing < balanced {
			return fmt.Sprintf("want at least %d healthy instance(s) registered to Load Balancer, have %d. %s",
				balanced, passing, t.healthFailure(g))
		}
		return ""
	})
}

// await waits until missing has nothing to report.
func (t *Traffic) await(g *ScalingGroup, timeout time.Duration, missing func() string) error {
	t.wakeGroups()
	for deadline := t.sim.Elapsed() + timeout; missing() != "" && t.sim.Halted() == nil; t.sim.Sleep(scalingStep) {
		if t.sim.Elapsed() >= deadline {
			return fmt.Errorf("waiting for Auto Scaling Group (%s) capacity satisfied: timeout after %s: %s",
				g.Object.ID, timeout, missing())
		}
	}
	return nil
}

// targetsIn counts the target groups in which a member has that state.
func (t *Traffic) targetsIn(g *ScalingGroup, member Member, state string) int {
	found := 0
	for _, arn := range g.Object.Attrs.Strings("target_group_arns") {
		if target := t.target(arn, member.ID); target != nil && target.State == state {
			found++
		}
	}
	return found
}

// healthyInAll is false for a group with no target groups.
func (t *Traffic) healthyInAll(g *ScalingGroup, member Member) bool {
	found := t.targetsIn(g, member, healthy)
	return found > 0 && found == len(g.Object.Attrs.Strings("target_group_arns"))
}

// healthFailure explains the first failing health check among a group's members.
func (t *Traffic) healthFailure(g *ScalingGroup) string {
	for _, target := range t.Targets {
		if target.Reason != "" && slices.ContainsFunc(g.Members, func(m Member) bool { return m.ID == target.ID }) {
			return "Health check: " + target.Reason + "."
		}
	}
	return ""
}
