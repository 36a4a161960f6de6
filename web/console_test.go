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
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/web/api"
)

const playgroundAPI = "/api/v1/playground"

// workspace is a learner at one workspace.
type workspace struct {
	*caller
	path string
}

// consoleReply is a console's result, or the console as a page finds it.
type consoleReply struct {
	Command, Output   string
	Exit              int
	NeedsInput        bool `json:"needs_input"`
	Revision          int64
	Pictures, Earlier picture.Set
	Standing          worker.LabSummary
	Draft             *store.Draft
	DraftDiffers      []string `json:"draft_differs"`
	History           []store.Command
	Prompt            *store.Prompt
	Replay            string
}

func (ws workspace) run(command string, answers ...string) consoleReply {
	ws.t.Helper()
	body := api.CommandRequest{Command: command, Answers: answers}
	return decoded[consoleReply](ws.post(ws.path+"/console", body).is(http.StatusOK))
}

func (ws workspace) reload() consoleReply {
	return decoded[consoleReply](ws.get(ws.path + "/console").is(http.StatusOK))
}

func (ws workspace) draft() store.Draft { return decoded[store.Draft](ws.get(ws.path + "/draft")) }

func (ws workspace) names() []string { return slices.Sorted(maps.Keys(ws.draft().Files)) }

func (ws workspace) edit(files course.Files) {
	ws.t.Helper()
	draft := ws.draft()
	draft.Files = course.Overlay(draft.Files, files)
	ws.send(http.MethodPut, ws.path+"/draft", draft).is(http.StatusOK)
}

func (ws workspace) newestSnapshot() store.Files {
	ws.t.Helper()
	id := decoded[api.History](ws.get(ws.path + "/history")).Snapshots[0].ID
	return decoded[store.Snapshot](ws.get(fmt.Sprint(ws.path, "/snapshots/", id))).Files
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
	ws := workspace{alone(t), playgroundAPI}
	ws.edit(course.Files{"boot.sh.tftpl": "boot\n"})
	ws.run("mkdir site; for f in site/a.html b.json c.ps1 Makefile; do echo x >$f; done; mv boot.sh.tftpl boot.txt")
	equal(t, []string{"Makefile", "b.json", "boot.txt", "c.ps1", "main.tf", "site/a.html"}, ws.names())

	ws.edit(course.Files{"b.json": course.Deleted})
	equal(t, 1, ws.run("test -e b.json").Exit)

	ws.run("printf abc >bare")
	equal(t, "abc", ws.run("cat bare").Output)

	ws.post("/api/v1/lessons/outputs/examples/0/open", nil).is(http.StatusOK, `"kept":true`, `"lab_kept":true`)
	equal(t, "x\n", ws.newestSnapshot()["site/a.html"])
	ws.post(ws.path+"/console/return", nil).is(http.StatusNoContent)
	equal(t, "cat bare", ws.reload().History[3].Command)
}

func TestGeneratedFilesStayOutOfTheDraft(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	ws.edit(course.Files{"main.tf": `resource "local_file" "page" {
		count    = 120
		filename = "out/${count.index}.txt"
		content  = "page ${count.index}"
	}`})
	result := ws.run("terraform init && terraform apply -auto-approve")
	equal(t, 0, result.Exit)
	equal(t, []string{"main.tf"}, ws.names())
	equal(t, true, slices.Contains(ws.reload().Standing.LabFiles, worker.LabFile{Name: "out/7.txt", Generated: true}))
	ws.get(ws.path+"/console/file?name=out/7.txt").is(http.StatusOK, "page 7")
	ws.get(ws.path + "/console/file?name=out").is(http.StatusNotFound)
}

func TestWhatTheEditorCannotHoldIsSaid(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	result := ws.run(`seq 30000 >big.log; printf 'a\0b' >binary; ln -s main.tf link.tf; echo fine >fine.txt`)
	says(t, result.Output, `"big.log" stays in the lab`, "over the limit of 128 KiB", "not UTF-8 text", "symbolic link")
	equal(t, []string{"fine.txt", "main.tf"}, ws.names())
	equal(t, []worker.LabFile{{Name: "big.log"}, {Name: "binary"}, {Name: "link.tf"}}, result.Standing.LabFiles)
	equal(t, "", ws.run("true").Output)

	result = ws.run("cat big.log >>fine.txt; touch other")
	says(t, result.Output, "could not hold fine.txt", "undone")
	equal(t, "fine\n", ws.run("cat fine.txt; ls other 2>/dev/null").Output)
}

func TestReadOnlyFilesRefuseChangesAloud(t *testing.T) {
	ws := workspace{alone(t), greetAPI}
	commands := []string{"echo x >>given.tf", "rm given.tf", "mv given.tf mine.tf", "sed -i s/given/mine/ *.tf; terraform apply"}
	for _, command := range commands {
		result := ws.run(command)
		says(t, result.Output, "given.tf is read-only")
		equal(t, 1, result.Exit)
		equal(t, false, result.NeedsInput)
	}
	equal(t, 0, ws.draft().Revision)
	tampered := api.FilesRequest{Files: store.Files{"main.tf": greeting("hello"), "given.tf": "# mine\n"}}
	ws.post(ws.path+"/check", tampered).is(http.StatusOK, "given.tf is read-only")
}

func TestYesAppliesThePlanOnTheScreen(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	ws.edit(course.Files{"main.tf": twoResources})
	const apply = "terraform apply && echo done >log.txt && echo '# applied' >>main.tf"
	asked := ws.run(apply)
	equal(t, 2, len(asked.Pictures.Plan.Changes))

	const edited = "resource \"terraform_data\" \"a\" {}\n"
	ws.edit(course.Files{"main.tf": edited})
	waiting := ws.reload()
	equal(t, asked.Output, waiting.Prompt.Output)
	equal(t, asked.Pictures.Plan, waiting.Pictures.Plan)

	applied := ws.run(apply, "yes")
	equal(t, true, strings.HasPrefix(applied.Output, asked.Output))
	says(t, applied.Output, "2 added", "began before you changed main.tf", "the editor keeps its own main.tf")
	equal(t, store.Files{"main.tf": edited, "log.txt": "done\n"}, ws.draft().Files)
	equal(t, twoResources+"# applied\n", ws.newestSnapshot()["main.tf"])
	says(t, ws.run("terraform plan").Output, "1 to destroy")
}

func TestAnAnswerToAnOvertakenPromptIsRefused(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	ws.edit(course.Files{"main.tf": twoResources})
	asked := ws.run("terraform apply")
	ws.edit(course.Files{"main.tf": strings.ReplaceAll(twoResources, `"b"`, `"c"`)})
	ws.run("terraform apply")
	body := api.CommandRequest{Command: "terraform apply", Answers: []string{"yes"}, Revision: &asked.Revision}
	ws.post(ws.path+"/console", body).is(http.StatusConflict, "another tab")
	equal(t, 0, len(ws.reload().History))
}

func TestPicturesNameTheirCommand(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	ws.edit(course.Files{"main.tf": twoResources})
	ws.run("terraform apply -auto-approve")
	for _, shown := range []consoleReply{ws.run("ls"), ws.reload()} {
		equal(t, nil, shown.Pictures.Plan)
		equal(t, "terraform apply -auto-approve", shown.Earlier.Plan.Command)
	}
	ws.edit(course.Files{"main.tf": twoResources + "output \"o\" { value = var.none }\n"})
	for _, shown := range []consoleReply{ws.run("terraform plan"), ws.reload()} {
		equal(t, []string{"Reference to undeclared input variable (main.tf line 3)"}, shown.Pictures.Plan.Errors)
		equal(t, picture.Set{}, shown.Earlier)
	}
}

func TestTheConsoleIsLikeATerminal(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	equal(t, "/tmp", ws.run("echo earlier; cd /tmp").Standing.Dir)
	flood := ws.run("yes")
	says(t, flood.Output, "more times", "Too large")
	equal(t, true, len(flood.Output) < 1000)
	equal(t, store.Command{Command: "echo earlier; cd /tmp", Output: "earlier\n", Dir: "~/work"}, ws.reload().History[0])

	equal(t, "one\nhi one\ntwo\n1 two\n", ws.run("read a; echo hi $a\nread b; false\necho $? $b", "one", "two").Output)
	equal(t, "", ws.run("set -e\nfalse\necho on").Output)
}

func TestAnOlderTabResetsNothing(t *testing.T) {
	ws := workspace{alone(t), greetAPI}
	ws.edit(course.Files{"main.tf": "older"})
	ws.edit(course.Files{"main.tf": "newer"})
	ws.post(ws.path+"/reset", `{"revision":1}`).is(http.StatusConflict, "newer", "Nothing was replaced")
	ws.post(ws.path+"/reset", `{"revision":2,"owner":"someone else"}`).is(http.StatusConflict)
	ws.post(ws.path+"/reset", `{"revision":2}`).is(http.StatusOK, `"kept":true`)
	ws.get(ws.path+"/history").is(http.StatusOK, `"differs":["main.tf"]`).lacks("newer")
}

func TestACommandThatIsUnfinishedOrTooLongDoesNotRun(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	ws.post(ws.path+"/console", api.CommandRequest{Command: "cat <<EOF"}).is(http.StatusOK, `"incomplete":true`)
	long := api.CommandRequest{Command: "read line", Answers: []string{strings.Repeat("x", 16<<10)}}
	ws.post(ws.path+"/console", long).is(http.StatusRequestEntityTooLarge, "at most 16 KiB")
	equal(t, 0, ws.reload().Revision)
}

func TestACommandsFilesGoToHistoryIfTheDraftHasFilledUp(t *testing.T) {
	ws := workspace{alone(t), playgroundAPI}
	const command = "read line; echo $line >made.txt"
	equal(t, true, ws.run(command).NeedsInput)
	full := course.Files{}
	for i := range submission.MaxFiles - 1 {
		full[fmt.Sprint(i, ".txt")] = ""
	}
	ws.edit(full)
	says(t, ws.run(command, "text").Output, "the editor keeps its own made.txt")
	equal(t, submission.MaxFiles, len(ws.names()))
	equal(t, "text\n", ws.newestSnapshot()["made.txt"])
}
