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
			if r.Status == Completed {
				continue
			}
			runMoved := g.advanceRun(r)
			moved = moved || runMoved
		}
	}
	g.sim.Notify(&g.changed)
}

func (g *GitHub) advanceRun(r *RunState) (moved bool) {
	if !r.Holds && conclusionOf(r.Jobs) == "" {
		g.acquire(member{run: r})
		if !r.Holds {
			return false
		}
	}
	for _, j := range slices.Clone(r.Jobs) {
		before := j.Status
		switch {
		case j.Status == Pending && r.needsHaveEnded(j):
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
func (g *GitHub) expand(r *RunState, j *JobState) {
	spec := g.specOf(r, j)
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
	jobs := []*JobState{j}
	for range combinations[1:] {
		jobs = append(jobs, new(*j))
	}
	r.Jobs = slices.Insert(r.Jobs, slices.Index(r.Jobs, j)+1, jobs[1:]...)
	for i, one := range jobs {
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
		parallel := min(scope.Number(spec.Strategy.MaxParallel, maxJobs), maxJobs)
		one.MaxParallel = max(int(parallel), 1)
		g.join(member{r, one}, scope, spec.Concurrency)
	}
}

// admit starts a queued job, unless something holds it back.
func (g *GitHub) admit(r *RunState, j *JobState) {
	active := 0
	for _, sibling := range r.jobsWithID(j.ID) {
		if sibling.Status == InProgress || sibling.Status == Waiting {
			active++
		}
	}
	if active >= j.MaxParallel {
		return
	}
	if !j.Holds {
		g.acquire(member{r, j})
		if !j.Holds {
			return
		}
	}
	rules := g.state.Environments[j.environmentKey()]
	switch {
	case !rules.allow(r.Trigger):
		const refusal = "%q is not allowed to deploy to %s due to environment protection rules."
		g.conclude(r, j, Failure, fmt.Sprintf(refusal, r.Trigger.refName(), j.Environment))
	case len(rules.Reviewers) > 0 && j.ApprovedBy == "":
		j.Status = Waiting
		j.Reason = fmt.Sprintf("%s needs approval from %s.", j.Environment, strings.Join(rules.Reviewers, " or "))
	default:
		g.startJob(r, j)
	}
}

func (g *GitHub) startJob(r *RunState, j *JobState) {
	spec := g.specOf(r, j)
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

func (p Protection) allow(cause Trigger) bool {
	switch {
	case len(p.Branches)+len(p.Tags) == 0:
		return true
	case strings.HasPrefix(cause.Ref, tagPrefix):
		return workflow.Matches(p.Tags, cause.refName())
	}
	return workflow.Matches(p.Branches, strings.TrimPrefix(cause.Ref, branchPrefix))
}

func (g *GitHub) conclude(r *RunState, j *JobState, conclusion, reason string) {
	if j.Status != InProgress {
		j.Start = g.sim.Elapsed()
	}
	j.Status = Completed
	j.Conclusion = conclusion
	j.Reason = reason
	j.End = g.sim.Elapsed()
	if j.failed() && g.scope(r, j).Flag(g.specOf(r, j).Strategy.FailFast, true) {
		for _, sibling := range r.jobsWithID(j.ID) {
			g.cancel(member{r, sibling}, fmt.Sprintf("The strategy was cancelled because %q failed.", j.Name))
		}
	}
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
	g.sim.Await(&g.changed, sim.Forever, func() bool { return !slices.ContainsFunc(g.state.Runs, (*RunState).busy) })
}

// approve lets a waiting job go on, and records what its reviewer could have read.
func (g *GitHub) approve(r *RunState, j *JobState, reviewer string) {
	j.Status = Queued
	j.ApprovedBy = reviewer
	j.Reviewed = r.view().Planned
	r.Approved = slices.Clone(r.Shown)
}
