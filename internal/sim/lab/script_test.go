package lab_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

var update = flag.Bool("update", false, "rewrite the files that cmp compares with")

// TestScripts runs testdata/script/*.txtar. Beside testscript's own commands (stdout, stderr, cmp,
// cp, rm and so on) a script has these, which work on its files just as the subcommands do:
//
//	[!] sh TEXT...   runs the words as Bash text, like `tfdojo sh -c`
//	[!] tf ARGS...   like `tfdojo tf`
//	status N         wants that exit status from the last of them
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Values[lastStatus{}] = new(int)
			// The script's own temporary folder is no part of the learner's files.
			if err := os.Remove(filepath.Join(env.WorkDir, ".tmp")); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sh": func(ts *testscript.TestScript, fails bool, args []string) {
				runInFolder(ts, fails, folder.Request{Script: lab.Script{Text: strings.Join(args, " ")}})
			},
			"tf": func(ts *testscript.TestScript, fails bool, args []string) {
				runInFolder(ts, fails, folder.Request{Terraform: args})
			},
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := *ts.Value(lastStatus{}).(*int); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d", got)
				}
			},
		},
	})
}

type lastStatus struct{}

func runInFolder(ts *testscript.TestScript, fails bool, request folder.Request) {
	place, err := folder.Find(ts.MkAbs("."))
	ts.Check(err)
	outcome, err := place.Run(request)
	ts.Check(err)
	ts.Check(place.Save(outcome))
	_, _ = ts.Stdout().Write(outcome.Stdout)
	_, _ = ts.Stderr().Write(outcome.Stderr)
	*ts.Value(lastStatus{}).(*int) = outcome.Exit
	if fails != (outcome.Exit != 0) {
		ts.Fatalf("exit status %d", outcome.Exit)
	}
}
