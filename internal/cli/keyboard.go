package cli

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"
)

var errInterrupted = errors.New("interrupted")

// keyboard is a terminal's input, in which Ctrl+C is an error and does not end the program.
type keyboard struct {
	file       *os.File
	interrupts chan os.Signal
	// pending is a read that was under way when Ctrl+C came. The next read takes it over.
	pending chan keyPress
	history term.History
}

type keyPress struct {
	key byte
	err error
}

func newKeyboard(file *os.File) *keyboard {
	k := &keyboard{file: file, interrupts: make(chan os.Signal, 1)}
	signal.Notify(k.interrupts, os.Interrupt)
	return k
}

// Read gives one byte, so that what is typed ahead stays for whoever reads next.
func (k *keyboard) Read(into []byte) (int, error) {
	const ctrlC = 3 // as a raw terminal gives it
	if k.pending == nil {
		k.pending = make(chan keyPress, 1)
		go func(done chan<- keyPress) {
			var one [1]byte
			_, err := io.ReadFull(k.file, one[:])
			done <- keyPress{one[0], err}
		}(k.pending)
	}
	select {
	case <-k.interrupts:
		return 0, errInterrupted
	case press := <-k.pending:
		k.pending = nil
		if press.err != nil {
			return 0, press.err
		}
		if press.key == ctrlC {
			return 0, errInterrupted
		}
		into[0] = press.key
		return 1, nil
	}
}

// forgetInterrupt drops a Ctrl+C that was meant for something that has ended.
func (k *keyboard) forgetInterrupt() {
	select {
	case <-k.interrupts:
	default:
	}
}

// line reads as a program does, with the terminal's own echo and editing.
func (k *keyboard) line() (string, error) {
	var line []byte
	for key := make([]byte, 1); ; {
		_, err := k.Read(key)
		switch {
		case errors.Is(err, io.EOF) && line != nil:
			return string(line), nil
		case err != nil:
			return "", err
		case key[0] == '\n':
			return strings.TrimSuffix(string(line), "\r"), nil
		}
		line = append(line, key[0])
	}
}

// command reads as a shell does, with arrow keys and history where screen is a terminal.
func (k *keyboard) command(screen io.Writer, prompt string) (string, error) {
	k.forgetInterrupt()
	if !isTerminal(screen) {
		io.WriteString(screen, prompt)
		return k.line()
	}
	cooked, err := term.MakeRaw(int(k.file.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(k.file.Fd()), cooked) }() // it fails only for a terminal that has gone
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{k, screen}, prompt)
	if k.history == nil {
		k.history = editor.History
	}
	editor.History = k.history
	if width, height, err := term.GetSize(int(screen.(*os.File).Fd())); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // nothing is drawn yet, so nothing is written
	}
	line, err := editor.ReadLine()
	if errors.Is(err, errInterrupted) {
		io.WriteString(screen, "^C")
	}
	return line, err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
