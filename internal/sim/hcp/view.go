package hcp

import (
	"maps"
	"time"
)

// View is HCP Terraform as checks and pictures read it.
type View struct {
	// Workspaces are by name.
	Workspaces map[string]WorkspaceView `json:"workspaces"`
	// Runs are those of every workspace, oldest first.
	Runs []Run `json:"runs"`
}

// WorkspaceView is one workspace.
type WorkspaceView struct {
	ID string `json:"id"`
	Settings
	// LockedBy is "", a user's name or a run's id.
	LockedBy string `json:"locked_by"`
	// Runs are oldest first.
	Runs []Run `json:"runs"`
	// Queue holds the ids of the runs that have not ended: the current one, then those behind it.
	Queue         []string       `json:"queue"`
	StateVersions []StateVersion `json:"state_versions"`
	Tasks         []Task         `json:"tasks"`
	// Sources names the workspaces whose applies queue a run here.
	Sources []string `json:"sources"`
}

// Settings are what a workspace's owner chooses.
type Settings struct {
	Name                string   `json:"name"`
	Organization        string   `json:"organization"`
	Tags                []string `json:"tags"`
	ExecutionMode       string   `json:"execution_mode"`
	WorkingDirectory    string   `json:"working_directory"`
	AutoApply           bool     `json:"auto_apply"`
	AutoApplyRunTrigger bool     `json:"auto_apply_run_trigger"`
	AllowDestroyPlan    bool     `json:"allow_destroy_plan"`
	SpeculativeEnabled  bool     `json:"speculative_enabled"`
	QueueAllRuns        bool     `json:"queue_all_runs"`
	// Repository is empty unless the workspace is connected to version control.
	Repository          string   `json:"repository"`
	Branch              string   `json:"branch"`
	FileTriggersEnabled bool     `json:"file_triggers_enabled"`
	TriggerPatterns     []string `json:"trigger_patterns"`
	TriggerPrefixes     []string `json:"trigger_prefixes"`
	TagsRegex           string   `json:"tags_regex"`
}

// The statuses of a run, as the API names them.
const (
	Pending  = "pending"
	Planning = "planning"
	// Planned awaits confirmation.
	Planned            = "planned"
	PlannedAndSaved    = "planned_and_saved"
	Confirmed          = "confirmed"
	Applying           = "applying"
	Applied            = "applied"
	PlannedAndFinished = "planned_and_finished"
	Discarded          = "discarded"
	Errored            = "errored"
	Canceled           = "canceled"
)

// The sources of a run.
const (
	sourceVCS         = "vcs"
	sourcePullRequest = "pull_request"
	sourceAPI         = "api"
	sourceCLI         = "cli"
	sourceUI          = "ui"
	sourceRunTrigger  = "run_trigger"
)

// Actions say what happens to each resource address: "create", "update", "replace", "delete"...
type Actions = map[string]string

// Run is one plan, and its apply.
type Run struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	// Source is "vcs", "pull_request", "api", "cli", "ui" or "run_trigger".
	Source      string `json:"source"`
	Message     string `json:"message"`
	Status      string `json:"status"`
	Speculative bool   `json:"speculative"`
	SHA         string `json:"sha"`
	Tag         string `json:"tag"`
	PullRequest int    `json:"pull_request"`
	// ConfirmedBy is a user's name, "auto-apply" or "".
	ConfirmedBy string `json:"confirmed_by"`
	// Errors holds the heading of each error.
	Errors  []string      `json:"errors"`
	Log     string        `json:"log"`
	Planned Actions       `json:"planned"`
	Applied Actions       `json:"applied"`
	Tasks   []TaskResult  `json:"tasks"`
	Start   time.Duration `json:"start"`
	End     time.Duration `json:"end"`
}

// Task is a run task at one stage of a workspace's runs.
type Task struct {
	Name        string `json:"name"`
	URL         string `json:"url"`
	Stage       string `json:"stage"`
	Enforcement string `json:"enforcement"`
}

// TaskResult is a run task's answer.
type TaskResult struct {
	Task
	// Status is "passed", "failed", "errored" (no answer in time) or "unreachable".
	Status  string `json:"status"`
	Message string `json:"message"`
}

// StateVersion is one entry of a workspace's state history.
type StateVersion struct {
	ID     string `json:"id"`
	Serial int    `json:"serial"`
	// Run made this version, if a run did.
	Run string `json:"run"`
	// RollbackOf is the id of the version of which this is a copy.
	RollbackOf string `json:"rollback_of"`
}

// View describes the service. No list or map in it is nil.
func (s *Service) View() View {
	view := View{Workspaces: map[string]WorkspaceView{}, Runs: []Run{}}
	byWorkspace := map[string][]Run{}
	for _, r := range s.state.Runs {
		one := r.Run
		one.Errors = list(r.Errors)
		one.Tasks = list(r.Tasks)
		one.Planned = Actions{}
		one.Applied = Actions{}
		maps.Copy(one.Planned, r.Planned)
		maps.Copy(one.Applied, r.Applied)
		view.Runs = append(view.Runs, one)
		byWorkspace[r.WorkspaceID] = append(byWorkspace[r.WorkspaceID], one)
	}
	for _, w := range s.workspaces() {
		one := WorkspaceView{
			ID:            w.id,
			Settings:      w.Settings,
			LockedBy:      s.lockedBy(w.id),
			Runs:          list(byWorkspace[w.id]),
			Tasks:         s.tasksOf(w.id),
			Queue:         []string{},
			StateVersions: []StateVersion{},
			Sources:       []string{},
		}
		for _, r := range s.queue(w.id) {
			one.Queue = append(one.Queue, r.ID)
		}
		for _, version := range s.history(w.id) {
			one.StateVersions = append(one.StateVersions, version.StateVersion)
		}
		for _, trigger := range s.Where("tfe_run_trigger", "workspace_id", w.id) {
			one.Sources = append(one.Sources, s.workspace(trigger.String("sourceable_id")).Name)
		}
		view.Workspaces[w.Name] = one
	}
	return view
}

// list copies items into a slice that is never nil.
func list[T any](items []T) []T { return append([]T{}, items...) }
