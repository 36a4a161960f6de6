package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
)

// limitsVariable tells a process that it is a worker, and what its limits are.
const limitsVariable = "TFDOJO_WORKER_LIMITS"

// What a worker prints as it gives up. Go's runtime words the second in the same way.
const (
	outOfTime   = "out of processor time"
	outOfMemory = "out of memory"
)

var mainCalled atomic.Bool

// gcPercent trades memory for fewer collections, since a job makes much garbage and keeps little.
// The memory limit still holds a large heap down.
const gcPercent = 200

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
	debug.SetGCPercent(gcPercent)
	capMemory(limits.Memory)
	self := newChild()
	requests := bufio.NewReaderSize(os.Stdin, 64<<10)
	for {
		job, input, err := readFrame(requests)
		if err != nil {
			os.Exit(0)
		}
		self.serve(job, input, limits)
	}
}

// serve lets a panic end the worker, since what it has cached may then be half changed.
func (c *child) serve(job string, input []byte, limits Options) {
	stop := watch(limits)
	output, err := handlers[job](c, input)
	stop()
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
		ticks := time.Tick(interval)
		for {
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
	switch {
	case memoryInUse() > limits.Memory:
		giveUp(outOfMemory)
	case cpuTime()-began > limits.CPU:
		giveUp(outOfTime)
	case os.Getppid() != parent: // Windows keeps the old number: there the time limit ends the job
		os.Exit(0)
	}
}

func memoryInUse() int64 {
	used := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(used)
	return int64(used[0].Value.Uint64() + used[1].Value.Uint64())
}
