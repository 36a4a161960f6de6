package picture

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
)

// Pipeline shows the latest workflow runs, newest first, and each workspace's queue.
type Pipeline struct {
	Origin
	Runs       []WorkflowRun `json:"runs,omitempty"`
	Workspaces []Workspace   `json:"workspaces,omitempty"`
	Text       []string      `json:"text"`
}

// Stage is a run, a job, a step or a run task.
type Stage struct {
	Title  string  `json:"title"`
	Status string  `json:"status"`
	Note   string  `json:"note,omitempty"`
	Log    string  `json:"log,omitempty"`
	Parts  []Stage `json:"parts,omitempty"`
	// Summary is the Markdown that a job's steps wrote for its page.
	Summary string `json:"summary,omitempty"`
	// Decisions are what a person can do about a stage that waits for one.
	Decisions []Decision `json:"decisions,omitempty"`
}

// Decision is a console command with a label for its button.
type Decision struct {
	Label   string `json:"label"`
	Command string `json:"command"`
}

// WorkflowRun is a stage whose parts are jobs, with the order among them.
type WorkflowRun struct {
	Stage
	Graph Graph `json:"graph"`
}

// Workspace is the latest runs of an HCP Terraform workspace, oldest first.
type Workspace struct {
	Name string  `json:"name"`
	Runs []Stage `json:"runs"`
}

const maxRuns = 8

func drawPipeline(repository github.View, terraform hcp.View) *Pipeline {
	drawn := &Pipeline{}
	for index, run := range slices.Backward(repository.Runs) {
		if len(repository.Runs)-index > maxRuns && run.Status == github.Completed {
			continue
		}
		shown := drawRun(run)
		drawn.Runs = append(drawn.Runs, shown)
		drawn.Text = append(append(drawn.Text, shown.words()), shown.Graph.Text...)
	}
	for _, name := range slices.Sorted(maps.Keys(terraform.Workspaces)) {
		workspace := terraform.Workspaces[name]
		shown := Workspace{Name: name}
		for index, run := range workspace.Runs {
			if place := slices.Index(workspace.Queue, run.ID); len(workspace.Runs)-index <= maxRuns || place >= 0 {
				stage := drawRemoteRun(run, place)
				shown.Runs = append(shown.Runs, stage)
				drawn.Text = append(drawn.Text, "In the workspace "+name+", "+stage.words())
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

func (s Stage) words() string {
	return s.Title + aside(s.Note) + ": " + strings.ReplaceAll(s.Status, "_", " ") + "."
}

func drawRun(run github.Run) WorkflowRun {
	drawn := WorkflowRun{Stage: Stage{
		Title:  fmt.Sprintf("%s #%d", run.Workflow, run.ID),
		Status: cmp.Or(run.Conclusion, run.Status),
		Note:   phrases(run.Event+" on "+run.Branch, run.Reason),
	}}
	for index, job := range run.Jobs {
		stage := drawJob(job)
		drawn.Parts = append(drawn.Parts, stage)
		drawn.Graph.Nodes = append(drawn.Graph.Nodes, Node{ID: fmt.Sprint(index), Label: job.Name, Status: stage.Status})
		drawn.Graph.Text = append(drawn.Graph.Text, "The job "+stage.words()+" It"+waitsFor(job.Needs))
		for earlier, other := range run.Jobs {
			if slices.Contains(job.Needs, other.ID) {
				drawn.Graph.Edges = append(drawn.Graph.Edges, Edge{From: fmt.Sprint(earlier), To: fmt.Sprint(index)})
			}
		}
		if job.Status == github.Waiting {
			drawn.Decisions = []Decision{{"Approve", fmt.Sprint("ci approve ", run.ID)}, {"Reject", fmt.Sprint("ci reject ", run.ID)}}
		}
	}
	return drawn
}

func drawJob(job github.Job) Stage {
	stage := Stage{Title: job.Name, Status: cmp.Or(job.Conclusion, job.Status), Note: job.Reason, Summary: job.Summary}
	if job.ApprovedBy != "" {
		stage.Note = phrases("approved by "+job.ApprovedBy, job.Reason)
	}
	for _, step := range job.Steps {
		part := Stage{Title: step.Name, Status: cmp.Or(step.Conclusion, github.Pending), Log: step.Log}
		if step.Outcome != step.Conclusion {
			part.Note = "its outcome was " + step.Outcome + ", which continue-on-error tolerates"
		}
		stage.Parts = append(stage.Parts, part)
	}
	return stage
}

// drawRemoteRun takes the run's place in its workspace's queue, or -1.
func drawRemoteRun(run hcp.Run, place int) Stage {
	stage := Stage{Title: run.ID, Status: run.Status, Log: run.Log, Note: run.Message}
	switch {
	case run.Speculative:
		stage.Note = phrases(stage.Note, "speculative")
	case place > 0:
		stage.Note = phrases(stage.Note, fmt.Sprintf("%d ahead of it in the queue", place))
	}
	if run.Status == hcp.Planned {
		stage.Decisions = []Decision{{"Confirm and apply", "hcp confirm " + run.ID}, {"Discard", "hcp discard " + run.ID}}
	}
	for _, task := range run.Tasks {
		stage.Parts = append(stage.Parts, Stage{Title: task.Name, Status: task.Status, Note: phrases(task.Stage, task.Enforcement, task.Message)})
	}
	return stage
}

// phrases joins those that are not empty.
func phrases(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(phrase string) bool { return phrase == "" }), "; ")
}
