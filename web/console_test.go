package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/picture"
)

const playgroundAPI = "/api/v1/playground"

// seat is a learner at one workspace.
type seat struct {
	*caller
	path string
}

// screen is a console's result, or the console as a page finds it.
type screen struct {
	Command, Output   string
	Exit              int
	NeedsInput        bool `json:"needs_input"`
	Revision          int64
	Pictures, Earlier picture.Set
	Standing          worker.Standing
	Draft             *store.Draft
	DraftDiffers      []string `json:"draft_differs"`
	History           []store.Command
	Prompt            *store.Prompt
	Replay            string
}

func (s seat) run(command string, answers ...string) screen {
	s.t.Helper()
	return decoded[screen](s.post(s.path+"/console", map[string]any{"command": command, "answers": answers}).is(http.StatusOK))
}

func (s seat) reload() screen { return decoded[screen](s.get(s.path + "/console").is(http.StatusOK)) }

func (s seat) draft() store.Draft { return decoded[store.Draft](s.get(s.path + "/draft")) }

func (s seat) names() []string { return slices.Sorted(maps.Keys(s.draft().Files)) }

func (s seat) edit(files course.Files) {
	s.t.Helper()
	draft := s.draft()
	draft.Files = course.Overlay(draft.Files, files)
	s.send(http.MethodPut, s.path+"/draft", draft).is(http.StatusOK)
}

func (s seat) newestSnapshot() store.Files {
	s.t.Helper()
	id := decoded[history](s.get(s.path + "/history")).Snapshots[0].ID
	return decoded[store.Snapshot](s.get(fmt.Sprint(s.path, "/snapshots/", id))).Files
}

func says(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("want %q in:\n%.3000s", text, output)
		}
	}
}

const twoResources = "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {}\n"

func TestFilesMadeInTheConsoleAreTheLearners(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	s.edit(course.Files{"boot.sh.tftpl": "boot\n"})
	s.run("mkdir site; for f in site/a.html b.json c.ps1 Makefile; do echo x >$f; done; mv boot.sh.tftpl boot.txt")
	equal(t, []string{"Makefile", "b.json", "boot.txt", "c.ps1", "main.tf", "site/a.html"}, s.names())

	s.edit(course.Files{"b.json": course.Deleted})
	equal(t, 1, s.run("test -e b.json").Exit)

	s.run("printf abc >bare")
	equal(t, "abc", s.run("cat bare").Output)

	s.post("/api/v1/lessons/outputs/examples/0/open", nil).is(http.StatusOK, `"kept":true`, `"lab_kept":true`)
	equal(t, "x\n", s.newestSnapshot()["site/a.html"])
	s.post(s.path+"/console/return", nil).is(http.StatusNoContent)
	equal(t, "cat bare", s.reload().History[3].Command)
}

func TestGeneratedFilesStayOutOfTheDraft(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	s.edit(course.Files{"main.tf": `resource "local_file" "page" {
		count    = 120
		filename = "out/${count.index}.txt"
		content  = "page ${count.index}"
	}`})
	result := s.run("terraform init && terraform apply -auto-approve")
	equal(t, 0, result.Exit)
	equal(t, []string{"main.tf"}, s.names())
	equal(t, true, slices.Contains(s.reload().Standing.LabFiles, worker.LabFile{Name: "out/7.txt", Generated: true}))
	s.get(s.path+"/console/file?name=out/7.txt").is(http.StatusOK, "page 7")
	s.get(s.path + "/console/file?name=out").is(http.StatusNotFound)
}

func TestWhatTheEditorCannotHoldIsSaid(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	result := s.run(`seq 30000 >big.log; printf 'a\0b' >binary; ln -s main.tf link.tf; echo fine >fine.txt`)
	says(t, result.Output, `"big.log" stays in the lab`, "over the limit of 128 KiB", "not UTF-8 text", "symbolic link")
	equal(t, []string{"fine.txt", "main.tf"}, s.names())
	equal(t, []worker.LabFile{{Name: "big.log"}, {Name: "binary"}, {Name: "link.tf"}}, result.Standing.LabFiles)
	equal(t, "", s.run("true").Output)

	result = s.run("cat big.log >>fine.txt; touch other")
	says(t, result.Output, "could not hold fine.txt", "undone")
	equal(t, "fine\n", s.run("cat fine.txt; ls other 2>/dev/null").Output)
}

func TestReadOnlyFilesRefuseChangesAloud(t *testing.T) {
	s := seat{alone(t), greetAPI}
	for _, command := range []string{"echo x >>given.tf", "rm given.tf", "mv given.tf mine.tf", "sed -i s/given/mine/ *.tf; terraform apply"} {
		result := s.run(command)
		says(t, result.Output, "given.tf is read-only")
		equal(t, [2]any{1, false}, [2]any{result.Exit, result.NeedsInput})
	}
	equal(t, 0, s.draft().Revision)
	s.post(s.path+"/check", map[string]any{"files": store.Files{"main.tf": greeting("hello"), "given.tf": "# mine\n"}}).
		is(http.StatusOK, "given.tf is read-only")
}

func TestYesAppliesThePlanOnTheScreen(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	s.edit(course.Files{"main.tf": twoResources})
	const apply = "terraform apply && echo done >log.txt && echo '# applied' >>main.tf"
	asked := s.run(apply)
	equal(t, 2, len(asked.Pictures.Plan.Changes))

	const edited = "resource \"terraform_data\" \"a\" {}\n"
	s.edit(course.Files{"main.tf": edited})
	waiting := s.reload()
	equal(t, asked.Output, waiting.Prompt.Output)
	equal(t, asked.Pictures.Plan, waiting.Pictures.Plan)

	applied := s.run(apply, "yes")
	equal(t, true, strings.HasPrefix(applied.Output, asked.Output))
	says(t, applied.Output, "2 added", "began before you changed main.tf", "the editor keeps its own main.tf")
	equal(t, store.Files{"main.tf": edited, "log.txt": "done\n"}, s.draft().Files)
	equal(t, twoResources+"# applied\n", s.newestSnapshot()["main.tf"])
	says(t, s.run("terraform plan").Output, "1 to destroy")
}

func TestAnAnswerToAnOvertakenPromptIsRefused(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	s.edit(course.Files{"main.tf": twoResources})
	asked := s.run("terraform apply")
	s.edit(course.Files{"main.tf": strings.ReplaceAll(twoResources, `"b"`, `"c"`)})
	s.run("terraform apply")
	body := map[string]any{"command": "terraform apply", "answers": []string{"yes"}, "revision": asked.Revision}
	s.post(s.path+"/console", body).is(http.StatusConflict, "another tab")
	equal(t, 0, len(s.reload().History))
}

func TestPicturesNameTheirCommand(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	s.edit(course.Files{"main.tf": twoResources})
	s.run("terraform apply -auto-approve")
	for _, shown := range []screen{s.run("ls"), s.reload()} {
		equal(t, nil, shown.Pictures.Plan)
		equal(t, "terraform apply -auto-approve", shown.Earlier.Plan.Command)
	}
	s.edit(course.Files{"main.tf": twoResources + "output \"o\" { value = var.none }\n"})
	for _, shown := range []screen{s.run("terraform plan"), s.reload()} {
		equal(t, []string{"Reference to undeclared input variable (main.tf line 3)"}, shown.Pictures.Plan.Errors)
		equal(t, picture.Set{}, shown.Earlier)
	}
}

func TestTheConsoleIsLikeATerminal(t *testing.T) {
	s := seat{alone(t), playgroundAPI}
	equal(t, "/tmp", s.run("echo earlier; cd /tmp").Standing.Dir)
	flood := s.run("yes")
	says(t, flood.Output, "more times", "Too large")
	equal(t, true, len(flood.Output) < 1000)
	equal(t, store.Command{Command: "echo earlier; cd /tmp", Output: "earlier\n", Dir: "~/work"}, s.reload().History[0])

	equal(t, "one\nhi one\ntwo\n1 two\n", s.run("read a; echo hi $a\nread b; false\necho $? $b", "one", "two").Output)
	equal(t, "", s.run("set -e\nfalse\necho on").Output)
}

func TestAnOlderTabResetsNothing(t *testing.T) {
	s := seat{alone(t), greetAPI}
	s.edit(course.Files{"main.tf": "older"})
	s.edit(course.Files{"main.tf": "newer"})
	s.post(s.path+"/reset", `{"revision":1}`).is(http.StatusConflict, "newer", "Nothing was replaced")
	s.post(s.path+"/reset", `{"revision":2,"owner":"someone else"}`).is(http.StatusConflict)
	s.post(s.path+"/reset", `{"revision":2}`).is(http.StatusOK, `"kept":true`)
	s.get(s.path+"/history").is(http.StatusOK, `"differs":["main.tf"]`).lacks("newer")
}
