package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
	"github.com/tfdojo/tfdojo/internal/sim"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

func newPool(t *testing.T, options Options) *Pool {
	t.Helper()
	pool, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

func recurse(depth int) int { return recurse(depth+1) + 1 } //nolint:staticcheck // it is meant to overflow

var hoard [][]byte

// mischiefJob does what it is told, and then gives its process id.
var mischiefJob = define("mischief", func(_ *child, what string) (int, error) {
	switch verb, file, _ := strings.Cut(what, " "); verb {
	case "spin":
		for start := time.Now(); time.Since(start) < time.Hour; {
			continue
		}
	case "grow":
		for len(hoard) < 1<<14 {
			hoard = append(hoard, make([]byte, 1<<20))
		}
	case "recurse":
		return recurse(0), nil
	case "panic":
		panic("/host/path")
	case "await":
		if err := os.WriteFile(file+".started", nil, 0o600); err != nil {
			return 0, err
		}
		awaitFile(file)
	}
	return os.Getpid(), nil
})

func awaitFile(name string) {
	for {
		if _, err := os.Stat(name); err == nil {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func TestLimitsEndOnlyTheWorker(t *testing.T) {
	for what, want := range map[string]string{"spin": "processor time", "grow": "MiB of memory", "recurse": "nesting"} {
		options := Options{Workers: 1, Memory: 64 << 20}
		if what == "spin" {
			options.CPU = 100 * time.Millisecond
		}
		pool := newPool(t, options)
		_, err := mischiefJob.run(t.Context(), pool, "a", what)
		if halt, halted := errors.AsType[*sim.Halt](err); !halted || !strings.Contains(halt.What, want) {
			t.Errorf("%s: got %v, want a limit on %s", what, err, want)
		}
		if _, err := mischiefJob.run(t.Context(), pool, "a", ""); err != nil {
			t.Errorf("after %s: %v", what, err)
		}
	}
}

func TestPanicShowsNoDetail(t *testing.T) {
	_, err := mischiefJob.run(t.Context(), newPool(t, Options{}), "a", "panic")
	if err == nil || strings.Contains(err.Error(), "/") {
		t.Error(err)
	}
}

func TestWorkersLiveOnAndAreReplaced(t *testing.T) {
	pool := newPool(t, Options{Workers: 1})
	pid := func() int {
		pid, err := mischiefJob.run(t.Context(), pool, "a", "")
		if err != nil {
			t.Fatal(err)
		}
		return pid
	}
	first := pid()
	if pid() != first || first == os.Getpid() {
		t.Fatal("jobs must share one child process")
	}
	if err := pool.idle[0].command.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if pid() == first {
		t.Error("a killed worker answered")
	}
}

func TestOneLearnerHoldsOneWorker(t *testing.T) {
	pool := newPool(t, Options{Workers: 2, Wait: time.Hour, CPU: time.Hour})
	gate := filepath.Join(t.TempDir(), "gate")
	results := make(chan error)
	for range maxQueued + 1 {
		go func() {
			_, err := mischiefJob.run(t.Context(), pool, "greedy", "await "+gate)
			results <- err
		}()
	}
	if err := <-results; !errors.Is(err, ErrBusy) {
		t.Errorf("the job past the queue's end: %v", err)
	}
	if _, err := mischiefJob.run(t.Context(), pool, "patient", ""); err != nil {
		t.Errorf("another learner: %v", err)
	}
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for range maxQueued {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
	if len(pool.queues) != 0 {
		t.Errorf("%d queues were left", len(pool.queues))
	}
}

func TestBusyAfterTheWait(t *testing.T) {
	pool := newPool(t, Options{Workers: 1, Wait: 200 * time.Millisecond, CPU: time.Hour})
	gate := filepath.Join(t.TempDir(), "gate")
	go func() { _, _ = mischiefJob.run(context.Background(), pool, "a", "await "+gate) }()
	awaitFile(gate + ".started")
	if _, err := mischiefJob.run(t.Context(), pool, "b", ""); !errors.Is(err, ErrBusy) {
		t.Error(err)
	}
}

func TestWorkerEndsWithItsParent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there a busy worker ends only at its time limit")
	}
	self, _ := os.Executable()
	gate := filepath.Join(t.TempDir(), "gate")
	// The shell stays as the worker's parent. Both hold the reply pipe, which ends when both have.
	parent := exec.CommandContext(t.Context(), "/bin/sh", "-c", `"$0"; :`, self) // this test's own binary
	parent.Env = []string{fmt.Sprintf("%s=%d %d", limitsVariable, time.Hour, 256<<20)}
	requests, _ := parent.StdinPipe()
	replies, _ := parent.StdoutPipe()
	if err := errors.Join(parent.Start(), writeFrame(requests, "mischief", fmt.Appendf(nil, "%q", "await "+gate))); err != nil {
		t.Fatal(err)
	}
	awaitFile(gate + ".started")
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if reply, err := io.ReadAll(replies); len(reply) > 0 || err != nil {
		t.Errorf("the worker answered %q, %v", reply, err)
	}
	_ = parent.Wait() // it was killed
}

func TestACheckGoesAheadOfLinting(t *testing.T) {
	pool := newPool(t, Options{Workers: 1, Wait: 100 * time.Millisecond})
	pool.lints.TryAcquire(1)
	if _, err := pool.Lint(t.Context(), "a", protocol.Request{}); !errors.Is(err, ErrBusy) {
		t.Errorf("a lint behind another: %v", err)
	}
	if _, err := mischiefJob.run(t.Context(), pool, "a", ""); err != nil {
		t.Errorf("any other job: %v", err)
	}
}

func TestCutFrameIsAnError(t *testing.T) {
	if _, _, err := readFrame(bufio.NewReader(strings.NewReader("done 5\nabc"))); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error(err)
	}
}
