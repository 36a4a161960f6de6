package hcp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// RunState is a Run and what is needed to carry it on. It never changes once it has ended.
type RunState struct {
	Run
	WorkspaceID   string
	Configuration string
	// PlanArgs are options of terraform plan.
	PlanArgs  []string
	AutoApply bool
	SavePlan  bool
	// Variables, Dir and Due are fixed when the run is made.
	Variables  []Variable
	Dir        string
	Due        []Task
	HasChanges bool
	// Disk is as the plan left it. It is cloned before it is used again.
	Disk *vfs.FS
}

func (r *RunState) ended() bool {
	return slices.Contains([]string{Applied, PlannedAndFinished, Discarded, Errored, Canceled}, r.Status)
}

// bypassesQueue is true of a plan-only run, and of a saved plan until it is confirmed.
func (r *RunState) bypassesQueue() bool { return r.Speculative || r.SavePlan && r.ConfirmedBy == "" }

func (r *RunState) holdsLock() bool {
	return r.Status != Pending && (r.Status != Confirmed || !r.SavePlan)
}

func (r *RunState) awaitsConfirmation() bool {
	return r.Status == Planned || r.Status == PlannedAndSaved
}

func (r *RunState) discardable() bool { return r.awaitsConfirmation() || r.Status == Pending }

// queue lists a workspace's runs that take their turn, the one that holds the lock first.
func (s *Service) queue(id string) []*RunState {
	var queue []*RunState
	for _, r := range s.state.Runs {
		switch {
		case r.WorkspaceID != id || r.ended() || r.bypassesQueue():
		case r.holdsLock():
			queue = slices.Insert(queue, 0, r)
		default:
			queue = append(queue, r)
		}
	}
	return queue
}

func (s *Service) findRun(id string) *RunState {
	if at := slices.IndexFunc(s.state.Runs, func(r *RunState) bool { return r.ID == id }); at >= 0 {
		return s.state.Runs[at]
	}
	return nil
}

const maxRuns = 200

func (s *Service) enqueue(w workspace, version *Configuration, r *RunState) {
	r.ID = s.NewID("run")
	r.Workspace = w.Name
	r.WorkspaceID = w.id
	r.Status = Pending
	r.Start = s.sim.Elapsed()
	r.Configuration = version.ID
	r.SHA = version.SHA
	r.Speculative = r.Speculative || version.Speculative
	r.Variables = s.variablesOf(w)
	r.Dir = w.WorkingDirectory
	r.Due = s.tasksOf(w.id)
	s.state.Runs = append(s.state.Runs, r)
	if len(s.state.Runs) > maxRuns {
		s.sim.TooLarge("more than %d HCP Terraform runs in one lab", maxRuns)
	}
	s.advance()
}

// request queues a run that someone asked for, of version or else of the current configuration.
func (s *Service) request(w workspace, version *Configuration, r *RunState) error {
	if version == nil {
		version = s.currentConfiguration(w.id)
	}
	switch {
	case w.isLocal():
		return errors.New("the workspace is in local execution mode, and only stores state")
	case version == nil || version.Files == nil:
		return errors.New("the workspace has no configuration version to run; push or upload one first")
	case slices.Contains(r.PlanArgs, "-destroy") && !w.AllowDestroyPlan:
		return errors.New("the workspace does not allow destroy plans")
	}
	s.enqueue(w, version, r)
	return nil
}

// advance starts every run whose turn has come.
func (s *Service) advance() {
	for _, r := range s.state.Runs {
		if r.Status != Pending && r.Status != Confirmed || s.sim.Halted() != nil {
			continue
		}
		_, locked := s.state.Locks[r.WorkspaceID]
		switch {
		case !r.bypassesQueue() && (locked || s.queue(r.WorkspaceID)[0] != r):
		case r.Status == Pending:
			s.launch(r, Planning, (*worker).plan)
		default:
			s.launch(r, Applying, (*worker).apply)
		}
	}
	s.sim.Notify(&s.changed)
}

// launch runs one phase, which returns the run's next status.
func (s *Service) launch(r *RunState, status string, phase func(*worker) string) {
	r.Status = status
	s.working[r] = s.sim.Go(func() {
		end := s.sim.Begin(sim.Event{Kind: "run", Object: r.Workspace, Detail: status + " " + r.ID})
		next := phase(s.newWorker(r))
		end(next == Errored)
		delete(s.working, r)
		r.Status = next
		if r.ended() {
			s.stop(r, next)
		}
		if next == Applied {
			s.afterApply(r)
		}
		s.advance()
	})
}

func (s *Service) stop(r *RunState, status string) {
	if task := s.working[r]; task != nil {
		delete(s.working, r)
		task.Kill()
	}
	r.Status = status
	r.End = s.sim.Elapsed()
	r.Disk = nil
}

func (s *Service) afterApply(r *RunState) {
	s.configuration(r.Configuration).Provisional = false
	for _, trigger := range s.Where("tfe_run_trigger", "sourceable_id", r.WorkspaceID) {
		w := s.workspace(trigger.String("workspace_id"))
		triggered := &RunState{Run: Run{Source: sourceRunTrigger, Message: "Triggered by " + r.Workspace}, AutoApply: w.AutoApplyRunTrigger}
		// A workspace that cannot run yet is passed over.
		_ = s.request(w, nil, triggered)
	}
}

// runAction is something that a person does to a run, as the API names it.
type runAction string

const (
	applyRun   runAction = "apply"
	discardRun runAction = "discard"
	cancelRun  runAction = "cancel"
)

// act confirms, discards or cancels a run.
func (s *Service) act(r *RunState, action runAction) error {
	switch {
	case action == applyRun && r.awaitsConfirmation():
		r.Status = Confirmed
		r.ConfirmedBy = learner
	case action == discardRun && r.discardable():
		s.stop(r, Discarded)
	case action == cancelRun && !r.ended() && !r.awaitsConfirmation():
		s.stop(r, Canceled)
	default:
		return fmt.Errorf("%s is %s, so you cannot %s it", r.ID, r.Status, action)
	}
	s.advance()
	return nil
}

// Settle waits until no run is planning or applying.
func (s *Service) Settle() {
	s.advance()
	s.sim.Await(&s.changed, sim.Forever, func() bool { return len(s.working) == 0 })
}
