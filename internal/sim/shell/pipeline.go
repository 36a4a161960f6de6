package shell

import (
	"errors"
	"io"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim"
)

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// pipedCommand is one command of a pipeline. withStderr says that |& follows it.
type pipedCommand struct {
	stmt       *syntax.Stmt
	withStderr bool
}

// pipedCommands flattens a pipeline, which the parser gives as a tree.
func pipedCommands(cmd *syntax.BinaryCmd) []pipedCommand {
	side := func(stmt *syntax.Stmt) []pipedCommand {
		if inner, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && isPipe(inner) {
			return pipedCommands(inner)
		}
		return []pipedCommand{{stmt: stmt}}
	}
	left := side(cmd.X)
	left[len(left)-1].withStderr = cmd.Op == syntax.PipeAll
	return append(left, side(cmd.Y)...)
}

func (sh *interpreter) pipeline(cmd *syntax.BinaryCmd) {
	var jobs []*job
	defer func() { // if this shell is killed, so are the commands
		for _, started := range jobs {
			started.task.Kill()
		}
	}()
	var input *pipe
	commands := pipedCommands(cmd)
	for i, command := range commands {
		sub := sh.subshell()
		if input != nil {
			sub.readFrom(input)
		}
		if i < len(commands)-1 {
			input = &pipe{sim: sh.sim()}
			sub.streams[1] = stream{writer: input}
			sub.closers = append(sub.closers, input.close)
			if command.withStderr {
				sub.streams[2] = sub.streams[1]
			}
		}
		jobs = append(jobs, sub.start(command.stmt))
	}
	statuses := make([]string, len(jobs))
	sh.status = 0
	for i, started := range jobs {
		status := started.wait()
		statuses[i] = strconv.Itoa(status)
		if status != 0 || !sh.options[pipefail] {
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
