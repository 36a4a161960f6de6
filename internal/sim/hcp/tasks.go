package hcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// taskService stands for the outside system behind run tasks whose address starts with URL.
type taskService struct {
	URL string `json:"url"`
	// Answer is "pass", "fail", "timeout" or "judge".
	Answer  string `json:"answer"`
	Message string `json:"message,omitempty"`
	// Judge is a script that reads the plan's JSON, and passes it by exiting 0.
	Judge string `json:"judge,omitempty"`
}

const (
	taskTime    = 10 * time.Second
	taskTimeout = 10 * time.Minute
)

// tasksOf lists a workspace's enabled run tasks, once for each stage.
func (s *Service) tasksOf(id string) []Task {
	tasks := []Task{}
	for _, link := range s.Where("tfe_workspace_run_task", "workspace_id", id) {
		task := s.Get("tfe_organization_run_task", link.String("task_id"))
		for _, stage := range link.Strings("stages") {
			if task.Bool("enabled") {
				tasks = append(tasks, Task{Name: task.String("name"), URL: task.String("url"), Stage: stage, Enforcement: link.String("enforcement_level")})
			}
		}
	}
	return tasks
}

// passes runs the tasks of a stage side by side, and reports whether the run may go on.
func (w *worker) passes(stage string) bool {
	var longest time.Duration
	var results []TaskResult
	for _, task := range w.run.Due {
		if task.Stage == stage {
			result, took := w.ask(task)
			results = append(results, result)
			longest = max(longest, took)
		}
	}
	w.sim.Sleep(longest)
	w.run.Tasks = append(w.run.Tasks, results...)
	for _, result := range results {
		fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("Run task %s (%s, %s): %s. %s", result.Name, stage, result.Enforcement, result.Status, result.Message)))
	}
	blocker := slices.IndexFunc(results, func(result TaskResult) bool { return result.Status != "passed" && result.Enforcement == "mandatory" })
	if blocker < 0 || stage == "post_apply" {
		return true
	}
	w.fail("Mandatory run task failed", "The run cannot go on, because %s did not pass.", results[blocker].Name)
	return false
}

func (w *worker) ask(task Task) (TaskResult, time.Duration) {
	var service taskService
	for _, known := range w.state.TaskServices {
		if strings.HasPrefix(task.URL, known.URL) {
			service = known
		}
	}
	switch service.Answer {
	case "pass":
		return TaskResult{task, "passed", service.Message}, taskTime
	case "fail":
		return TaskResult{task, "failed", service.Message}, taskTime
	case "timeout":
		return TaskResult{task, "errored", "The service did not answer within 10 minutes."}, taskTimeout
	case "judge":
		return w.judge(task, service), taskTime
	}
	return TaskResult{task, "unreachable", "Nothing answers at " + task.URL + "."}, taskTime
}

// judge runs a service's script in the configuration's folder. Before the plan there is no plan to give it.
func (w *worker) judge(task Task, service taskService) TaskResult {
	var plan, said strings.Builder
	if task.Stage == "pre_plan" {
		plan.WriteString(`{"resource_changes": []}`)
	} else {
		w.terraform(&plan, "show", "-json", planFile)
	}
	p := w.process(&said)
	p.Stdin = strings.NewReader(plan.String())
	p.Stderr = &said
	if p.Run("bash", "-c", service.Judge) != 0 {
		return TaskResult{task, "failed", cmp.Or(service.Message, strings.TrimSpace(said.String()))}
	}
	return TaskResult{Task: task, Status: "passed"}
}
