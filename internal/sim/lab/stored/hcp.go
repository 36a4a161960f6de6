package stored

import "time"

// HCP is HCP Terraform.
type HCP struct {
	Objects        []HCPObject              `json:"objects,omitempty"`
	Runs           []*HCPRun                `json:"runs,omitempty"`
	Configurations []ConfigurationVersion   `json:"configurations,omitempty"`
	StateVersions  []StateVersion           `json:"state_versions,omitempty"`
	Locks          map[string]WorkspaceLock `json:"locks,omitempty"`
	Untriggered    []CommitStatus           `json:"untriggered,omitempty"`
	Tokens         []Token                  `json:"tokens,omitempty"`
	TaskServices   []TaskService            `json:"task_services,omitempty"`
	Hosts          []string                 `json:"hosts,omitempty"`
}

// HCPObject is an organization, workspace or other object of the tfe provider.
type HCPObject struct {
	Type  string         `json:"type"`
	Attrs map[string]any `json:"attrs"`
}

// HCPRun is a run of a workspace, with what is needed to carry it on.
type HCPRun struct {
	ID            string            `json:"id"`
	Workspace     string            `json:"workspace"`
	Source        string            `json:"source"`
	Message       string            `json:"message"`
	Status        string            `json:"status"`
	Speculative   bool              `json:"speculative"`
	SHA           string            `json:"sha"`
	Tag           string            `json:"tag"`
	PullRequest   int               `json:"pull_request"`
	ConfirmedBy   string            `json:"confirmed_by"`
	Errors        []string          `json:"errors"`
	Log           string            `json:"log"`
	Planned       map[string]string `json:"planned"`
	Applied       map[string]string `json:"applied"`
	Tasks         []RunTaskResult   `json:"tasks"`
	Start         time.Duration     `json:"start"`
	End           time.Duration     `json:"end"`
	WorkspaceID   string            `json:"workspace_id"`
	Configuration string            `json:"configuration"`
	PlanArgs      []string          `json:"plan_args,omitempty"`
	AutoApply     bool              `json:"auto_apply,omitempty"`
	SavePlan      bool              `json:"save_plan,omitempty"`
	Variables     []RunVariable     `json:"variables,omitempty"`
	Dir           string            `json:"dir,omitempty"`
	Due           []RunTask         `json:"due,omitempty"`
	HasChanges    bool              `json:"has_changes,omitempty"`
	Disk          *Disk             `json:"disk,omitempty"`
}

// RunTaskResult is a RunTask's answer.
type RunTaskResult struct {
	Name        string `json:"name"`
	URL         string `json:"url"`
	Stage       string `json:"stage"`
	Enforcement string `json:"enforcement"`
	Status      string `json:"status"`
	Message     string `json:"message"`
}

// RunTask is a run task that is attached to a workspace.
type RunTask struct {
	Name        string `json:"name"`
	URL         string `json:"url"`
	Stage       string `json:"stage"`
	Enforcement string `json:"enforcement"`
}

// RunVariable is a variable as an HCPRun got it.
type RunVariable struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	Env   bool   `json:"env,omitempty"`
	HCL   bool   `json:"hcl,omitempty"`
}

// ConfigurationVersion is an uploaded configuration.
type ConfigurationVersion struct {
	ID          string            `json:"id"`
	WorkspaceID string            `json:"workspace_id"`
	Files       map[string]string `json:"files"`
	SHA         string            `json:"sha,omitempty"`
	Speculative bool              `json:"speculative,omitempty"`
	Provisional bool              `json:"provisional,omitempty"`
	AutoQueue   bool              `json:"auto_queue,omitempty"`
	PlanOnly    bool              `json:"plan_only,omitempty"`
	Errored     bool              `json:"errored,omitempty"`
}

// StateVersion is one state of a workspace.
type StateVersion struct {
	ID          string `json:"id"`
	Serial      int    `json:"serial"`
	Run         string `json:"run"`
	RollbackOf  string `json:"rollback_of"`
	WorkspaceID string `json:"workspace_id"`
	Data        string `json:"data"`
	Writer      string `json:"writer,omitempty"`
}

// WorkspaceLock says who holds a workspace.
type WorkspaceLock struct {
	ID        string    `json:"ID"`
	Operation string    `json:"Operation"`
	Info      string    `json:"Info"`
	Who       string    `json:"Who"`
	Version   string    `json:"Version"`
	Created   time.Time `json:"Created"`
	Path      string    `json:"Path"`
}

// CommitStatus is what a workspace reports to GitHub of a commit.
type CommitStatus struct {
	SHA         string `json:"sha"`
	Name        string `json:"name"`
	State       string `json:"state"`
	Description string `json:"description"`
}

// Token is an API token.
type Token struct {
	Value    string `json:"value"`
	Kind     string `json:"kind"`
	PlanOnly bool   `json:"plan_only,omitempty"`
}

// TaskService is the outside service that answers a RunTask.
type TaskService struct {
	URL     string `json:"url"`
	Answer  string `json:"answer"`
	Message string `json:"message,omitempty"`
	Judge   string `json:"judge,omitempty"`
}
