package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	ctrlC   = "\x03"
	ctrlD   = "\x04"
	upArrow = "\x1b[A"
)

func atTerminal(t *testing.T, dir string, args ...string) *dialogue {
	d := newDialogue(t, dir, args...)
	outer, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	d.must(err)
	t.Cleanup(func() { _ = outer.Close() })
	raw, err := outer.SyscallConn()
	d.must(err)
	var number int
	var failure error
	d.must(raw.Control(func(fd uintptr) {
		failure = unix.IoctlSetPointerInt(int(fd), unix.TIOCSPTLCK, 0)
		if failure == nil {
			number, failure = unix.IoctlGetInt(int(fd), unix.TIOCGPTN)
		}
	}))
	d.must(failure)
	inner, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	d.must(err)
	defer inner.Close()
	d.keys = outer
	d.screen = outer
	d.command.Stdin = inner
	d.command.Stdout = inner
	d.command.Stderr = inner
	d.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	d.must(d.command.Start())
	return d
}

func TestCtrlCAndCtrlDRefuseAnApply(t *testing.T) {
	for key, says := range map[string]string{ctrlC: "interrupted", ctrlD: "EOF"} {
		work := t.TempDir()
		writeFile(t, filepath.Join(work, "main.tf"), oneResource)
		apply := atTerminal(t, work, "tf", "apply")
		apply.await("Enter a value:")
		apply.press(key)
		if after := apply.await(says); strings.Contains(after, "Plan:") {
			t.Errorf("the plan was shown again:\n%s", after)
		}
		apply.wantStatus(1)
		wantState(t, work, "")
	}
}

func TestAPasteRunsAsItWasWritten(t *testing.T) {
	work := t.TempDir()
	sh := atTerminal(t, work, "sh")
	sh.await("$ ")
	document := "\tone\ttwo\n" + strings.Repeat("long ", 1000) + "\n"
	pasted := "cat > page.txt <<EOF\n" + document + "EOF\ntfdojo lab save\nexit 7"
	go sh.press("\x1b[200~" + strings.ReplaceAll(pasted, "\n", "\r") + "\x1b[201~\r") // the echo must be read meanwhile
	sh.await("Your folder now has")
	sh.wantStatus(7)
	if saved, err := os.ReadFile(filepath.Join(work, "page.txt")); string(saved) != document {
		t.Errorf("saved %q, %v", saved, err)
	}
}

func TestTheShellBehavesAsInATerminal(t *testing.T) {
	work := t.TempDir()
	writeFile(t, filepath.Join(work, "main.tf"), oneResource)
	sh := atTerminal(t, work, "sh")
	enter := func(keys, prompt string) string {
		t.Helper()
		sh.press(keys)
		return sh.await(prompt)
	}
	const atWork = "lab:~/work$ "
	sh.await(atWork)
	enter("cd /tmp\r", "lab:/tmp$ ")
	enter("cd ~/work\r", atWork)

	// Ctrl+C drops what was typed, and the shell goes on.
	enter("echo dropped > never.txt"+ctrlC, atWork)
	enter("if true; then\r", "> ")
	enter(ctrlC, atWork)
	enter("echo status=$? $(ls)\r", "status=130 main.tf\r\n")
	sh.await(atWork)
	enter(upArrow+"\r", "status=0 main.tf\r\n")
	sh.await(atWork)

	// At a prompt it ends the command, and what that had done stays done.
	enter("terraform apply -auto-approve; read answer; terraform destroy -auto-approve\r", "Apply complete!")
	enter(ctrlC, atWork)
	wantState(t, work, "terraform_data.shown\n")

	// Ctrl+D ends a program's input, and not the shell's.
	enter("echo ready-$?; cat > note.txt\r", "ready-130")
	enter("typed\r"+ctrlD, atWork)
	enter("tfdojo lab save note.txt\r", atWork)
	if saved, err := os.ReadFile(filepath.Join(work, "note.txt")); string(saved) != "typed\n" {
		t.Errorf("saved %q, %v", saved, err)
	}

	enter("false\r", atWork)
	enter(ctrlD, "exit")
	sh.wantStatus(1)
}
