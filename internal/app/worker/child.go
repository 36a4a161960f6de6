package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/sim/memo"
)

// limitsVariable tells a process that it is a worker, and what its limits are.
const limitsVariable = "TFDOJO_WORKER_LIMITS"

// What a worker prints as it gives up. Go's runtime words the second in the same way.
const (
	outOfTime   = "out of processor time"
	outOfMemory = "out of memory"
)

var mainCalled atomic.Bool

// ballast is never touched, so it takes no real memory. It spares a small heap a collection every few
// megabytes, without letting a large one grow severalfold as a high GOGC would.
var ballast []byte

// Main must be the first call in main, and in the TestMain of any package that makes a Pool.
// In a worker it serves jobs and never returns.
func Main() {
	mainCalled.Store(true)
	var limits Options
	if _, err := fmt.Sscan(os.Getenv(limitsVariable), &limits.CPU, &limits.Memory); err != nil {
		return
	}
	// A signal to the whole process group must leave the parent its workers while it drains.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	debug.SetMaxStack(int(limits.Memory / 4))
	debug.SetMemoryLimit(limits.Memory / 4 * 3)
	ballast = make([]byte, 24<<20)
	capMemory(limits.Memory)
	for requests := bufio.NewReaderSize(os.Stdin, 64<<10); ; {
		job, input, err := readFrame(requests)
		if err != nil {
			os.Exit(0)
		}
		serve(job, input, limits)
	}
}

// serve lets a panic end the worker, since what it has cached may then be half changed.
func serve(job string, input []byte, limits Options) {
	stop := watch(limits)
	output, err := handlers[job](input)
	stop()
	// What one learner's huge values left in the tables must not count against the next learner.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if float64(live[0].Value.Uint64()) > float64(limits.Memory/4+int64(len(ballast))) {
		memo.Forget()
		runtime.GC()
	}
	outcome := replyDone
	if problem, placed := errors.AsType[course.Problem](err); placed {
		outcome = replyProblem
		output, _ = json.Marshal(problem) // strings and a number
	} else if err != nil {
		outcome = replyFailed
		output = []byte(err.Error())
	}
	if writeFrame(os.Stdout, outcome, output) != nil {
		os.Exit(0)
	}
}

// watch ends the process if the job goes past a limit, or loses its parent, before stop is called.
func watch(limits Options) (stop func()) {
	const interval = 20 * time.Millisecond
	began := cpuTime()
	done := make(chan struct{})
	// Most jobs end within one interval, and cost no goroutine.
	timer := time.AfterFunc(interval, func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-done:
				return
			case <-ticks:
				enforce(limits, began)
			}
		}
	})
	return func() {
		if !timer.Stop() {
			done <- struct{}{}
		}
	}
}

var parent = os.Getppid()

func enforce(limits Options, began time.Duration) {
	giveUp := func(reason string) {
		_, _ = fmt.Fprintln(os.Stderr, reason)
		os.Exit(1)
	}
	used := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(used)
	switch {
	case float64(used[0].Value.Uint64()+used[1].Value.Uint64()) > float64(limits.Memory+int64(len(ballast))):
		giveUp(outOfMemory)
	case cpuTime()-began > limits.CPU:
		giveUp(outOfTime)
	case os.Getppid() != parent: // Windows keeps the old number: there the time limit ends the job
		os.Exit(0)
	}
}
