package github

import (
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// State is what outlives a command. The zero value is an empty repository with no settings.
type State struct {
	Name         string         `json:"name,omitempty"`
	Repository   git.Repository `json:"repository,omitzero"`
	Workstation  git.Clone      `json:"workstation,omitzero"`
	PullRequests []PullRequest  `json:"pull_requests,omitempty"`
	Runs         []*run         `json:"runs,omitempty"`
	Caches       []cacheEntry   `json:"caches,omitempty"`
	// EarlierRuns counts those that were there before the newest event.
	EarlierRuns int `json:"earlier_runs,omitempty"`
	// Values holds secrets and variables. Like the other settings it is replaced, never changed in place.
	Values       []value               `json:"values,omitempty"`
	Environments map[string]protection `json:"environments,omitempty"`
	// Required lists the checks that each protected branch requires.
	Required map[string][]string `json:"required,omitempty"`
	Runner   runnerSettings      `json:"runner,omitzero"`
}

// value is a secret or a variable, of the repository or of one environment.
type value struct {
	Secret      bool   `json:"secret,omitempty"`
	Environment string `json:"environment,omitempty"`
	Name        string `json:"name"`
	Value       string `json:"value"`
}

// protection is an environment's rules.
type protection struct {
	Reviewers []string `json:"reviewers,omitempty"`
	Branches  []string `json:"branches,omitempty"`
	Tags      []string `json:"tags,omitempty"`
}

// runnerSettings logf how runners differ from GitHub's own.
type runnerSettings struct {
	Offline     bool `json:"offline,omitempty"`
	Credentials bool `json:"credentials,omitempty"`
	// Env holds NAME=value pairs.
	Env []string `json:"env,omitempty"`
	// Files are on every runner, by their path from the root.
	Files git.Tree `json:"files,omitempty"`
	// Shared lists the folders that all jobs see, and whose content stays in Files.
	Shared []string `json:"shared,omitempty"`
}

// Clone returns a state that changes apart from this one.
func (s *State) Clone() State {
	clone := *s
	clone.Repository = s.Repository.Copy()
	clone.Workstation = s.Workstation.Copy()
	clone.PullRequests = slices.Clone(s.PullRequests)
	clone.Runs = slices.Clone(s.Runs)
	clone.Caches = slices.Clone(s.Caches)
	for i, original := range clone.Runs {
		if original.Status != Completed {
			clone.Runs[i] = original.clone()
		}
	}
	return clone
}

// run is a Run and what is needed to carry it on. It never changes once it has completed.
type run struct {
	Run
	Jobs    []*job  `json:"jobs"`
	Trigger trigger `json:"trigger"`
	// Source names the commit that holds the workflow file.
	Source string `json:"source"`
	Number int    `json:"number"`
	slot
	Cancelling bool                `json:"cancelling,omitempty"`
	Uploads    map[string]git.Tree `json:"uploads,omitempty"`
	// Shown holds the fingerprints of the changes planned so far, and Approved those shown before an approval.
	Shown    []string `json:"shown,omitempty"`
	Approved []string `json:"approved,omitempty"`
}

// job is a Job and what is needed to carry it on. It never changes once it has completed.
type job struct {
	Job
	Matrix      workflow.Object `json:"matrix,omitempty"`
	Index       int             `json:"index,omitempty"`
	MaxParallel int             `json:"max_parallel,omitempty"`
	slot
	// Tolerated says that the job's failure does not fail the run.
	Tolerated  bool `json:"tolerated,omitempty"`
	cancelling bool
}

// slot is a place in a concurrency group.
type slot struct {
	Group string `json:"group,omitempty"`
	Holds bool   `json:"holds,omitempty"`
}

func (r *run) clone() *run {
	clone := *r
	clone.Jobs = slices.Clone(r.Jobs)
	clone.Uploads = maps.Clone(r.Uploads)
	clone.Artifacts = slices.Clone(r.Artifacts)
	clone.Unreviewed = slices.Clone(r.Unreviewed)
	clone.Shown = slices.Clone(r.Shown)
	for i, original := range clone.Jobs {
		clone.Jobs[i] = new(*original)
	}
	return &clone
}
