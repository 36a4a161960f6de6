package stored

import "time"

// Pipelines is GitHub: the repository, its settings and its workflow runs.
type Pipelines struct {
	Name         string                `json:"name,omitempty"`
	Repository   GitRepository         `json:"repository,omitzero"`
	Workstation  GitClone              `json:"workstation,omitzero"`
	PullRequests []PullRequest         `json:"pull_requests,omitempty"`
	Runs         []*WorkflowRun        `json:"runs,omitempty"`
	Caches       []CacheEntry          `json:"caches,omitempty"`
	EarlierRuns  int                   `json:"earlier_runs,omitempty"`
	Values       []ActionsValue        `json:"values,omitempty"`
	Environments map[string]Protection `json:"environments,omitempty"`
	Required     map[string][]string   `json:"required,omitempty"`
	Runner       Runner                `json:"runner,omitzero"`
}

// PullRequest is one pull request.
type PullRequest struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	Head      string    `json:"head"`
	Base      string    `json:"base"`
	SHA       string    `json:"sha"`
	Fork      bool      `json:"fork"`
	Files     []string  `json:"files"`
	State     string    `json:"state"`
	Comments  []Comment `json:"comments"`
	Checks    []Check   `json:"checks"`
	Mergeable bool      `json:"mergeable"`
}

// Comment is a comment on a PullRequest.
type Comment struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

// Check is a status check of a PullRequest.
type Check struct {
	Name        string `json:"name"`
	State       string `json:"state"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

// WorkflowRun is a run of a workflow, with what is needed to carry it on.
type WorkflowRun struct {
	ID          int                           `json:"id"`
	Workflow    string                        `json:"workflow"`
	File        string                        `json:"file"`
	Event       string                        `json:"event"`
	Branch      string                        `json:"branch"`
	SHA         string                        `json:"sha"`
	PullRequest int                           `json:"pull_request"`
	Status      string                        `json:"status"`
	Conclusion  string                        `json:"conclusion"`
	Ending      string                        `json:"ending"`
	Reason      string                        `json:"reason"`
	Artifacts   []Artifact                    `json:"artifacts"`
	Planned     map[string]string             `json:"planned"`
	Applied     map[string]string             `json:"applied"`
	Unreviewed  []string                      `json:"unreviewed"`
	Jobs        []*WorkflowJob                `json:"jobs"`
	Trigger     Trigger                       `json:"trigger"`
	Source      string                        `json:"source"`
	Number      int                           `json:"number"`
	Group       string                        `json:"group,omitempty"`
	Holds       bool                          `json:"holds,omitempty"`
	Cancelling  bool                          `json:"cancelling,omitempty"`
	Uploads     map[string]map[string]GitFile `json:"uploads,omitempty"`
	Shown       []string                      `json:"shown,omitempty"`
	Approved    []string                      `json:"approved,omitempty"`
}

// WorkflowJob is a job of a WorkflowRun.
type WorkflowJob struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Needs       []string          `json:"needs"`
	Line        int               `json:"line"`
	Environment string            `json:"environment"`
	Status      string            `json:"status"`
	Conclusion  string            `json:"conclusion"`
	Reason      string            `json:"reason"`
	ApprovedBy  string            `json:"approved_by"`
	Start       time.Duration     `json:"start"`
	End         time.Duration     `json:"end"`
	Steps       []WorkflowStep    `json:"steps"`
	Outputs     map[string]string `json:"outputs"`
	Summary     string            `json:"summary"`
	Role        string            `json:"role"`
	Secrets     []string          `json:"secrets"`
	Planned     map[string]string `json:"planned"`
	Reviewed    map[string]string `json:"reviewed"`
	Applied     map[string]string `json:"applied"`
	Matrix      map[string]any    `json:"matrix,omitempty"`
	Index       int               `json:"index,omitempty"`
	MaxParallel int               `json:"max_parallel,omitempty"`
	Group       string            `json:"group,omitempty"`
	Holds       bool              `json:"holds,omitempty"`
	Tolerated   bool              `json:"tolerated,omitempty"`
}

// WorkflowStep is a step of a WorkflowJob.
type WorkflowStep struct {
	ID         string            `json:"id"`
	Name       string            `json:"name"`
	Uses       string            `json:"uses"`
	Line       int               `json:"line"`
	Outcome    string            `json:"outcome"`
	Conclusion string            `json:"conclusion"`
	Exit       int               `json:"exit"`
	Log        string            `json:"log"`
	Outputs    map[string]string `json:"outputs"`
	Terraform  []TerraformCall   `json:"terraform"`
}

// TerraformCall is a run of terraform in a WorkflowStep.
type TerraformCall struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Dir     string            `json:"dir"`
	Exit    int               `json:"exit"`
	Errors  []string          `json:"errors"`
	Planned map[string]string `json:"planned"`
	Applied map[string]string `json:"applied"`
}

// Artifact is what a WorkflowRun uploaded.
type Artifact struct {
	Name          string   `json:"name"`
	Files         []string `json:"files"`
	RetentionDays int      `json:"retention_days"`
}

// Trigger is the event that started a WorkflowRun.
type Trigger struct {
	Name    string         `json:"name"`
	Ref     string         `json:"ref"`
	SHA     string         `json:"sha"`
	Pull    *PullRequest   `json:"pull,omitempty"`
	Inputs  map[string]any `json:"inputs,omitempty"`
	Payload map[string]any `json:"payload,omitempty"`
}

// CacheEntry is what actions/cache saved under one key.
type CacheEntry struct {
	Key   string             `json:"key"`
	Ref   string             `json:"ref"`
	Paths string             `json:"paths"`
	Files map[string]GitFile `json:"files"`
}

// ActionsValue is a secret or variable of the repository, or of an environment.
type ActionsValue struct {
	Secret      bool   `json:"secret,omitempty"`
	Environment string `json:"environment,omitempty"`
	Name        string `json:"name"`
	Value       string `json:"value"`
}

// Protection holds the rules of an environment.
type Protection struct {
	Reviewers []string `json:"reviewers,omitempty"`
	Branches  []string `json:"branches,omitempty"`
	Tags      []string `json:"tags,omitempty"`
}

// Runner says how the machine that runs jobs is set up.
type Runner struct {
	Offline     bool               `json:"offline,omitempty"`
	Credentials bool               `json:"credentials,omitempty"`
	Env         []string           `json:"env,omitempty"`
	Files       map[string]GitFile `json:"files,omitempty"`
	Shared      []string           `json:"shared,omitempty"`
}
