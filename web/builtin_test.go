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
	"github.com/tfdojo/tfdojo/internal/course/verdict"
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
func (s seat) approve(command string) screen {
	s.t.Helper()
	result := s.run(command)
	for answers := []string{"yes"}; result.NeedsInput && len(answers) < 10; answers = append(answers, "yes") {
		result = s.run(command, answers...)
	}
	return result
}

func TestEveryExampleGivesItsLessonsOutputInThePlayground(t *testing.T) {
	c, builtin := inBuiltin(t)
	s := seat{c, playgroundAPI}
	count := 0
	for _, lesson := range builtin.Lessons {
		for index, example := range lesson.Page().Examples {
			route := fmt.Sprint("/api/v1/lessons/", lesson.ID, "/examples/", index)
			shown := decoded[worker.Shown](c.get(route).is(http.StatusOK))
			output := s.approve(decoded[struct{ Command string }](c.post(route+"/open", nil).is(http.StatusOK)).Command).Output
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
	for _, exercise := range builtin.Exercises {
		if exercise.Runbook == "" {
			continue
		}
		// A sed that is left out of the runbook is, to the lab, an edit made in the editor.
		for _, leftOut := range []string{"nothing", "sed -i"} {
			s := seat{c, "/api/v1/exercises/" + exercise.ID}
			s.post(s.path+"/reset", nil).is(http.StatusOK)
			s.send(http.MethodDelete, s.path+"/console", nil).is(http.StatusNoContent)
			s.run("ls")
			solution := exercise.Solution()
			s.edit(course.Overlay(solution, course.Files{exercise.Runbook: exercise.Starter()[exercise.Runbook]}))
			for _, command := range grade.Commands(solution[exercise.Runbook]) {
				s.approve(command)
			}
			console := s.reload()
			chosen := []int{}
			for index, entry := range console.History {
				if entry.Exit == 0 && !strings.HasPrefix(entry.Command, leftOut) {
					chosen = append(chosen, index)
				}
			}
			written := s.post(s.path+"/runbook", map[string]any{"commands": chosen, "revision": console.Revision}).is(http.StatusOK)
			runbook := decoded[struct{ Text string }](written).Text
			s.edit(course.Files{exercise.Runbook: runbook})
			if graded := decoded[verdict.Verdict](s.post(s.path+"/check", s.draft())); graded.Status != verdict.Passed {
				t.Errorf("%s, with %s left out: %s %v\n%s", exercise.ID, leftOut, graded.Status, graded.FailedChecks(), runbook)
			}
		}
	}
}

func TestAReplayLeavesTheStepsOwnLab(t *testing.T) {
	c, builtin := inBuiltin(t)
	s := seat{c, "/api/v1/exercises/convert-count-to-for-each"}
	graded := builtin.Exercise("convert-count-to-for-each").Starter()
	s.run("echo mine >/tmp/mine")
	s.edit(course.Files{"main.tf": graded["main.tf"] + "output \"later\" { value = 1 }\n"})
	draft := s.draft()

	const summary = "1 to add, 0 to change, 2 to destroy"
	for range 2 {
		replayed := decoded[screen](s.post(s.path+"/replay", map[string]any{"scenario": "convert", "step": "later", "files": graded}))
		says(t, replayed.Output, summary)
		equal(t, []string{"main.tf"}, replayed.DraftDiffers)
		equal(t, replayed.Output, s.run(replayed.Command).Output)
	}
	equal(t, "later", s.reload().Replay)
	equal(t, draft, s.draft())

	s.edit(course.Files{"more.tf": "output \"more\" { value = 2 }\n"})
	says(t, s.run("terraform plan").Output, summary, "more")

	s.post(s.path+"/console/return", nil).is(http.StatusNoContent)
	equal(t, "", s.reload().Replay)
	equal(t, "mine\n", s.run("cat /tmp/mine; ls *.tfvars 2>/dev/null | grep scenario").Output)
}
