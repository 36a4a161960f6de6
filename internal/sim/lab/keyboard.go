package lab

import (
	"errors"
	"io"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// At a terminal, these answers are keys and not lines.
const (
	// Interrupt is Ctrl+C.
	Interrupt = "\x03"
	// EndOfInput is Ctrl+D.
	EndOfInput = "\x04"
)

// statusInterrupted is what a shell reports of a program that Ctrl+C ended.
const statusInterrupted = 130

// keyboard gives a script its answers, a line at a time.
type keyboard struct {
	script Script
	screen *screen
	line   strings.Reader
	// answered counts the answers that have been read.
	answered int
	// wanted means that the script waits for an answer that has not been given.
	wanted bool
	// interrupted means that Ctrl+C has reached a program that it ends.
	interrupted bool
	stopped     sim.Signal
}

func (k *keyboard) Read(into []byte) (int, error) {
	count, err := k.read(into)
	if errors.Is(err, command.ErrInterrupted) {
		k.interrupted = true
		k.stop()
	}
	return count, err
}

func (k *keyboard) read(into []byte) (int, error) {
	if k.line.Len() > 0 {
		return k.line.Read(into)
	}
	if k.answered == len(k.script.Answers) {
		if k.script.Terminal || k.script.MoreInput {
			k.wanted = true
			k.stop()
		}
		return 0, io.EOF
	}
	answer := k.script.Answers[k.answered]
	k.answered++
	if k.script.Terminal {
		switch answer {
		case EndOfInput:
			return 0, io.EOF
		case Interrupt:
			k.screen.both.WriteString("^C\n")
			return 0, command.ErrInterrupted
		}
		k.screen.both.WriteString(answer + "\n")
	}
	k.line.Reset(answer + "\n")
	return k.line.Read(into)
}

// stop has Run kill the script here.
func (k *keyboard) stop() {
	k.screen.sim.Notify(&k.stopped)
	k.screen.sim.Sleep(scriptLimit)
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(into []byte) (int, error) { return read(into) }

// catchingInterrupts is stdin for a program that handles Ctrl+C itself.
func catchingInterrupts(stdin io.Reader) io.Reader {
	if keys, ok := stdin.(*keyboard); ok {
		return readerFunc(keys.read)
	}
	return stdin
}
