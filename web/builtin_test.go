package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/browsertest"
)

// inBuiltin starts a server for a single learner of the built-in course.
func inBuiltin(t *testing.T) (*caller, *course.Course) {
	if testing.Short() {
		t.Skip("plays much of the course")
	}
	t.Parallel()
	builtin := sure(course.Load(course.Builtin()))
	return newCaller(t, browsertest.Serve(t, builtin, nil)), builtin
}

// approve runs a command, and answers yes to each prompt as it comes.
func (ws workspace) approve(command string) consoleReply {
	ws.t.Helper()
	result := ws.run(command)
	for answers := []string{"yes"}; result.NeedsInput && len(answers) < 10; answers = append(answers, "yes") {
		result = ws.run(command, answers...)
	}
	return result
}

func TestEveryExampleGivesItsLessonsOutputInThePlayground(t *testing.T) {
	c, builtin := inBuiltin(t)
	ws := workspace{c, playgroundAPI}
	count := 0
	for _, lesson := range builtin.Lessons {
		for index, example := range lesson.Page().Examples {
			route := fmt.Sprint("/api/v1/lessons/", lesson.ID, "/examples/", index)
			shown := decoded[worker.Shown](c.get(route).is(http.StatusOK))
			opened := decoded[api.OpenedExample](c.post(route+"/open", nil).is(http.StatusOK))
			output := ws.approve(opened.Command).Output
			rest := output
			whole := ""
			for _, printed := range shown.Commands {
				var found bool
				_, rest, found = strings.Cut(rest, strings.TrimSpace(strings.TrimPrefix(printed.Output, "…\n")))
				if !found {
					t.Errorf("%s, example %d: the lesson has\n%s\nand the playground\n%s", lesson.ID, index, printed.Output, output)
				}
				whole += printed.Output
			}
			if example.Tail == 0 && slices.Contains(example.Show, "output") && whole != output {
				t.Errorf("%s, example %d: the playground adds to the lesson's output:\n%s", lesson.ID, index, output)
			}
			count++
		}
	}
	t.Log(count, "examples")
	equal(t, true, count > 0)
}

func TestRightConsoleWorkBecomesAPassingRunbook(t *testing.T) {
	c, builtin := inBuiltin(t)
	count := 0
	for _, exercise := range builtin.Exercises {
		if exercise.Runbook == "" {
			continue
		}
		count++
		// A sed that is left out of the runbook is, to the lab, an edit made in the editor.
		for _, leftOut := range []string{"nothing", "sed -i"} {
			ws := workspace{c, "/api/v1/exercises/" + exercise.ID}
			ws.solveAtTheConsole(exercise)
			runbook := ws.runbookWithout(leftOut)
			ws.edit(course.Files{exercise.Runbook: runbook})
			graded := decoded[verdict.Verdict](ws.post(ws.path+"/check", ws.draft()))
			if graded.Status != verdict.Passed {
				t.Errorf("%s, with %s left out: %s %v\n%s", exercise.ID, leftOut, graded.Status, graded.FailedChecks(), runbook)
			}
		}
	}
	equal(t, true, count > 0)
}

// solveAtTheConsole starts afresh, takes the solution's files but for its runbook, and types that runbook's commands.
func (ws workspace) solveAtTheConsole(exercise *course.Exercise) {
	ws.t.Helper()
	ws.post(ws.path+"/reset", nil).is(http.StatusOK)
	ws.send(http.MethodDelete, ws.path+"/console", nil).is(http.StatusNoContent)
	ws.run("ls")
	solution := exercise.Solution()
	ws.edit(course.Overlay(solution, course.Files{exercise.Runbook: exercise.Starter()[exercise.Runbook]}))
	for _, command := range grade.Commands(solution[exercise.Runbook]) {
		ws.approve(command)
	}
}

// runbookWithout has the server write a runbook of the commands that succeeded, except those that start with leftOut.
func (ws workspace) runbookWithout(leftOut string) string {
	ws.t.Helper()
	console := ws.reload()
	body := api.RunbookRequest{Revision: console.Revision}
	for index, entry := range console.History {
		if entry.Exit == 0 && !strings.HasPrefix(entry.Command, leftOut) {
			body.Commands = append(body.Commands, index)
		}
	}
	return decoded[submission.Runbook](ws.post(ws.path+"/runbook", body).is(http.StatusOK)).Text
}

func TestAReplayLeavesTheStepsOwnLab(t *testing.T) {
	c, builtin := inBuiltin(t)
	ws := workspace{c, "/api/v1/exercises/convert-count-to-for-each"}
	graded := builtin.Exercise("convert-count-to-for-each").Starter()
	ws.run("echo mine >/tmp/mine")
	ws.edit(course.Files{"main.tf": graded["main.tf"] + "output \"later\" { value = 1 }\n"})
	draft := ws.draft()

	const summary = "1 to add, 0 to change, 2 to destroy"
	step := api.StepRequest{StepRef: verdict.StepRef{Scenario: "convert", Step: "later"}, Files: graded}
	for range 2 {
		replayed := decoded[consoleReply](ws.post(ws.path+"/replay", step))
		says(t, replayed.Output, summary)
		equal(t, []string{"main.tf"}, replayed.DraftDiffers)
		equal(t, replayed.Output, ws.run(replayed.Command).Output)
	}
	equal(t, "later", ws.reload().Replay)
	equal(t, draft, ws.draft())

	ws.edit(course.Files{"more.tf": "output \"more\" { value = 2 }\n"})
	says(t, ws.run("terraform plan").Output, summary, "more")

	ws.post(ws.path+"/console/return", nil).is(http.StatusNoContent)
	equal(t, "", ws.reload().Replay)
	equal(t, "mine\n", ws.run("cat /tmp/mine; ls *.tfvars 2>/dev/null | grep scenario").Output)
}

func TestARunbookTakesOnlyCommandsOfTheLearnersOwnLab(t *testing.T) {
	c, builtin := inBuiltin(t)
	index := slices.IndexFunc(builtin.Exercises, func(exercise *course.Exercise) bool { return exercise.Runbook != "" })
	exercise := builtin.Exercises[index]
	ws := workspace{c, "/api/v1/exercises/" + exercise.ID}
	ask := func(revision int64, commands ...int) reply {
		return ws.post(ws.path+"/runbook", api.RunbookRequest{Commands: commands, Revision: revision})
	}
	earlier := ws.run("ls").Revision
	latest := ws.run("pwd").Revision
	ask(earlier, 0).is(http.StatusConflict, "moved on")
	ask(latest, 1, 0).is(http.StatusBadRequest, "in order")
	ask(latest, 2).is(http.StatusBadRequest, "in order")

	run := decoded[verdict.Verdict](ws.post(ws.path+"/check", api.FilesRequest{Files: exercise.Solution()})).Runs[0]
	step := verdict.StepRef{Scenario: run.Scenario, Step: run.Steps[0].ID}
	replayed := decoded[api.ReplayResult](ws.post(ws.path+"/replay", step).is(http.StatusOK))
	ask(replayed.Revision, 0).is(http.StatusConflict, "is a replay")
}

func TestALinkIntoTheSharedRegistryCanBeRead(t *testing.T) {
	c, _ := inBuiltin(t)
	ws := workspace{c, "/api/v1/exercises/pin-the-tested-modules"}
	equal(t, 0, ws.run("ln -s /registry/modules/app.terraform.io/acme/shop/aws/2.3.1/main.tf module.txt").Exit)
	ws.get(ws.path+"/console/file?name=module.txt").is(http.StatusOK, "shop-1.5.0")
}
