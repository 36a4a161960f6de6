package hcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// TaskService stands for the outside system behind run tasks whose address starts with URL.
type TaskService struct {
	URL     string
	Answer  string
	Message string
	// Judge is a script that reads the plan's JSON, and passes it by exiting 0.
	Judge string
}

// The ways in which a task's service answers.
const (
	answerPass    = "pass"
	answerFail    = "fail"
	answerTimeout = "timeout"
	answerJudge   = "judge"
)

// The stages at which tasks run.
const (
	prePlan   = "pre_plan"
	postPlan  = "post_plan"
	preApply  = "pre_apply"
	postApply = "post_apply"
)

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
				tasks = append(tasks, Task{
					Name:        task.String("name"),
					URL:         task.String("url"),
					Stage:       stage,
					Enforcement: link.String("enforcement_level"),
				})
			}
		}
	}
	return tasks
}

// runTasks runs the tasks of a stage side by side, and reports whether the run may go on.
func (w *worker) runTasks(stage string) bool {
	var longest time.Duration
	var results []TaskResult
	for _, task := range w.run.Due {
		if task.Stage == stage {
			result, took := w.callService(task)
			results = append(results, result)
			longest = max(longest, took)
		}
	}
	w.sim.Sleep(longest)
	w.run.Tasks = append(w.run.Tasks, results...)
	for _, result := range results {
		line := fmt.Sprintf("Run task %s (%s, %s): %s. %s", result.Name, stage, result.Enforcement, result.Status, result.Message)
		fmt.Fprintln(w, strings.TrimSpace(line))
	}
	blocker := slices.IndexFunc(results, func(result TaskResult) bool {
		return result.Status != "passed" && result.Enforcement == "mandatory"
	})
	if blocker < 0 || stage == postApply {
		return true
	}
	w.fail("Mandatory run task failed", "The run cannot go on, because %s did not pass.", results[blocker].Name)
	return false
}

func (w *worker) callService(task Task) (TaskResult, time.Duration) {
	var service TaskService
	for _, known := range w.state.TaskServices {
		if strings.HasPrefix(task.URL, known.URL) {
			service = known
		}
	}
	switch service.Answer {
	case answerPass:
		return TaskResult{task, "passed", service.Message}, taskTime
	case answerFail:
		return TaskResult{task, "failed", service.Message}, taskTime
	case answerTimeout:
		return TaskResult{task, "errored", "The service did not answer within 10 minutes."}, taskTimeout
	case answerJudge:
		return w.judge(task, service), taskTime
	}
	return TaskResult{task, "unreachable", "Nothing answers at " + task.URL + "."}, taskTime
}

// judge runs a service's script in the configuration's folder. Before the plan there is no plan to give it.
func (w *worker) judge(task Task, service TaskService) TaskResult {
	var plan, output strings.Builder
	if task.Stage == prePlan {
		plan.WriteString(`{"resource_changes": []}`)
	} else {
		w.terraform(&plan, "show", "-json", planFile)
	}
	p := w.process(&output)
	p.Stdin = strings.NewReader(plan.String())
	p.Stderr = &output
	if exit := p.Run("bash", "-c", service.Judge); exit != 0 {
		return TaskResult{task, "failed", cmp.Or(service.Message, strings.TrimSpace(output.String()))}
	}
	return TaskResult{Task: task, Status: "passed"}
}
