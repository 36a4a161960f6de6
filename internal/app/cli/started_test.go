package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// TestAStartedFolderBehavesAsTheConsole types the same into both, first on the starter and then on the solution.
func TestAStartedFolderBehavesAsTheConsole(t *testing.T) {
	loaded, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	pool, err := worker.New(worker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	for _, exercise := range loaded.Exercises {
		t.Run(exercise.ID, func(t *testing.T) {
			t.Parallel()
			place := folder.Folder{Root: t.TempDir(), Dir: "."}
			both := &twinLabs{t: t, pool: pool, exercise: exercise, place: place, files: exercise.Starter()}
			start := &startCmd{ID: exercise.ID, Dir: both.place.Root}
			if err := start.Run(&app{ctx: t.Context(), stdout: &strings.Builder{}}); err != nil {
				t.Fatal(err)
			}
			look := `env; date; git status --short; git log --oneline; find ~ /registry /tmp -type f ! -name TASK.md | xargs md5sum`
			if report := both.enter(look); report.Differences != nil || report.Overtaken != nil {
				t.Errorf("a new lab differs from its folder: %+v", report)
			}
			both.must(os.Remove(both.place.Path(taskFile))) // a remote run would upload it
			both.enter(`for f in $(find . -type f); do test ! -x $f || echo $f; done`)
			spec, _ := exercise.Spec()
			for _, root := range spec.Setup.Roots {
				both.enter(lab.Command("terraform", "-chdir="+root, "plan", "-input=false"))
			}

			both.edit(exercise.Solution())
			commands := grade.Commands(both.files[exercise.Runbook])
			if exercise.Runbook == "" {
				for _, root := range spec.Setup.Roots {
					commands = append(commands,
						"terraform -chdir="+root+" init -input=false",
						"terraform -chdir="+root+" apply -input=false -auto-approve")
				}
				commands = append(commands, "git add -A; git commit -m answer; git push", "gh run list")
			}
			for _, command := range append(commands, look) {
				both.enter(command)
			}
			both.compareWorlds()
		})
	}
}

// twinLabs is one exercise in the browser's console and in a folder.
type twinLabs struct {
	t        *testing.T
	pool     *worker.Pool
	exercise *course.Exercise
	world    []byte
	files    course.Files
	place    folder.Folder
	last     folder.Outcome
}

func (l *twinLabs) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *twinLabs) edit(files course.Files) {
	for name := range l.files {
		l.must(os.Remove(filepath.Join(l.place.Root, name)))
	}
	for name, content := range files {
		l.must(createFile(filepath.Join(l.place.Root, name), content))
	}
	l.files = files
}

// enter runs a command in both, and answers yes to its prompts.
func (l *twinLabs) enter(command string) folder.Report {
	l.t.Helper()
	request := folder.Request{Script: lab.Script{Text: command, Terminal: true}, Session: l.last.Session}
	for {
		line := worker.Line{World: l.world, Files: l.files, Command: command, Answers: request.Answers}
		console, err := l.pool.Console(l.t.Context(), l.exercise.ID, l.exercise, line)
		l.must(err)
		outcome, err := l.place.Run(request)
		l.must(err)
		if diff := cmp.Diff(console.Output, string(outcome.Output)); diff != "" || console.Exit != outcome.Exit {
			l.t.Fatalf("%s\nended with %d in the console (-) and %d in the folder (+):\n%s", command, console.Exit, outcome.Exit, diff)
		}
		if outcome.NeedsInput {
			request.Answers = append(request.Answers, "yes")
			request.Seen = outcome.Seen
			continue
		}
		l.must(l.place.Save(outcome))
		l.world = console.World
		l.last = *outcome
		if console.Files != nil {
			l.files = console.Files
		}
		return outcome.Report
	}
}

// compareWorlds looks at what no command above has shown: the account, machines, visitors and pipelines.
func (l *twinLabs) compareWorlds() {
	encoded, err := os.ReadFile(l.place.Path(".tfdojo/lab.json"))
	l.must(err)
	var stored struct{ World map[string]any }
	var console map[string]any
	l.must(json.Unmarshal(encoded, &stored))
	l.must(json.Unmarshal(l.world, &console))
	for _, part := range []string{"clock", "cloud", "machines", "traffic", "pipelines", "hcp"} {
		if diff := cmp.Diff(console[part], stored.World[part]); diff != "" {
			l.t.Errorf("%s differs between the console (-) and the folder (+):\n%s", part, diff)
		}
	}
}
