package github

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

// advance moves every run as far as it can go without time passing.
func (g *GitHub) advance() {
	for moved := true; moved && g.sim.Halted() == nil; {
		moved = false
		for _, r := range g.state.Runs {
			if r.Status != Completed && g.advanceRun(r) {
				moved = true
			}
		}
	}
	g.sim.Notify(&g.changed)
}

func (g *GitHub) advanceRun(r *run) (moved bool) {
	if !r.Holds && conclusionOf(r.Jobs) == "" && !g.acquire(member{run: r}) {
		return false
	}
	for _, j := range slices.Clone(r.Jobs) {
		before := j.Status
		switch {
		case j.Status == Pending && !slices.ContainsFunc(j.Needs, func(id string) bool { return r.result(id) == "" }):
			g.expand(r, j)
		case j.Status == Queued:
			g.admit(r, j)
		}
		moved = moved || j.Status != before
	}
	r.Conclusion = conclusionOf(r.Jobs)
	switch {
	case r.Conclusion != "":
		r.Status = Completed
		if r.Cancelling && r.Conclusion != Failure {
			r.Conclusion = Cancelled
		}
		return true
	case r.has(InProgress):
		r.Status = InProgress
	case r.has(Waiting):
		r.Status = Waiting
	default:
		r.Status = Queued
	}
	return moved
}

const maxJobs = 512

// expand decides whether a job whose needs have ended runs, and makes a job of each entry of its matrix.
func (g *GitHub) expand(r *run, j *job) {
	spec := g.workflowOf(r).Jobs.Find(j.ID)
	scope := g.scope(r, j)
	var combinations []workflow.Combination
	if scope.Condition(spec.If) {
		combinations = scope.Matrix(spec)
	}
	switch {
	case scope.Err != nil:
		g.conclude(r, j, Failure, scope.Err.Error())
		return
	case len(combinations) == 0 && r.Cancelling:
		g.conclude(r, j, Cancelled, r.Reason)
		return
	case len(combinations) == 0:
		g.conclude(r, j, Skipped, "")
		return
	case len(r.Jobs)+len(combinations) > maxJobs:
		g.sim.TooLarge("more than %d jobs in one run", maxJobs)
		return
	}
	members := []*job{j}
	for range combinations[1:] {
		members = append(members, new(*j))
	}
	r.Jobs = slices.Insert(r.Jobs, slices.Index(r.Jobs, j)+1, members[1:]...)
	for i, one := range members {
		one.Index = i
		one.Matrix = combinations[i].Values
		one.Status = Queued
		scope := g.scope(r, one)
		one.Name = cmp.Or(scope.Text(spec.Name), spec.ID)
		if label := combinations[i].Label; label != "" && !strings.Contains(spec.Name, "${{") {
			one.Name += " (" + label + ")"
		}
		one.Environment = scope.Text(spec.Environment.Name)
		one.Tolerated = scope.Flag(spec.ContinueOnError, false)
		one.MaxParallel = max(int(min(scope.Number(spec.Strategy.MaxParallel, maxJobs), maxJobs)), 1)
		g.join(member{r, one}, scope, spec.Concurrency)
	}
}

// admit starts a queued job, unless something holds it back.
func (g *GitHub) admit(r *run, j *job) {
	spec := g.workflowOf(r).Jobs.Find(j.ID)
	busy := slices.DeleteFunc(r.members(j.ID), func(other *job) bool { return other.Status != InProgress && other.Status != Waiting })
	if len(busy) >= j.MaxParallel || !j.Holds && !g.acquire(member{r, j}) {
		return
	}
	rules := g.state.Environments[j.environmentKey()]
	switch {
	case !rules.allow(r.Trigger):
		g.conclude(r, j, Failure, fmt.Sprintf("%q is not allowed to deploy to %s due to environment protection rules.", r.Trigger.refName(), j.Environment))
	case len(rules.Reviewers) > 0 && j.ApprovedBy == "":
		j.Status = Waiting
		j.Reason = fmt.Sprintf("%s needs approval from %s.", j.Environment, strings.Join(rules.Reviewers, " or "))
	default:
		j.Status = InProgress
		j.Reason = ""
		j.Start = g.sim.Elapsed()
		g.sim.Go(func() {
			end := g.sim.Begin(sim.Event{Kind: "job", Object: j.Name, Detail: fmt.Sprintf("%s, run %d", r.Workflow, r.ID)})
			conclusion := g.execute(r, j, spec)
			g.conclude(r, j, conclusion, j.Reason)
			end(j.Conclusion != Success)
			g.advance()
		})
	}
}

func (p protection) allow(cause trigger) bool {
	switch {
	case len(p.Branches)+len(p.Tags) == 0:
		return true
	case strings.HasPrefix(cause.Ref, "refs/tags/"):
		return workflow.Matches(p.Tags, cause.refName())
	}
	return workflow.Matches(p.Branches, strings.TrimPrefix(cause.Ref, "refs/heads/"))
}

func (g *GitHub) conclude(r *run, j *job, conclusion, reason string) {
	if j.Status != InProgress {
		j.Start = g.sim.Elapsed()
	}
	j.Status = Completed
	j.Conclusion = conclusion
	j.Reason = reason
	j.End = g.sim.Elapsed()
	if conclusion == Failure && !j.Tolerated && g.scope(r, j).Flag(g.workflowOf(r).Jobs.Find(j.ID).Strategy.FailFast, true) {
		for _, sibling := range r.members(j.ID) {
			g.cancel(member{r, sibling}, fmt.Sprintf("The strategy was cancelled because %q failed.", j.Name))
		}
	}
}

// member is a job, or with no job a whole run.
type member struct {
	run *run
	job *job
}

func (m member) parts() (place *slot, status string, reason *string) {
	if m.job != nil {
		return &m.job.slot, m.job.Status, &m.job.Reason
	}
	return &m.run.slot, m.run.Status, &m.run.Reason
}

// rivals lists the others in m's concurrency group that have not completed, oldest first.
func (g *GitHub) rivals(m member) (holding, queued []member) {
	own, _, _ := m.parts()
	if own.Group == "" {
		return nil, nil
	}
	for _, r := range g.state.Runs {
		for _, j := range append([]*job{nil}, r.Jobs...) {
			other := member{r, j}
			switch place, status, _ := other.parts(); {
			case other == m || status == Completed || !strings.EqualFold(place.Group, own.Group):
			case place.Holds:
				holding = append(holding, other)
			default:
				queued = append(queued, other)
			}
		}
	}
	return holding, queued
}

const maxQueued = 100

// join puts m in its concurrency group, where it displaces whoever was waiting.
func (g *GitHub) join(m member, scope *workflow.Scope, concurrency workflow.Concurrency) {
	place, _, _ := m.parts()
	place.Group = scope.Text(concurrency.Group)
	holding, queued := g.rivals(m)
	displaced := queued
	switch {
	case scope.Err != nil:
		g.failToStart(m, scope.Err.Error())
		return
	case m.job != nil && slices.Contains(holding, member{run: m.run}):
		g.failToStart(m, fmt.Sprintf("Deadlock: the job and its own workflow are both in the concurrency group %q.", place.Group))
		return
	case scope.Flag(concurrency.CancelInProgress, false):
		displaced = append(displaced, holding...)
	case concurrency.Queue == "max" && len(queued) >= maxQueued:
		displaced = []member{m}
	case concurrency.Queue == "max":
		displaced = nil
	}
	for _, other := range displaced {
		g.cancel(other, fmt.Sprintf("Cancelled because a higher priority request for %q exists.", place.Group))
	}
	if len(holding)+len(queued) == 0 && place.Group != "" {
		place.Holds = true
	}
}

func (g *GitHub) failToStart(m member, reason string) {
	if m.job != nil {
		g.conclude(m.run, m.job, Failure, reason)
		return
	}
	m.run.Status = Completed
	m.run.Conclusion = Failure
	m.run.Reason = reason
	m.run.Jobs = nil
}

// acquire takes m's concurrency group if it is free. Runs are offered it oldest first.
func (g *GitHub) acquire(m member) bool {
	place, _, reason := m.parts()
	holding, _ := g.rivals(m)
	place.Holds = len(holding) == 0
	*reason = ""
	if !place.Holds {
		*reason = fmt.Sprintf("Run %d holds the concurrency group %q.", holding[0].run.ID, place.Group)
	}
	return place.Holds
}

func (g *GitHub) cancel(m member, reason string) {
	r := m.run
	j := m.job
	switch {
	case j == nil:
		r.Cancelling = true
		r.Reason = reason
		for _, j := range r.Jobs {
			// A later job of a run that has started may still ask to run, with always().
			if j.Status != Pending || !r.Holds {
				g.cancel(member{r, j}, reason)
			}
		}
		if !r.Holds {
			r.Status = Completed
			r.Conclusion = Cancelled
		}
	case j.Status == InProgress:
		j.cancelling = true
		j.Reason = reason
	case j.Status != Completed:
		g.conclude(r, j, Cancelled, reason)
	}
}

// abandonInterrupted ends the runs whose jobs were cut off when an earlier command ended.
func (g *GitHub) abandonInterrupted() {
	for _, r := range g.state.Runs {
		if !r.busy() {
			continue
		}
		r.Status = Completed
		r.Conclusion = Cancelled
		r.Reason = "The lab stopped before the run had ended."
		for _, j := range r.Jobs {
			if j.Status != Completed {
				g.conclude(r, j, Cancelled, r.Reason)
			}
		}
	}
}

// settle waits until no job is running.
func (g *GitHub) settle() {
	g.advance()
	g.sim.Await(&g.changed, sim.Forever, func() bool { return !slices.ContainsFunc(g.state.Runs, (*run).busy) })
}

func (r *run) busy() bool { return r.has(InProgress) }

func (r *run) has(status string) bool {
	return slices.ContainsFunc(r.Jobs, func(j *job) bool { return j.Status == status })
}

// approve lets a waiting job go on, and records what its reviewer could have read.
func (g *GitHub) approve(r *run, j *job, reviewer string) {
	j.Status = Queued
	j.ApprovedBy = reviewer
	j.Reviewed = r.view().Planned
	r.Approved = slices.Clone(r.Shown)
}
