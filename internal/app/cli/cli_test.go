package cli

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdojo/tfdojo/internal/app/worker"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	worker.Main()
	testscript.Main(m, map[string]func(){"tfdojo": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script/*.txtar. There $COURSE is the built-in course's folder, and there are these commands:
//
//	fill FILE COUNT TEXT    writes TEXT, which may have Go's escapes, COUNT times
//	litter PATTERN COUNT    makes COUNT small files, with a number for the %d in PATTERN
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			top, err := filepath.Abs("../../..")
			env.Setenv("COURSE", top)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fill": func(ts *testscript.TestScript, _ bool, args []string) {
				count, err := strconv.Atoi(args[1])
				ts.Check(err)
				text, err := strconv.Unquote(`"` + args[2] + `"`)
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(text, count)), 0o600))
			},
			"litter": func(ts *testscript.TestScript, _ bool, args []string) {
				count, err := strconv.Atoi(args[1])
				ts.Check(err)
				for number := range count {
					ts.Check(createFile(ts.MkAbs(fmt.Sprintf(args[0], number)), "# litter\n"))
				}
			},
		},
	})
}

// tfdojo runs this program in dir, and returns all that it printed and its exit status.
func tfdojo(t *testing.T, dir string, args ...string) (string, int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "tfdojo", args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output), command.ProcessState.ExitCode()
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
