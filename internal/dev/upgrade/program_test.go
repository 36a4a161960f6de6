//go:build unix

package upgrade

import (
	"bufio"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdojo/tfdojo/internal/app/cli"
	"github.com/tfdojo/tfdojo/internal/app/worker"
)

var binary = flag.String("tfdojo", "tfdojo", "the absolute path of a build to run in place of this code")

func TestMain(m *testing.M) {
	worker.Main()
	testscript.Main(m, map[string]func(){"tfdojo": func() { os.Exit(cli.Main()) }})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// says fails unless text holds every part.
func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

// tfdojo runs a command that must succeed in dir, and returns its standard output.
func tfdojo(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.Command(*binary, args...)
	command.Dir = dir
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("tfdojo %q: %v\n%s%s", args, err, output, &stderr)
	}
	return string(output)
}

// server is a running `tfdojo serve`.
type server struct {
	command *exec.Cmd
	url     string
	// printed holds its "Name: value" lines.
	printed map[string]string
}

func serve(t *testing.T, data string, flags ...string) *server {
	t.Helper()
	args := append([]string{"serve", "--data", data, "--addr", "127.0.0.1:0", "--no-browser"}, flags...)
	s := &server{command: exec.Command(*binary, args...), printed: map[string]string{}}
	s.command.Stderr = os.Stderr
	stdout, err := s.command.StdoutPipe()
	check(t, err)
	check(t, s.command.Start())
	t.Cleanup(func() { s.stop(t) })
	lines := bufio.NewScanner(stdout)
	for lines.Scan() {
		line := lines.Text()
		if strings.HasPrefix(line, "Press Ctrl+C") {
			return s
		}
		if url, found := strings.CutPrefix(line, "tfdojo is running at "); found {
			s.url = url
		}
		if name, value, found := strings.Cut(line, ": "); found {
			s.printed[name] = value
		}
	}
	t.Fatal("the server ended before it was ready")
	return nil
}

// stop presses Ctrl+C, unless the server has stopped already.
func (s *server) stop(t *testing.T) {
	t.Helper()
	if s.command.ProcessState != nil {
		return
	}
	_ = s.command.Process.Signal(os.Interrupt) // If it has ended by itself, Wait says how.
	check(t, s.command.Wait())
}
