package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

var (
	exitLine   = regexp.MustCompile(`^\s*exit(\s+\d+)?\s*;?\s*$`)
	tfdojoLine = regexp.MustCompile(`^\s*tfdojo\s`)
)

// interact is the interactive shell. It returns the exitCode of the last command.
func (t *terminal) interact() error {
	if _, err := t.place.HasLab(); err != nil {
		return err
	}
	t.printf("The lab's shell. Type help, or exit. A line that starts with tfdojo runs outside the lab.\n")
	var status exitCode
	for {
		text, err := t.readCommand()
		switch {
		case errors.Is(err, errInterrupted):
			t.printf("\n")
			err = exitCode(statusInterrupted)
		case errors.Is(err, io.EOF):
			t.printf("exit\n")
			return status
		case err != nil:
			return err
		case strings.TrimSpace(text) == "":
			continue
		case exitLine.MatchString(text):
			_, _ = fmt.Sscanf(strings.TrimSpace(text), "exit %d", &status) // without a number, the last status stays
			return status
		case strings.TrimSpace(text) == "clear":
			t.printf("\x1b[H\x1b[2J")
			continue
		case tfdojoLine.MatchString(text):
			err = t.runOutside(text)
		default:
			err = t.run(folder.Request{Script: lab.Script{Text: text}, Session: t.session})
		}
		status = t.statusOf(err)
		if status == statusInterrupted {
			t.keys.pasted = nil
		}
		t.session.Status = int(status)
	}
}

// statusOf reports an error that is not an exitCode.
func (t *terminal) statusOf(err error) exitCode {
	status, isStatus := errors.AsType[exitCode](err)
	if !isStatus {
		t.notify(err.Error())
		return wrongUse
	}
	return status
}

// readCommand reads lines until they make a whole command.
func (t *terminal) readCommand() (string, error) {
	var text string
	for prompt := t.prompt(); ; prompt = "> " {
		line, err := t.keys.command(t.stdout, prompt)
		if errors.Is(err, io.EOF) && text != "" { // the shell will say what is missing
			t.printf("\n")
			return text, nil
		}
		text += line + "\n"
		if err != nil || !shell.Incomplete(text) {
			return text, err
		}
	}
}

func (t *terminal) prompt() string {
	dir := t.session.Dir
	if dir == "" {
		dir = path.Join(lab.Work, t.place.Dir)
	}
	if strings.HasPrefix(dir+"/", lab.Home+"/") {
		dir = "~" + strings.TrimPrefix(dir, lab.Home)
	}
	// The prompt must start a line, or the editor would draw over what a command printed.
	if t.midLine {
		t.printf("\n")
		t.midLine = false
	}
	return "lab:" + dir + "$ "
}

// follow moves to the real folder of the shell's own, or to the root if there is none.
func (t *terminal) follow(session shell.Session) {
	t.session = session
	t.place.Dir = "."
	below, inWork := strings.CutPrefix(session.Dir, lab.Work+"/")
	if info, err := os.Stat(t.place.Path(below)); inWork && err == nil && info.IsDir() {
		t.place.Dir = below
	}
}

// runOutside runs this program, so that the commands that its messages name work where they are read.
func (t *terminal) runOutside(line string) error {
	parser := shellwords.NewParser()
	words, err := parser.Parse(line)
	if err != nil || parser.Position >= 0 {
		return errors.New("tfdojo runs outside the lab, so give it a line of its own, with no pipe or redirection")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.CommandContext(t.ctx, self, words[1:]...)
	child.Dir = t.place.Path(t.place.Dir)
	child.Stdin = t.stdin
	child.Stdout = t.stdout
	child.Stderr = t.stderr
	if err := child.Run(); child.ProcessState == nil {
		return err
	}
	status := child.ProcessState.ExitCode()
	if status < 0 {
		t.printf("\n")
		return exitCode(statusInterrupted)
	}
	if status == 0 && len(words) > 2 && slices.Equal(words[1:3], []string{"lab", "reset"}) {
		t.session = shell.Session{}
	}
	return exitCode(status)
}
