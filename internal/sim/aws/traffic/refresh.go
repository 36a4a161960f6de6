package traffic

import (
	"cmp"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// Rollout is the working state of an instance refresh.
type Rollout struct {
	Active bool
	ID     string
	// Preferences is the refresh's preferences block.
	Preferences aws.Attrs
	RollingBack bool
	// Total is how many instances there were to replace, and Replaced how many have a ready successor.
	Total    int
	Replaced int
	// Checkpoints counts those passed. Nothing is replaced before Resume.
	Checkpoints int
	Resume      time.Duration
	// Progress is when Replaced last grew.
	Progress time.Duration
}

// The statuses of a refresh.
const (
	refreshInProgress         = "InProgress"
	refreshSuccessful         = "Successful"
	refreshFailed             = "Failed"
	refreshCancelled          = "Cancelled"
	refreshRollbackInProgress = "RollbackInProgress"
	refreshRollbackSuccessful = "RollbackSuccessful"
	refreshRollbackFailed     = "RollbackFailed"
)

// timeout is how long a refresh goes on trying without getting anywhere. A rollback's is illustrative.
func (r *Rollout) timeout() time.Duration {
	if r.RollingBack {
		return 10 * time.Minute
	}
	return time.Hour
}

// considerRefresh starts a refresh if the update is one for which the AWS provider would.
func (t *Traffic) considerRefresh(g *ScalingGroup, before *aws.Object) {
	block := g.Object.Attrs.Block("instance_refresh")
	triggers := append(block.Strings("triggers"), "launch_template")
	if block != nil && changed(before, g.Object, triggers...) {
		t.endRefresh(g, refreshCancelled, "The group was updated.")
		t.startRefresh(g, block.Block("preferences"))
	}
}

func (t *Traffic) startRefresh(g *ScalingGroup, preferences aws.Attrs) {
	if preferences.Block("alarm_specification") != nil {
		t.sim.NotSimulated("an instance refresh that watches alarms")
	}
	g.Rollout = Rollout{Active: true, ID: t.sim.UUID(), Preferences: preferences}
	t.markOld(g, preferences.Bool("skip_matching"))
	t.history(g, func(h *History) {
		h.Refreshes = append(h.Refreshes, Refresh{ID: g.Rollout.ID, Start: t.fleet.Seconds()})
	})
	t.setRefreshStatus(g, refreshInProgress, "")
}

func (t *Traffic) markOld(g *ScalingGroup, skipMatching bool) {
	_, source, _ := t.specification(g) // with no template, no member matches
	for i, m := range g.Members {
		g.Members[i].Old = !skipMatching || m.Source != source
	}
	g.Rollout.Total = g.count(func(m Member) bool { return m.Old })
	g.Rollout.Replaced = 0
	g.Rollout.Progress = t.sim.Elapsed()
}

func (t *Traffic) editRefresh(g *ScalingGroup, edit func(*Refresh)) {
	refreshes := t.Histories[g.address()].Refreshes
	if at := slices.IndexFunc(refreshes, func(r Refresh) bool { return r.ID == g.Rollout.ID }); at >= 0 {
		edit(&refreshes[at])
	}
}

func (t *Traffic) setRefreshStatus(g *ScalingGroup, status, reason string) {
	t.editRefresh(g, func(r *Refresh) {
		r.Status = status
		r.Reason = cmp.Or(reason, r.Reason)
	})
	t.sim.Emit(sim.Event{Kind: EventRefresh, Address: g.Object.Address, Object: g.Rollout.ID, Detail: status, Failed: reason != ""})
}

func (t *Traffic) endRefresh(g *ScalingGroup, status, reason string) {
	if !g.Rollout.Active {
		return
	}
	t.setRefreshStatus(g, status, reason)
	t.editRefresh(g, func(r *Refresh) { r.End = t.fleet.Seconds() })
	g.Rollout = Rollout{}
	for i := range g.Members {
		g.Members[i].Old = false
	}
}

// ready reports whether a refresh can count on a member. Only a group whose health_check_type is
// ELB asks the load balancer.
func (t *Traffic) ready(g *ScalingGroup, m Member) bool {
	attrs := g.Object.Attrs
	groupWarmup := cmp.Or(attrs.Int("default_instance_warmup"), g.gracePeriod())
	warmup := inSeconds(intOr(g.Rollout.Preferences, "instance_warmup", groupWarmup))
	warm := m.Old || t.sim.Elapsed() >= m.Since+warmup
	asksBalancer := attrs.String("health_check_type") == "ELB" && len(attrs.List("target_group_arns")) > 0
	return m.Since > 0 && warm && (!asksBalancer || t.healthyInAll(g, m))
}

// advanceRefresh takes out of service what a refresh may replace now, and returns how many instances the group should have.
func (t *Traffic) advanceRefresh(g *ScalingGroup) int {
	r := &g.Rollout
	desired := g.desired()
	old := g.count(func(m Member) bool { return m.Old })
	warming := g.count(func(m Member) bool { return !m.Old && !t.ready(g, m) })
	fresh := g.size() - old - warming
	t.noteProgress(g, min(r.Total-old, max(r.Total-(desired-fresh), 0)))
	keep := r.Total - t.allowance(g)
	if old <= keep && warming == 0 && g.size() >= desired {
		t.reachCheckpoint(g)
		return desired
	}
	if t.sim.Elapsed() >= max(r.Progress, r.Resume)+r.timeout() {
		t.failRefresh(g)
		return desired
	}
	floor, ceiling := r.limits(desired)
	spare := g.count(func(m Member) bool { return t.ready(g, m) }) - floor
	for i := range g.Members {
		m := &g.Members[i]
		wasReady := t.ready(g, *m)
		if !m.Old || m.Leaving || old <= keep || wasReady && spare <= 0 {
			continue
		}
		old--
		if wasReady {
			spare--
		}
		t.takeOutOfService(g, m, "an instance refresh replaces it")
	}
	return max(desired, min(ceiling, desired+old-keep))
}

// percentOf rounds up.
func percentOf(count, percent int) int { return (count*percent + 99) / 100 }

// limits are the fewest ready instances, and the most instances, that the refresh allows.
func (r *Rollout) limits(desired int) (floor, ceiling int) {
	minHealthy := intOr(r.Preferences, "min_healthy_percentage", 90)
	floor = percentOf(desired, minHealthy)
	ceiling = percentOf(desired, cmp.Or(r.Preferences.Int("max_healthy_percentage"), 100))
	// Limits that leave no room still replace one instance at a time. Only 100% launches before it terminates.
	switch {
	case floor < ceiling:
		return floor, ceiling
	case minHealthy == 100:
		return floor, ceiling + 1
	}
	return floor - 1, ceiling
}

func (t *Traffic) noteProgress(g *ScalingGroup, replaced int) {
	r := &g.Rollout
	if replaced > r.Replaced {
		r.Replaced = replaced
		r.Progress = t.sim.Elapsed()
	}
	if !r.RollingBack {
		t.editRefresh(g, func(refresh *Refresh) {
			refresh.Replaced = r.Replaced
			refresh.Percent = 100
			if r.Total > 0 {
				refresh.Percent = 100 * r.Replaced / r.Total
			}
		})
	}
}

func (r *Rollout) checkpoints() []int {
	var percentages []int
	for _, percentage := range r.Preferences.List("checkpoint_percentages") {
		number, _ := percentage.(float64)
		percentages = append(percentages, int(number))
	}
	if percentages == nil || r.RollingBack {
		return []int{100}
	}
	return percentages
}

// allowance is how many instances may have been replaced by now.
func (t *Traffic) allowance(g *ScalingGroup) int {
	r := &g.Rollout
	checkpoint := r.Checkpoints
	if t.sim.Elapsed() < r.Resume {
		checkpoint--
	}
	return percentOf(r.Total, r.checkpoints()[checkpoint])
}

func (t *Traffic) reachCheckpoint(g *ScalingGroup) {
	switch r := &g.Rollout; {
	case t.sim.Elapsed() < r.Resume:
	case r.Checkpoints+1 < len(r.checkpoints()):
		r.Checkpoints++
		r.Resume = t.sim.Elapsed() + inSeconds(intOr(r.Preferences, "checkpoint_delay", 3600))
	case r.RollingBack:
		t.endRefresh(g, refreshRollbackSuccessful, "")
	default:
		t.endRefresh(g, refreshSuccessful, "")
	}
}

func (t *Traffic) failRefresh(g *ScalingGroup) {
	r := &g.Rollout
	reason := "New instances did not become healthy. " + cmp.Or(g.Trouble, t.healthFailure(g))
	switch {
	case r.RollingBack:
		t.endRefresh(g, refreshRollbackFailed, reason)
		return
	case !r.Preferences.Bool("auto_rollback"):
		t.endRefresh(g, refreshFailed, reason)
		return
	}
	// A rollback returns to what the group held when the refresh began. The AWS provider stores the
	// new template version before it starts one, so that is the version which has just failed.
	r.RollingBack = true
	r.Checkpoints = 0
	r.Resume = 0
	g.Retry = 0
	t.markOld(g, true)
	t.setRefreshStatus(g, refreshRollbackInProgress, reason)
}
