package draw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
)

const maxRuns = 8

func drawPipeline(repository github.View, terraform hcp.View) *picture.Pipeline {
	drawn := &picture.Pipeline{}
	for index, run := range slices.Backward(repository.Runs) {
		if len(repository.Runs)-index > maxRuns && run.Status == github.Completed {
			continue
		}
		shown := drawRun(run)
		drawn.Runs = append(drawn.Runs, shown)
		drawn.Text = append(drawn.Text, describeStage(shown.Stage))
		drawn.Text = append(drawn.Text, shown.Graph.Text...)
	}
	for _, name := range slices.Sorted(maps.Keys(terraform.Workspaces)) {
		workspace := terraform.Workspaces[name]
		shown := picture.Workspace{Name: name}
		for index, run := range workspace.Runs {
			if place := slices.Index(workspace.Queue, run.ID); len(workspace.Runs)-index <= maxRuns || place >= 0 {
				stage := drawRemoteRun(run, place)
				shown.Runs = append(shown.Runs, stage)
				drawn.Text = append(drawn.Text, "In the workspace "+name+", "+describeStage(stage))
			}
		}
		if shown.Runs != nil {
			drawn.Workspaces = append(drawn.Workspaces, shown)
		}
	}
	if drawn.Text == nil {
		return nil
	}
	return drawn
}

func describeStage(s picture.Stage) string {
	return s.Title + picture.Aside(s.Note) + ": " + strings.ReplaceAll(s.Status, "_", " ") + "."
}

func drawRun(run github.Run) picture.WorkflowRun {
	drawn := picture.WorkflowRun{Stage: picture.Stage{
		Title:  fmt.Sprintf("%s #%d", run.Workflow, run.ID),
		Status: cmp.Or(run.Conclusion, run.Status),
		Note:   phrases(run.Event+" on "+run.Branch, run.Reason),
	}}
	for index, job := range run.Jobs {
		stage := drawJob(job)
		drawn.Parts = append(drawn.Parts, stage)
		drawn.Graph.Nodes = append(drawn.Graph.Nodes, picture.Node{ID: fmt.Sprint(index), Label: job.Name, Status: stage.Status})
		drawn.Graph.Text = append(drawn.Graph.Text, "The job "+describeStage(stage)+" It"+waitsFor(job.Needs))
		for earlier, other := range run.Jobs {
			if slices.Contains(job.Needs, other.ID) {
				drawn.Graph.Edges = append(drawn.Graph.Edges, picture.Edge{From: fmt.Sprint(earlier), To: fmt.Sprint(index)})
			}
		}
		if job.Status == github.Waiting {
			drawn.Decisions = []picture.Decision{
				{Label: "Approve", Command: fmt.Sprint("ci approve ", run.ID)},
				{Label: "Reject", Command: fmt.Sprint("ci reject ", run.ID)},
			}
		}
	}
	return drawn
}

func drawJob(job github.Job) picture.Stage {
	stage := picture.Stage{Title: job.Name, Status: cmp.Or(job.Conclusion, job.Status), Note: job.Reason, Summary: job.Summary}
	if job.ApprovedBy != "" {
		stage.Note = phrases("approved by "+job.ApprovedBy, job.Reason)
	}
	for _, step := range job.Steps {
		part := picture.Stage{Title: step.Name, Status: cmp.Or(step.Conclusion, github.Pending), Log: step.Log}
		if step.Outcome != step.Conclusion {
			part.Note = "its outcome was " + step.Outcome + ", which continue-on-error tolerates"
		}
		stage.Parts = append(stage.Parts, part)
	}
	return stage
}

// drawRemoteRun takes the run's place in its workspace's queue, or -1.
func drawRemoteRun(run hcp.Run, place int) picture.Stage {
	stage := picture.Stage{Title: run.ID, Status: run.Status, Log: run.Log, Note: run.Message}
	switch {
	case run.Speculative:
		stage.Note = phrases(stage.Note, "speculative")
	case place > 0:
		stage.Note = phrases(stage.Note, fmt.Sprintf("%d ahead of it in the queue", place))
	}
	if run.Status == hcp.Planned {
		stage.Decisions = []picture.Decision{
			{Label: "Confirm and apply", Command: "hcp confirm " + run.ID},
			{Label: "Discard", Command: "hcp discard " + run.ID},
		}
	}
	for _, task := range run.Tasks {
		note := phrases(task.Stage, task.Enforcement, task.Message)
		stage.Parts = append(stage.Parts, picture.Stage{Title: task.Name, Status: task.Status, Note: note})
	}
	return stage
}

// phrases joins those that are not empty.
func phrases(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(phrase string) bool { return phrase == "" }), "; ")
}
