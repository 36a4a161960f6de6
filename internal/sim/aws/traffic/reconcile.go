package traffic

import (
	"cmp"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

func (t *Traffic) wakeGroups() {
	if t.paused && t.sim.Elapsed()-t.ended >= refreshLimit {
		return
	}
	for _, g := range t.Groups {
		if task := t.controllers[g]; task != nil && !task.Done() {
			continue
		}
		if t.controllers == nil {
			t.controllers = map[*ScalingGroup]*sim.Task{}
		}
		t.controllers[g] = t.sim.Go(func() { t.control(g) })
	}
}

// control reconciles a group until it is at rest.
func (t *Traffic) control(g *ScalingGroup) {
	for t.sim.Halted() == nil {
		busy := t.reconcile(g)
		if !busy || !t.keepsReconciling(g) {
			return
		}
		t.sim.Sleep(scalingStep)
	}
}

// keepsReconciling reports whether Auto Scaling goes on with a group, now that the script may have ended.
func (t *Traffic) keepsReconciling(g *ScalingGroup) bool {
	since := t.sim.Elapsed() - t.ended
	return !t.paused || since < restLimit || g.Rollout.Active && since < refreshLimit
}

// reconcile does what Auto Scaling would do now, and reports whether it has more to do later.
func (t *Traffic) reconcile(g *ScalingGroup) (busy bool) {
	g.Members = slices.DeleteFunc(g.Members, func(m Member) bool { return t.cloud.Get("aws_instance", m.ID) == nil })
	for i := range g.Members {
		needsWatching := t.reconcileMember(g, &g.Members[i])
		busy = busy || needsWatching
	}
	wanted := g.desired()
	if g.Rollout.Active {
		wanted = t.advanceRefresh(g)
	} else {
		for g.size() > wanted {
			t.takeOutOfService(g, t.nextToTerminate(g), "the group is larger than its desired capacity")
		}
	}
	for g.size() < wanted && t.sim.Elapsed() >= g.Retry {
		t.launch(g)
	}
	if g.Deleted && len(g.Members) == 0 {
		t.noteCapacity(t.sim.Elapsed())
		t.Groups = slices.DeleteFunc(slices.Clone(t.Groups), func(other *ScalingGroup) bool { return other == g })
	}
	inTransition := slices.ContainsFunc(g.Members, func(m Member) bool { return m.Leaving || m.Since == 0 })
	return busy || inTransition || g.Rollout.Active || g.size() != g.desired()
}

// reconcileMember moves one member along, and reports whether it needs watching.
func (t *Traffic) reconcileMember(g *ScalingGroup, m *Member) bool {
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
		t.takeOutOfService(g, m, "it is "+state)
	case attrs.String("health_check_type") == "ELB" && t.targetsIn(g, *m, unhealthy) > 0:
		if now < m.Since+inSeconds(g.gracePeriod()) {
			return true
		}
		t.takeOutOfService(g, m, "it failed the load balancer's health check")
	default:
		m.Since = cmp.Or(m.Since, now)
		for _, arn := range attrs.Strings("target_group_arns") {
			t.register(arn, m.ID, 0)
		}
	}
	return false
}

// nextToTerminate is the oldest member from an earlier template, or else the oldest.
func (t *Traffic) nextToTerminate(g *ScalingGroup) *Member {
	_, source, _ := t.specification(g) // with no template, every member is from an earlier one
	at := slices.IndexFunc(g.Members, func(m Member) bool { return !m.Leaving && m.Source != source })
	if at < 0 {
		at = slices.IndexFunc(g.Members, func(m Member) bool { return !m.Leaving })
	}
	return &g.Members[at]
}

func (t *Traffic) takeOutOfService(g *ScalingGroup, m *Member, reason string) {
	m.Leaving = true
	t.activity(g, "Terminating %s: %s", m.ID, reason)
	for _, arn := range g.Object.Attrs.Strings("target_group_arns") {
		t.deregister(arn, m.ID)
	}
}
