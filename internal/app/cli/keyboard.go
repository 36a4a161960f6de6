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
	// pasted holds the lines of a paste that have yet to run.
	pasted []string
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
			done <- keyPress{key: one[0], err: err}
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
	key := make([]byte, 1)
	for {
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
		_, _ = io.WriteString(screen, prompt)
		return k.line()
	}
	if len(k.pasted) == 0 {
		lines, err := k.edit(screen.(*os.File), prompt)
		if err != nil {
			return "", err
		}
		k.pasted = lines
	}
	line := k.pasted[0]
	k.pasted = k.pasted[1:]
	return line, nil
}

// edit returns the lines up to an Enter that was pressed, and not pasted.
func (k *keyboard) edit(screen *os.File, prompt string) ([]string, error) {
	cooked, err := term.MakeRaw(int(k.file.Fd()))
	if err != nil {
		return nil, err
	}
	defer func() { _ = term.Restore(int(k.file.Fd()), cooked) }() // it fails only for a terminal that has gone
	keys := &pasteWatcher{Reader: k, Writer: screen}
	editor := term.NewTerminal(keys, prompt)
	if k.history == nil {
		k.history = editor.History
	}
	editor.History = k.history
	if width, height, err := term.GetSize(int(screen.Fd())); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // nothing is drawn yet, so nothing is written
	}
	editor.SetBracketedPasteMode(true)
	defer editor.SetBracketedPasteMode(false)
	var lines []string
	for {
		line, err := editor.ReadLine()
		if errors.Is(err, errInterrupted) {
			_, _ = screen.WriteString("^C")
		}
		if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
			return nil, err
		}
		lines = append(lines, line)
		if !keys.pasting {
			return lines, nil
		}
		editor.SetPrompt("")
	}
}

// pasteWatcher knows whether the last key was a part of a paste, which the line editor keeps to itself.
type pasteWatcher struct {
	io.Reader
	io.Writer
	recent  string
	pasting bool
}

func (w *pasteWatcher) Read(into []byte) (int, error) {
	const start, end = "\x1b[200~", "\x1b[201~"
	count, err := w.Reader.Read(into)
	w.recent += string(into[:count])
	w.recent = w.recent[max(len(w.recent)-len(start), 0):]
	w.pasting = w.recent == start || w.pasting && w.recent != end
	return count, err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
