package worker

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/sim"
)

// errVanished means that a worker ended for no reason of its own.
var errVanished = errors.New("a worker was stopped from outside")

// process is the parent's end of one worker.
type process struct {
	command  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	// stderr is the start of its standard error, to be read only after stop.
	stderr head
	stop   func()
	dead   bool
}

func start(options Options) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		self = os.Args[0] // Linux cannot tell without /proc
	}
	worker := &process{command: exec.Command(self)} // this program, which lives as long as the pool
	worker.command.Env = []string{fmt.Sprintf("%s=%d %d", limitsVariable, options.CPU, options.Memory), "GOMAXPROCS=2"}
	// What runs in workers is most of what `make cover` has to count.
	if counters := os.Getenv("GOCOVERDIR"); counters != "" {
		worker.command.Env = append(worker.command.Env, "GOCOVERDIR="+counters)
	}
	worker.command.Stderr = &worker.stderr
	worker.requests, err = worker.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := worker.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	worker.replies = bufio.NewReaderSize(replies, 64<<10)
	worker.stop = sync.OnceFunc(func() {
		// Both fail for a process that has already ended, which is the aim.
		_ = worker.command.Process.Kill()
		_ = worker.command.Wait()
	})
	return worker, worker.command.Start()
}

// dismiss lets an idle worker end by itself, which it does when its input is closed.
func (w *process) dismiss() {
	frozen := time.AfterFunc(5*time.Second, w.stop)
	defer frozen.Stop()
	// Both fail only if it has already ended.
	_ = w.requests.Close()
	_, _ = io.Copy(io.Discard, w.replies)
}

func (w *process) call(job string, input []byte, options Options) ([]byte, error) {
	// The worker times its own CPU. This catches one that is frozen or starved.
	frozen := time.AfterFunc(time.Minute+options.CPU, w.stop)
	var outcome string
	var output []byte
	err := writeFrame(w.requests, job, input)
	if err == nil {
		outcome, output, err = readFrame(w.replies)
	}
	w.dead = !frozen.Stop()
	switch {
	case w.dead:
		return nil, ErrBusy
	case err != nil:
		w.dead = true
		w.stop()
		return nil, exitReason(job, w.stderr.String(), options)
	case outcome == replyProblem:
		var problem course.Problem
		err := json.Unmarshal(output, &problem)
		return nil, cmp.Or[error](err, problem)
	case outcome == replyFailed:
		return nil, errors.New(string(output))
	}
	return output, nil
}

// exitReason reads what the watchdog or Go's runtime printed.
func exitReason(job, stderr string, options Options) error {
	tooLarge := func(format string, args ...any) error {
		return &sim.Halt{Kind: sim.OverLimit, What: fmt.Sprintf(format, args...)}
	}
	says := func(phrase string) bool { return strings.Contains(stderr, phrase) }
	switch {
	case stderr == "":
		return errVanished
	case says(outOfTime):
		return tooLarge("more than %v of processor time", options.CPU)
	case says("stack overflow"):
		return tooLarge("nesting deeper than the stack allows")
	case says(outOfMemory), says("cannot allocate memory"), says("makeslice: "):
		return tooLarge("more than %d MiB of memory", options.Memory>>20)
	}
	slog.Error("a worker crashed", "job", job)
	_, _ = fmt.Fprintln(os.Stderr, stderr)
	return errors.New("the simulator failed on this input, which is a fault in tfdojo")
}

// head keeps the first few kilobytes that are written to it.
type head struct{ strings.Builder }

func (h *head) Write(data []byte) (int, error) {
	h.Builder.Write(data[:min(len(data), 8<<10-h.Len())])
	return len(data), nil
}
