package picture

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
