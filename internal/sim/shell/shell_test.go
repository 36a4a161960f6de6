package shell_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/dev/fixture"
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/programs/tools"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

var record = flag.Bool("record", false, "write each expected output from this machine's bash, dash and GNU tools")

type outcome struct {
	stdout, stderr string
	status         int
	sim            *sim.Sim
}

func login(t testing.TB) *shell.Process {
	t.Helper()
	files := vfs.New()
	for _, err := range []error{files.MkdirAll("/home/ada", 0o755), files.Chown("/home/ada", "ada"), files.Mkdir("/tmp", 0o777)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	host := &shell.Host{Sim: sim.New(sim.State{}), Files: files, Name: "box", Lookup: tools.Lookup}
	return host.Login("ada")
}

func run(t testing.TB, dialect, script string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	p := login(t)
	p.Stdout = &stdout
	p.Stderr = &stderr
	status := p.Run(dialect, "-c", script)
	p.Sim().Settle(time.Minute)
	return outcome{stdout.String(), stderr.String(), status, p.Sim()}
}

// runRealShell returns the output and the exit status in the form that testdata holds.
func runRealShell(t *testing.T, dialect, script string) []byte {
	command := exec.Command(dialect, "-c", script)
	command.Dir = t.TempDir()
	command.Env = []string{"PATH=" + os.Getenv("PATH")}
	stdout, _ := command.Output()
	return fmt.Appendf(stdout, "[exit %d]\n", command.ProcessState.ExitCode())
}

// Each script in testdata, named for its dialect, is followed by what the real shell printed.
func TestAgreesWithRealShells(t *testing.T) {
	for _, name := range fixture.Glob(t, "testdata/*.txtar") {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			script := archive.Files[i]
			want := &archive.Files[i+1]
			dialect := strings.TrimPrefix(filepath.Ext(script.Name), ".")
			t.Run(script.Name, func(t *testing.T) {
				if *record {
					want.Data = runRealShell(t, dialect, string(script.Data))
				}
				got := run(t, dialect, string(script.Data))
				if text := fmt.Sprintf("%s[exit %d]\n", got.stdout, got.status); text != string(want.Data) {
					t.Errorf("got\n%s\nwant\n%s\nstderr: %s\nhalt: %v", text, want.Data, got.stderr, got.sim.Halted())
				}
			})
		}
		if *record {
			if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNothingReachesTheHost(t *testing.T) {
	dir := t.TempDir()
	secret := filepath.Join(dir, "secret")
	if err := os.WriteFile(secret, []byte("echo LEAK"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOST_SECRET", "LEAK")
	for _, script := range []string{
		"cat FILE", "echo $(<FILE)", "source FILE", ". FILE", "FILE", "bash FILE", "read x <FILE; echo $x",
		"cat ../../../FILE",
		"ln -s FILE link; cat link", "test -e FILE && echo LEAK", "[[ -r FILE || -x FILE ]] && echo LEAK",
		"cd DIR && echo LEAK", "for f in DIR/*; do [ $f = FILE ] && echo LEAK; done",
		"PWD=DIR; for f in s*t; do [ $f = secret ] && echo LEAK; done",
		"PATH=DIR; type secret && echo LEAK", "PATH=DIR; command -v secret && echo LEAK",
		"PATH=DIR; builtin type -p secret && echo LEAK",
		"PATH=DIR; eval 'source secret'", "PWD=DIR; [ $(pwd -P) = DIR ] && echo LEAK", "[ ~daemon = /home/daemon ] || echo LEAK",
		"test -O FILE | true; test -G FILE && echo LEAK", "[ $$ = 1000 -a $PPID = 1 -a $UID = 1000 ] || echo LEAK",
		"echo $HOST_SECRET; env; printenv; jq -n env; awk 'BEGIN { print ENVIRON[\"HOST_SECRET\"] }'",
		"[ $(date +%s) = $(jq -n now) -a $(date +%F) = 2026-01-05 ] || echo LEAK", "jq -n 'import \"FILE\" as s; s'",
		"awk 'BEGIN { system(\"FILE\") }'", "awk '{ print }' FILE", "awk 'BEGIN { ARGV[1] = \"FILE\"; ARGC = 2 } { print }'",
		"awk 'BEGIN { print 1 > \"DIR/made\" }'", "awk 'BEGIN { print 1 | \"FILE\" }'", "cat <(cat FILE); echo x > >(cat)",
		"echo x > DIR/made", "mkdir -p DIR/made; touch DIR/made", "trap FILE EXIT", "exec FILE",
	} {
		got := run(t, "bash", strings.NewReplacer("FILE", secret, "DIR", dir).Replace(script))
		if strings.Contains(got.stdout, "LEAK") {
			t.Errorf("%s printed %q", script, got.stdout)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the host's folder now holds %v", entries)
	}
}

func TestHaltsCannotBeSwallowed(t *testing.T) {
	for script, want := range map[string]string{
		"docker ps || true":                     `Not simulated: the command "docker"`,
		"(kubectl get pods) 2>/dev/null":        `Not simulated: the command "kubectl"`,
		"x=$(ls --sort=size) | cat":             "Not simulated: the option --sort of ls",
		"echo >/dev/tcp/127.0.0.1/9 || true":    "Not simulated: Bash's /dev/tcp",
		"kill 1 || true":                        "Not simulated: kill",
		"while :; do x=1; done":                 "Too large: more than 50000 shell statements",
		"f() { f; }; f":                         "Too large: scripts and functions",
		"f() { f | f & }; f; wait; sleep 1":     "Too large",
		"echo 'sh $0' >again; sh again || true": "Too large",
		"for ((;;)); do :; done & wait || true": "Too large",
	} {
		got := run(t, "bash", script+"\necho after")
		if halt := got.sim.Halted(); halt == nil || !strings.HasPrefix(halt.Error(), want) || got.stdout != "" {
			t.Errorf("%s: halt %v, output %q", script, halt, got.stdout)
		}
	}
}

func TestTimeIsSimulated(t *testing.T) {
	got := run(t, "bash", "(sleep 2h; echo slow) & (sleep 1m; echo quick) & timeout 5 sleep 1d; echo $?; wait; echo $SECONDS")
	if want := "124\nquick\nslow\n7200\n"; got.stdout != want {
		t.Errorf("got %q, want %q", got.stdout, want)
	}
}

func TestModesBindAllButRoot(t *testing.T) {
	got := run(t, "sh", "echo x > /etc; mkdir /opt; echo x > own; chmod 0 own; cat own")
	if strings.Count(got.stderr, "Permission denied") != 3 {
		t.Error(got.stderr)
	}
}

func TestAWindowsScriptNamesItsCarriageReturn(t *testing.T) {
	got := run(t, "bash", `printf '#!/bin/bash\r\necho hi\r\n' >s; chmod +x s; ./s`)
	if !strings.Contains(got.stderr, "/bin/bash^M: bad interpreter") {
		t.Error(got.stderr)
	}
}

func TestASessionKeepsFolderVariablesAndFunctions(t *testing.T) {
	p := login(t)
	_, session := p.Continue(shell.Session{}, `cd /tmp; a=1; export B=2; greet() { echo "hi $1"; }`)
	var stdout bytes.Buffer
	p.Stdout = &stdout
	p.Continue(session, `greet $a; pwd; printenv a B`)
	if want := "hi 1\n/tmp\n2\n"; stdout.String() != want {
		t.Errorf("got %q, want %q", stdout.String(), want)
	}
}

// FuzzScript wants no panic, and the same output twice.
func FuzzScript(f *testing.F) {
	for _, name := range fixture.Glob(f, "testdata/*.txtar") {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			for line := range strings.Lines(string(archive.Files[i].Data)) {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, script string) {
		first := run(t, "bash", script)
		second := run(t, "bash", script)
		if first.stdout != second.stdout {
			t.Errorf("%q, then %q", first.stdout, second.stdout)
		}
	})
}
