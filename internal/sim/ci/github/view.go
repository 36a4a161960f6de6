package github

import (
	"maps"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/hcp"
)

// View is the repository as checks and pictures read it.
type View struct {
	// Runs are oldest first.
	Runs         []Run         `json:"runs"`
	Last         Latest        `json:"last"`
	PullRequests []PullRequest `json:"pull_requests"`
	// Branches and Tags give the commit that each names on GitHub.
	Branches map[string]string `json:"branches"`
	Tags     map[string]string `json:"tags"`
}

// The statuses of a run or a job.
const (
	// Pending is a job whose needs have not ended.
	Pending = "pending"
	// Queued is held back by a concurrency group or by max-parallel.
	Queued = "queued"
	// Waiting is held back until a reviewer approves.
	Waiting    = "waiting"
	InProgress = "in_progress"
	Completed  = "completed"
)

// The conclusions of a run, a job or a step.
const (
	Success   = "success"
	Failure   = "failure"
	Cancelled = "cancelled"
	Skipped   = "skipped"
)

// The states of a pull request.
const (
	pullOpen   = "open"
	pullMerged = "merged"
	pullClosed = "closed"
)

// The states of a check, as gh prints them.
const (
	checkPass     = "pass"
	checkFail     = "fail"
	checkPending  = "pending"
	checkSkipping = "skipping"
	checkCancel   = "cancel"
)

// Run is one run of one workflow.
type Run struct {
	ID       int    `json:"id"`
	Workflow string `json:"workflow"`
	File     string `json:"file"`
	Event    string `json:"event"`
	// Branch is the branch or tag pushed, or a pull request's head.
	Branch string `json:"branch"`
	SHA    string `json:"sha"`
	// PullRequest is 0 for other events.
	PullRequest int    `json:"pull_request"`
	Status      string `json:"status"`
	// Conclusion is empty until the run has completed.
	Conclusion string `json:"conclusion"`
	// Ending says how the run stands, as the rest of the sentence "The run …".
	Ending string `json:"ending"`
	// Reason says why the run is queued, was cancelled or could not start.
	Reason    string     `json:"reason"`
	Jobs      []Job      `json:"jobs"`
	Artifacts []Artifact `json:"artifacts"`
	// Planned and Applied gather those of the jobs.
	Planned hcp.Actions `json:"planned"`
	Applied hcp.Actions `json:"applied"`
	// Unreviewed lists the addresses applied otherwise than a plan showed before an approval.
	Unreviewed []string `json:"unreviewed"`
}

// Job is one job of a run. A matrix makes several with one ID.
type Job struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Needs holds job IDs.
	Needs       []string `json:"needs"`
	Line        int      `json:"line"`
	Environment string   `json:"environment"`
	Status      string   `json:"status"`
	Conclusion  string   `json:"conclusion"`
	// Reason says why the job waits, or why it ended other than by its steps.
	Reason     string            `json:"reason"`
	ApprovedBy string            `json:"approved_by"`
	Start      time.Duration     `json:"start"`
	End        time.Duration     `json:"end"`
	Steps      []Step            `json:"steps"`
	Outputs    map[string]string `json:"outputs"`
	// Summary is what the steps wrote to GITHUB_STEP_SUMMARY.
	Summary string `json:"summary"`
	// Role is the ARN of the AWS role that the job assumed.
	Role string `json:"role"`
	// Secrets names those that the job could read.
	Secrets []string    `json:"secrets"`
	Planned hcp.Actions `json:"planned"`
	// Reviewed is what the run had planned when this job was approved.
	Reviewed hcp.Actions `json:"reviewed"`
	Applied  hcp.Actions `json:"applied"`
}

// Step is one step of a job.
type Step struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Uses string `json:"uses"`
	Line int    `json:"line"`
	// Outcome is the result before continue-on-error, and Conclusion the result after it.
	Outcome    string            `json:"outcome"`
	Conclusion string            `json:"conclusion"`
	Exit       int               `json:"exit"`
	Log        string            `json:"log"`
	Outputs    map[string]string `json:"outputs"`
	Terraform  []TerraformCall   `json:"terraform"`
}

// TerraformCall is one run of terraform in a step.
type TerraformCall struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	// Dir is the folder, from the repository's root.
	Dir string `json:"dir"`
	// Exit is Terraform's own status, whatever the wrapper made of it.
	Exit int `json:"exit"`
	// Errors holds the heading of each error.
	Errors  []string    `json:"errors"`
	Planned hcp.Actions `json:"planned"`
	Applied hcp.Actions `json:"applied"`
}

// Artifact is a set of files that a job uploaded.
type Artifact struct {
	Name          string   `json:"name"`
	Files         []string `json:"files"`
	RetentionDays int      `json:"retention_days"`
}

// PullRequest proposes to merge Head into Base.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Head   string `json:"head"`
	Base   string `json:"base"`
	SHA    string `json:"sha"`
	Fork   bool   `json:"fork"`
	// Files are those that it changes.
	Files []string `json:"files"`
	// State is "open", "merged" or "closed".
	State    string    `json:"state"`
	Comments []Comment `json:"comments"`
	Checks   []Check   `json:"checks"`
	// Mergeable says that every required check has passed.
	Mergeable bool `json:"mergeable"`
}

// Comment is a comment on a pull request.
type Comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

// Check is a job's result, or a status from HCP Terraform, on a pull request's newest commit.
type Check struct {
	Name string `json:"name"`
	// State is "pass", "fail", "pending", "skipping" or "cancel", as gh prints it.
	State       string `json:"state"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

// View describes the repository. No list or map in it is nil.
func (g *GitHub) View() View {
	view := View{
		Runs:         []Run{},
		PullRequests: []PullRequest{},
		Branches:     merged(g.state.Repository.Branches),
		Tags:         merged(g.state.Repository.Tags),
	}
	for _, r := range g.state.Runs {
		view.Runs = append(view.Runs, r.view())
	}
	view.Last = latest(view.Runs[g.state.EarlierRuns:])
	for _, pull := range g.state.PullRequests {
		view.PullRequests = append(view.PullRequests, g.withChecks(pull))
	}
	return view
}

func (r *RunState) view() Run {
	view := r.Run
	view.Jobs = []Job{}
	view.Artifacts = list(r.Artifacts)
	view.Unreviewed = list(r.Unreviewed)
	view.Planned = hcp.Actions{}
	view.Applied = hcp.Actions{}
	for _, j := range r.Jobs {
		one := j.Job
		one.Needs = list(j.Needs)
		one.Steps = list(j.Steps)
		one.Secrets = list(j.Secrets)
		one.Outputs = merged(j.Outputs)
		one.Planned = merged(j.Planned)
		one.Reviewed = merged(j.Reviewed)
		one.Applied = merged(j.Applied)
		maps.Copy(view.Planned, j.Planned)
		maps.Copy(view.Applied, j.Applied)
		view.Jobs = append(view.Jobs, one)
	}
	view.Ending = view.ending()
	return view
}
