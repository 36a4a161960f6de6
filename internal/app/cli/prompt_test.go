package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const oneResource = "resource \"terraform_data\" \"shown\" {}\n"

// dialogue is a run of this program that a test reads and types to.
type dialogue struct {
	t       *testing.T
	command *exec.Cmd
	keys    io.Writer
	screen  *os.File
	unread  string
}

func newDialogue(t *testing.T, dir string, args ...string) *dialogue {
	command := exec.CommandContext(t.Context(), "tfdojo", args...)
	command.Dir = dir
	command.Env = append(os.Environ(), "NO_COLOR=1")
	return &dialogue{t: t, command: command}
}

func (d *dialogue) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func overPipes(t *testing.T, dir string, args ...string) *dialogue {
	d := newDialogue(t, dir, args...)
	screen, output, err := os.Pipe()
	d.must(err)
	defer output.Close()
	t.Cleanup(func() { _ = screen.Close() })
	d.screen = screen
	d.command.Stdout = output
	d.command.Stderr = output
	d.keys, err = d.command.StdinPipe()
	d.must(err)
	d.must(d.command.Start())
	return d
}

// await reads up to and including text, and returns what came before it.
func (d *dialogue) await(text string) string {
	d.t.Helper()
	_ = d.screen.SetReadDeadline(time.Now().Add(time.Minute)) // where there are none, the test's own will do
	for buffer := make([]byte, 4096); !strings.Contains(d.unread, text); {
		count, err := d.screen.Read(buffer)
		if err != nil {
			d.t.Fatalf("%v, while waiting for %q after:\n%s", err, text, d.unread)
		}
		d.unread += string(buffer[:count])
	}
	before, after, _ := strings.Cut(d.unread, text)
	d.unread = after
	return before
}

func (d *dialogue) press(keys string) {
	_, err := io.WriteString(d.keys, keys)
	d.must(err)
}

func (d *dialogue) wantStatus(want int) {
	d.t.Helper()
	_ = d.command.Wait() // the status says it
	if got := d.command.ProcessState.ExitCode(); got != want {
		d.t.Errorf("exit status %d, want %d", got, want)
	}
}

func wantState(t *testing.T, dir, want string) {
	t.Helper()
	if got, _ := tfdojo(t, dir, "sh", "-c", "terraform state list 2>/dev/null"); got != want {
		t.Errorf("the state holds %q, want %q", got, want)
	}
}

func TestYesAppliesThePlanThatWasShown(t *testing.T) {
	work := t.TempDir()
	writeFile(t, filepath.Join(work, "main.tf"), oneResource)
	apply := overPipes(t, work, "tf", "apply")
	apply.await("Enter a value:")
	writeFile(t, filepath.Join(work, "main.tf"), "resource \"terraform_data\" \"edited\" {}\n")
	writeFile(t, filepath.Join(work, "new.tf"), "resource \"terraform_data\" \"added\" {}\n")
	apply.press("yes\n")
	if after := apply.await("main.tf changed while the prompt waited"); strings.Contains(after, "Plan:") {
		t.Errorf("a second plan was shown:\n%s", after)
	}
	apply.wantStatus(0)
	wantState(t, work, "terraform_data.shown\n")
}

func TestYesIsRefusedOnceThePlanCannotBeHadAgain(t *testing.T) {
	for refusal, meddle := range map[string]func(t *testing.T, work string){
		"another tfdojo command changed this lab": func(t *testing.T, work string) {
			tfdojo(t, work, "sh", "-c", "aws s3 mb s3://meanwhile")
		},
		"big.zip changed while": func(t *testing.T, work string) {
			writeFile(t, filepath.Join(work, "big.zip"), "other")
		},
	} {
		t.Run(refusal, func(t *testing.T) {
			work := t.TempDir()
			writeFile(t, filepath.Join(work, "big.zip"), strings.Repeat("x", 20<<20))
			writeFile(t, filepath.Join(work, "main.tf"), `resource "terraform_data" "shown" { input = filemd5("big.zip") }`)
			apply := overPipes(t, work, "tf", "apply")
			apply.await("Enter a value:")
			meddle(t, work)
			apply.press("yes\n")
			apply.await(refusal)
			apply.wantStatus(wrongUse)
			wantState(t, work, "")
		})
	}
}

func TestALongPipeIsReadWhole(t *testing.T) {
	count := exec.CommandContext(t.Context(), "tfdojo", "sh", "-c", "wc -l")
	count.Dir = t.TempDir()
	count.Stdin = strings.NewReader(strings.Repeat("a line\n", 50_000))
	if output, err := count.Output(); string(output) != "50000\n" {
		t.Errorf("got %q, %v", output, err)
	}
}
