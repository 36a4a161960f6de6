package github

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

// member is what joins a concurrency group: a job, or with no job a whole run.
type member struct {
	run *RunState
	job *JobState
}

func (m member) slot() *slot {
	if m.job != nil {
		return &m.job.slot
	}
	return &m.run.slot
}

func (m member) status() string {
	if m.job != nil {
		return m.job.Status
	}
	return m.run.Status
}

func (m member) setReason(reason string) {
	if m.job != nil {
		m.job.Reason = reason
	} else {
		m.run.Reason = reason
	}
}

// members lists the run itself, and then its jobs.
func (r *RunState) members() []member {
	all := []member{{run: r}}
	for _, j := range r.Jobs {
		all = append(all, member{r, j})
	}
	return all
}

// othersInGroup lists the others in m's concurrency group that have not completed, oldest first.
func (g *GitHub) othersInGroup(m member) (holding, queued []member) {
	group := m.slot().Group
	if group == "" {
		return nil, nil
	}
	for _, r := range g.state.Runs {
		for _, other := range r.members() {
			if other == m || other.status() == Completed || !strings.EqualFold(other.slot().Group, group) {
				continue
			}
			if other.slot().Holds {
				holding = append(holding, other)
			} else {
				queued = append(queued, other)
			}
		}
	}
	return holding, queued
}

const maxQueued = 100

// join puts m in its concurrency group, where it displaces whoever was waiting.
func (g *GitHub) join(m member, scope *workflow.Scope, concurrency workflow.Concurrency) {
	own := m.slot()
	own.Group = scope.Text(concurrency.Group)
	holding, queued := g.othersInGroup(m)
	displaced := queued
	switch {
	case scope.Err != nil:
		g.failToStart(m, scope.Err.Error())
		return
	case m.job != nil && slices.Contains(holding, member{run: m.run}):
		g.failToStart(m, fmt.Sprintf("Deadlock: the job and its own workflow are both in the concurrency group %q.", own.Group))
		return
	case scope.Flag(concurrency.CancelInProgress, false):
		displaced = append(displaced, holding...)
	case concurrency.Queue == "max" && len(queued) >= maxQueued:
		displaced = []member{m}
	case concurrency.Queue == "max":
		displaced = nil
	}
	for _, other := range displaced {
		g.cancel(other, fmt.Sprintf("Cancelled because a higher priority request for %q exists.", own.Group))
	}
	if len(holding)+len(queued) == 0 && own.Group != "" {
		own.Holds = true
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
func (g *GitHub) acquire(m member) {
	holding, _ := g.othersInGroup(m)
	if len(holding) > 0 {
		m.setReason(fmt.Sprintf("Run %d holds the concurrency group %q.", holding[0].run.ID, m.slot().Group))
		return
	}
	m.slot().Holds = true
	m.setReason("")
}
