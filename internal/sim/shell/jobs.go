package shell

import (
	"errors"
	"io"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// job is a subshell that runs beside its parent, as a task on the simulated clock.
type job struct {
	task   *sim.Task
	status int
}

const (
	shellPID       = 1000
	statusKilled   = 143
	statusPipeGone = 141
)

func (sh *interpreter) start(stmts ...*syntax.Stmt) *job {
	started := &job{status: statusKilled}
	started.task = sh.sim().Go(func() {
		sh.stmts(stmts)
		started.status = sh.finish()
	})
	return started
}

func (j *job) wait() int {
	j.task.Wait(sim.Forever)
	return j.status
}

func (sh *interpreter) background(stmt *syntax.Stmt) {
	foreground := *stmt
	foreground.Background = false
	sub := sh.subshell()
	sub.streams[0] = stream{reader: noInput{}}
	sub.terminal = false
	sub.detached = true
	sh.jobs = append(sh.jobs, sub.start(&foreground))
	sh.sim().Sleep(0) // so that it has begun when the next statement looks
	sh.status = 0
}

func (sh *interpreter) jobNamed(name string) *job {
	number, err := strconv.Atoi(name)
	number -= shellPID
	if len(name) > 1 && name[0] == '%' {
		number, err = strconv.Atoi(name[1:])
	}
	if err != nil || number < 1 || number > len(sh.jobs) {
		return nil
	}
	return sh.jobs[number-1]
}

func (sh *interpreter) wait(args []string) (status int) {
	if len(args) == 0 {
		for _, started := range sh.jobs {
			started.wait()
		}
	}
	for _, name := range args {
		started := sh.jobNamed(name)
		if started == nil {
			sh.complain("wait: %s is not a child of this shell", name)
			return statusNotFound
		}
		status = started.wait()
	}
	return status
}

func (sh *interpreter) kill(args []string) int {
	probe := slices.Contains(args, "-0")
	for _, name := range args {
		if name == "" || name[0] == '-' {
			continue
		}
		switch started := sh.jobNamed(name); {
		case started == nil:
			return sh.notSimulated("kill, of anything but the script's own jobs")
		case started.task.Done():
			return sh.complain("kill: (%s) - No such process", name)
		case !probe:
			started.task.Kill()
		}
	}
	return 0
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

type stage struct {
	stmt       *syntax.Stmt
	withStderr bool
}

func stages(cmd *syntax.BinaryCmd) []stage {
	side := func(stmt *syntax.Stmt) []stage {
		if inner, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && isPipe(inner) {
			return stages(inner)
		}
		return []stage{{stmt: stmt}}
	}
	left := side(cmd.X)
	left[len(left)-1].withStderr = cmd.Op == syntax.PipeAll
	return append(left, side(cmd.Y)...)
}

func (sh *interpreter) pipeline(cmd *syntax.BinaryCmd) {
	var started []*job
	defer func() { // if this shell is killed, so are its stages
		for _, stage := range started {
			stage.task.Kill()
		}
	}()
	var input *pipe
	all := stages(cmd)
	for i, stage := range all {
		sub := sh.subshell()
		if input != nil {
			sub.readFrom(input)
		}
		if i < len(all)-1 {
			input = &pipe{sim: sh.sim()}
			sub.streams[1] = stream{writer: input}
			sub.closers = append(sub.closers, input.close)
			if stage.withStderr {
				sub.streams[2] = sub.streams[1]
			}
		}
		started = append(started, sub.start(stage.stmt))
	}
	statuses := make([]string, len(started))
	sh.status = 0
	for i, stage := range started {
		status := stage.wait()
		statuses[i] = strconv.Itoa(status)
		if status != 0 || !sh.options["pipefail"] {
			sh.status = status
		}
	}
	sh.pipeStatus = statuses
}

func (sh *interpreter) readFrom(input *pipe) {
	sh.streams[0] = stream{reader: input}
	sh.terminal = false
	sh.closers = append(sh.closers, input.abandon)
}

// pipe joins two tasks. As with a real one, the writer waits while it is full.
type pipe struct {
	sim               *sim.Sim
	changed           sim.Signal
	held              []byte
	closed, abandoned bool
}

const pipeSize = 64 << 10

var errBrokenPipe = errors.New("broken pipe")

func (p *pipe) Write(data []byte) (int, error) {
	p.sim.Await(&p.changed, sim.Forever, func() bool { return len(p.held) < pipeSize || p.abandoned })
	if p.abandoned {
		return 0, errBrokenPipe
	}
	p.held = append(p.held, data...)
	p.sim.Notify(&p.changed)
	return len(data), nil
}

func (p *pipe) Read(into []byte) (int, error) {
	p.sim.Await(&p.changed, sim.Forever, func() bool { return len(p.held) > 0 || p.closed })
	if len(p.held) == 0 {
		return 0, io.EOF
	}
	n := copy(into, p.held)
	p.held = p.held[n:]
	p.sim.Notify(&p.changed)
	return n, nil
}

func (p *pipe) close() {
	p.closed = true
	p.sim.Notify(&p.changed)
}

func (p *pipe) abandon() {
	p.abandoned = true
	p.sim.Notify(&p.changed)
}
