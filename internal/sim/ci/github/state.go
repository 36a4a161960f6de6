package github

import (
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// State is what outlives a command. The zero value is an empty repository with no settings.
type State struct {
	Name         string
	Repository   git.Repository
	Workstation  git.Clone
	PullRequests []PullRequest
	Runs         []*RunState
	Caches       []CacheEntry
	// EarlierRuns counts those that were there before the newest event.
	EarlierRuns int
	// Values holds secrets and variables. Like the other settings it is replaced, never changed in place.
	Values       []Setting
	Environments map[string]Protection
	// Required lists the checks that each protected branch requires.
	Required map[string][]string
	Runner   RunnerSettings
}

// Setting is a secret or a variable, of the repository or of one environment.
type Setting struct {
	Secret      bool
	Environment string
	Name        string
	Value       string
}

// Protection is an environment's rules.
type Protection struct {
	Reviewers []string
	Branches  []string
	Tags      []string
}

// RunnerSettings say how runners differ from GitHub's own.
type RunnerSettings struct {
	Offline     bool
	Credentials bool
	// Env holds NAME=value pairs.
	Env []string
	// Files are on every runner, by their path from the root.
	Files git.Tree
	// Shared lists the folders that all jobs see, and whose content stays in Files.
	Shared []string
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

// RunState is a Run and what is needed to carry it on. It never changes once it has completed.
type RunState struct {
	Run
	Jobs    []*JobState
	Trigger Trigger
	// Source names the commit that holds the workflow file.
	Source string
	Number int
	slot
	Cancelling bool
	Uploads    map[string]git.Tree
	// Shown holds the fingerprints of the changes planned so far, and Approved those shown before an approval.
	Shown    []string
	Approved []string
}

// JobState is a Job and what is needed to carry it on. It never changes once it has completed.
type JobState struct {
	Job
	Matrix      workflow.Object
	Index       int
	MaxParallel int
	slot
	// Tolerated says that the job's failure does not fail the run.
	Tolerated  bool
	cancelling bool
}

// slot is a place in a concurrency group.
type slot struct {
	Group string
	Holds bool
}

func (r *RunState) clone() *RunState {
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
