package traffic

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// ScalingGroup is what Auto Scaling knows of a group, beyond the group's own attributes.
type ScalingGroup struct {
	// Object is the group as it last was. It outlives the group until the last instance has gone.
	Object  *aws.Object `json:"object"`
	Deleted bool        `json:"deleted,omitempty"`
	Members []Member    `json:"members"`
	Rollout Rollout     `json:"rollout,omitzero"`
	// Trouble is why the last launch failed, and Retry is when to try again.
	Trouble string        `json:"trouble,omitempty"`
	Retry   time.Duration `json:"retry,omitempty"`
}

// Member is an instance of a group.
type Member struct {
	ID string `json:"id"`
	// Source names the launch template version that it came from.
	Source string `json:"source"`
	// Since is when it went into service, or 0.
	Since time.Duration `json:"since,omitempty"`
	// Old marks an instance that a refresh has yet to replace.
	Old bool `json:"old,omitempty"`
	// Leaving says that it has been taken out of service, and will be terminated once it has drained.
	Leaving bool `json:"leaving,omitempty"`
}

// History is the past of the groups at one Terraform address.
type History struct {
	Capacity []Capacity `json:"capacity"`
	// Mark is the entry of Capacity that held when the latest lab command began.
	Mark       int       `json:"mark"`
	Refreshes  []Refresh `json:"refreshes"`
	Activities []string  `json:"activities"`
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

func (g *ScalingGroup) count(counts func(Member) bool) (n int) {
	for _, member := range g.Members {
		if !member.Leaving && counts(member) {
			n++
		}
	}
	return n
}

func (g *ScalingGroup) size() int { return g.count(func(Member) bool { return true }) }

func (t *Traffic) history(g *ScalingGroup, edit func(*History)) {
	history := t.Histories[g.address()]
	edit(&history)
	if t.Histories == nil {
		t.Histories = map[string]History{}
	}
	t.Histories[g.address()] = history
}

func (t *Traffic) activity(g *ScalingGroup, format string, args ...any) {
	t.history(g, func(h *History) {
		h.Activities = append(h.Activities[max(0, len(h.Activities)+1-maxHistory):], fmt.Sprintf(format, args...))
	})
}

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
		t.endRefresh(g, "Cancelled", "The group was deleted.")
		g.Deleted = true
		t.step(g)
		return t.await(g, 2*time.Hour, func() string { return map[bool]string{true: "instances are still draining"}[len(g.Members) > 0] })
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

func (t *Traffic) awaitCapacity(g *ScalingGroup, balanced int) error {
	timeout, _ := time.ParseDuration(cmp.Or(g.Object.Attrs.String("wait_for_capacity_timeout"), "10m"))
	if timeout <= 0 {
		return nil
	}
	return t.await(g, timeout, func() string {
		if running := g.count(func(m Member) bool { return m.Since > 0 }); running < g.desired() {
			return fmt.Sprintf("want at least %d healthy instance(s) in Auto Scaling Group, have %d. %s", g.desired(), running, g.Trouble)
		}
		if well := g.count(func(m Member) bool { return t.inBalancer(g, m, healthy) }); well < balanced {
			return fmt.Sprintf("want at least %d healthy instance(s) registered to Load Balancer, have %d. %s", balanced, well, t.sickness(g))
		}
		return ""
	})
}

// await waits until lack has nothing to report.
func (t *Traffic) await(g *ScalingGroup, timeout time.Duration, lack func() string) error {
	t.wakeGroups()
	for deadline := t.sim.Elapsed() + timeout; lack() != "" && t.sim.Halted() == nil; t.sim.Sleep(scalingStep) {
		if t.sim.Elapsed() >= deadline {
			return fmt.Errorf("waiting for Auto Scaling Group (%s) capacity satisfied: timeout after %s: %s", g.Object.ID, timeout, lack())
		}
	}
	return nil
}

// inBalancer reports whether a member is healthy in all of its target groups, or unhealthy in any.
func (t *Traffic) inBalancer(g *ScalingGroup, member Member, state string) bool {
	arns := g.Object.Attrs.Strings("target_group_arns")
	found := 0
	for _, arn := range arns {
		if target := t.target(arn, member.ID); target != nil && target.State == state {
			found++
		}
	}
	return found > 0 && (state == unhealthy || found == len(arns))
}

// sickness explains the first failing health check among a group's members.
func (t *Traffic) sickness(g *ScalingGroup) string {
	for _, target := range t.Targets {
		if target.Reason != "" && slices.ContainsFunc(g.Members, func(m Member) bool { return m.ID == target.ID }) {
			return "Health check: " + target.Reason + "."
		}
	}
	return ""
}

func (t *Traffic) wakeGroups() {
	for _, g := range t.Groups {
		if task := t.controllers[g]; task != nil && !task.Done() || t.paused && t.sim.Elapsed()-t.ended >= refreshLimit {
			continue
		}
		if t.controllers == nil {
			t.controllers = map[*ScalingGroup]*sim.Task{}
		}
		t.controllers[g] = t.sim.Go(func() {
			for t.sim.Halted() == nil && t.step(g) && t.mayGoOn(g) {
				t.sim.Sleep(scalingStep)
			}
		})
	}
}

// mayGoOn reports whether a group is still tended, now that the script may have ended.
func (t *Traffic) mayGoOn(g *ScalingGroup) bool {
	since := t.sim.Elapsed() - t.ended
	return !t.paused || since < restLimit || g.Rollout.Active && since < refreshLimit
}

// step does what Auto Scaling would do now, and reports whether it has more to do later.
func (t *Traffic) step(g *ScalingGroup) (busy bool) {
	g.Members = slices.DeleteFunc(g.Members, func(m Member) bool { return t.cloud.Get("aws_instance", m.ID) == nil })
	for i := range g.Members {
		busy = t.tend(g, &g.Members[i]) || busy
	}
	wanted := g.desired()
	if g.Rollout.Active {
		wanted = t.roll(g)
	} else {
		for g.size() > wanted {
			t.retire(g, t.leastWanted(g), "the group is larger than its desired capacity")
		}
	}
	for g.size() < wanted && t.sim.Elapsed() >= g.Retry {
		t.launch(g)
	}
	if g.Deleted && len(g.Members) == 0 {
		t.noteCapacity(t.sim.Elapsed())
		t.Groups = slices.DeleteFunc(slices.Clone(t.Groups), func(other *ScalingGroup) bool { return other == g })
	}
	return busy || g.Rollout.Active || g.size() != g.desired() || slices.ContainsFunc(g.Members, func(m Member) bool { return m.Leaving || m.Since == 0 })
}

// tend moves one member along, and reports whether it needs watching.
func (t *Traffic) tend(g *ScalingGroup, m *Member) bool {
	instance := t.cloud.Get("aws_instance", m.ID)
	attrs := g.Object.Attrs
	now := t.sim.Elapsed()
	switch state := instance.Attrs.String("instance_state"); {
	case m.Leaving:
		drains := slices.ContainsFunc(t.Targets, func(target Target) bool { return target.ID == m.ID })
		if !drains && state != aws.ShuttingDown {
			t.sim.Emit(sim.Event{Kind: EventTerminate, Address: g.Object.Address, Object: m.ID})
			_ = t.cloud.Terminate(instance) // a group's instances have no termination protection
		}
	case state == aws.Pending:
	case state != aws.Running:
		t.retire(g, m, "it is "+state)
	case attrs.String("health_check_type") == "ELB" && t.inBalancer(g, *m, unhealthy):
		if now < m.Since+inSeconds(intOr(attrs, "health_check_grace_period", 300)) {
			return true
		}
		t.retire(g, m, "it failed the load balancer's health check")
	default:
		m.Since = cmp.Or(m.Since, now)
		for _, arn := range attrs.Strings("target_group_arns") {
			t.register(arn, m.ID, 0)
		}
	}
	return false
}

// leastWanted is the oldest member from an earlier template, or else the oldest.
func (t *Traffic) leastWanted(g *ScalingGroup) *Member {
	_, source, _ := t.specification(g) // with no template, every member is from an earlier one
	at := slices.IndexFunc(g.Members, func(m Member) bool { return !m.Leaving && m.Source != source })
	if at < 0 {
		at = slices.IndexFunc(g.Members, func(m Member) bool { return !m.Leaving })
	}
	return &g.Members[at]
}

func (t *Traffic) retire(g *ScalingGroup, m *Member, reason string) {
	m.Leaving = true
	t.activity(g, "Terminating %s: %s", m.ID, reason)
	for _, arn := range g.Object.Attrs.Strings("target_group_arns") {
		t.deregister(arn, m.ID)
	}
}

// noteCapacity records the size of the groups at each address, where it has changed.
func (t *Traffic) noteCapacity(now time.Duration) {
	for _, g := range t.Groups {
		entry := Capacity{Time: now.Seconds()}
		for _, sibling := range t.Groups {
			if sibling.address() == g.address() {
				entry.Instances += sibling.size()
				entry.Serving += t.serving(sibling)
			}
		}
		past := t.Histories[g.address()].Capacity
		if n := len(past); n == 0 || past[n-1].Instances != entry.Instances || past[n-1].Serving != entry.Serving {
			t.history(g, func(h *History) {
				dropped := max(0, n+1-maxHistory)
				h.Capacity = append(h.Capacity[dropped:], entry)
				h.Mark = max(h.Mark-dropped, 0)
			})
		}
	}
}

// serving counts the members that are healthy in their target groups, or with none, that have booted.
func (t *Traffic) serving(g *ScalingGroup) int {
	balanced := len(g.Object.Attrs.List("target_group_arns")) > 0
	return g.count(func(member Member) bool {
		m := t.fleet.Machines[member.ID]
		if m == nil || !m.On {
			return false
		}
		return balanced && t.inBalancer(g, member, healthy) || !balanced && m.LastBoot().End > 0
	})
}
