package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
)

const (
	defaultParallelism = 10
	reminderInterval   = 10 * time.Second
)

// startOrder breaks ties between operations that could start at the same moment.
var startOrder = []Action{Delete, Update, Read, Create}

// scheduler runs each step when those that it needs have succeeded. What needs a failed step never runs.
type scheduler struct {
	// instant steps are ready and take no time. ready operations wait for a free slot, the next one last.
	instant, ready []*step
	tasks          map[*step]*sim.Task
}

func (s *scheduler) release(next *step) {
	if next.action == "" {
		s.instant = append(s.instant, next)
		return
	}
	at, _ := slices.BinarySearchFunc(s.ready, next, func(a, b *step) int {
		byAction := cmp.Compare(slices.Index(startOrder, b.action), slices.Index(startOrder, a.action))
		return cmp.Or(byAction, cmp.Compare(b.rank, a.rank))
	})
	s.ready = slices.Insert(s.ready, at, next)
}

func (s *scheduler) run(current *step) {
	if current.work != nil && !current.work() {
		return
	}
	for _, next := range current.next {
		next.waiting--
		if next.waiting == 0 {
			s.release(next)
		}
	}
}

func (a *applier) schedule(steps []*step) {
	s := &scheduler{tasks: map[*step]*sim.Task{}}
	for _, one := range steps {
		for _, need := range one.needs {
			need.next = append(need.next, one)
		}
		one.waiting = len(one.needs)
		if one.waiting == 0 {
			s.release(one)
		}
	}
	// After a halt, or if terraform itself is killed, nothing of it may run on.
	defer func() {
		for _, one := range steps {
			if task := s.tasks[one]; task != nil {
				task.Kill()
			}
		}
	}()
	var finished sim.Signal
	for a.Sim.Halted() == nil {
		for ; len(s.instant) > 0; s.instant = s.instant[1:] {
			s.run(s.instant[0])
		}
		for len(s.ready) > 0 && len(s.tasks) < cmp.Or(a.Parallelism, defaultParallelism) {
			next := s.ready[len(s.ready)-1]
			s.ready = s.ready[:len(s.ready)-1]
			s.tasks[next] = a.Sim.Go(func() {
				s.run(next)
				delete(s.tasks, next)
				a.Sim.Notify(&finished)
			})
		}
		busy := len(s.tasks)
		if busy == 0 {
			return
		}
		// Operations that have not begun yet begin now, so no reminder is due before a full interval.
		if !a.Sim.Await(&finished, a.untilReminder(), func() bool { return len(s.tasks) < busy }) {
			a.remind()
		}
	}
}

// running is an operation in progress.
type running struct {
	Progress
	start, reminded time.Duration
}

func (a *applier) untilReminder() time.Duration {
	wait := reminderInterval
	for _, operation := range a.running {
		wait = min(wait, operation.reminded+reminderInterval-a.Sim.Elapsed())
	}
	return max(wait, 0)
}

func (a *applier) remind() {
	a.Sim.Sleep(0) // whatever ends at this very moment needs no reminder
	now := a.Sim.Elapsed()
	for _, operation := range a.running {
		if now >= operation.reminded+reminderInterval {
			operation.reminded = now
			operation.Stage = OperationWaiting
			operation.Elapsed = now - operation.start
			a.progress(operation.Progress)
		}
	}
}
