package github

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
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

// runnerSettings say how runners differ from GitHub's own.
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
	twin := *s
	twin.Repository = s.Repository.Copy()
	twin.Workstation = s.Workstation.Copy()
	twin.PullRequests = slices.Clone(s.PullRequests)
	twin.Runs = slices.Clone(s.Runs)
	twin.Caches = slices.Clone(s.Caches)
	for i, original := range twin.Runs {
		if original.Status != Completed {
			twin.Runs[i] = original.clone()
		}
	}
	return twin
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
	twin := *r
	twin.Jobs = slices.Clone(r.Jobs)
	twin.Uploads = maps.Clone(r.Uploads)
	twin.Artifacts = slices.Clone(r.Artifacts)
	twin.Unreviewed = slices.Clone(r.Unreviewed)
	twin.Shown = slices.Clone(r.Shown)
	for i, original := range twin.Jobs {
		twin.Jobs[i] = new(*original)
	}
	return &twin
}

// Neighbours are the other parts of the lab.
type Neighbours struct {
	// WorkDir is the repository's working tree on the workstation.
	WorkDir string
	Cloud   *aws.Cloud
	HCP     *hcp.Service
	NewHost runner.NewHost
}

// GitHub is the repository for the length of one command.
type GitHub struct {
	Neighbours
	state *State
	sim   *sim.Sim
	// changed is notified whenever a run, job or step moves on.
	changed sim.Signal
	parsed  map[string]parsedFile
	shared  *sharedDisk
}

// New binds state to one command.
func New(state *State, s *sim.Sim, neighbours Neighbours) *GitHub {
	g := &GitHub{Neighbours: neighbours, state: state, sim: s, parsed: map[string]parsedFile{}}
	g.HCP.Connect(g.branchHead)
	g.abandonInterrupted()
	return g
}

// Commands are the workstation's git, gh and ci.
func (g *GitHub) Commands() shell.Commands {
	return shell.Commands{
		"git": func(p *shell.Process) int { return g.workstation(p).Run(p) },
		"gh":  func(p *shell.Process) int { return g.gh(p, g.workstation(p), nil) },
		"ci":  g.ci,
	}
}

func (g *GitHub) workstation(p *shell.Process) *git.Checkout {
	return &git.Checkout{
		Clone: &g.state.Workstation, Origin: &g.state.Repository, Disk: p.Files(), Root: g.WorkDir,
		Refuse: g.refusePush, Pushed: func(update git.Update) { g.pushed(update, true) },
	}
}

// person is who acts from the workstation.
const person = "learner"

func (g *GitHub) name() string { return cmp.Or(g.state.Name, "acme/infrastructure") }

func (g *GitHub) url() string { return "https://github.com/" + g.name() }

// values returns the secrets or the variables that a job in an environment sees.
func (g *GitHub) values(secret bool, environment string) map[string]string {
	found := map[string]string{}
	for _, level := range []string{"", environment} {
		for _, v := range g.state.Values {
			if v.Secret == secret && v.Environment == level {
				found[v.Name] = v.Value
			}
		}
	}
	return found
}

// View describes the repository. No list or map in it is nil.
func (g *GitHub) View() View {
	view := View{
		Runs: []Run{}, PullRequests: []PullRequest{},
		Branches: merged(g.state.Repository.Branches), Tags: merged(g.state.Repository.Tags),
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

func (r *run) view() Run {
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

func list[T any](items []T) []T { return append([]T{}, items...) }

// merged lays maps over each other, in a new one.
func merged[V any](layers ...map[string]V) map[string]V {
	all := map[string]V{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
