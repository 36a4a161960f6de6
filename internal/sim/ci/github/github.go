// Package github simulates one GitHub repository: its pull requests, its settings and the
// GitHub Actions runs that its events start. It follows GitHub's documentation.
package github

import (
	"cmp"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// Dependencies are the other parts of the lab.
type Dependencies struct {
	// WorkDir is the repository's working tree on the workstation.
	WorkDir string
	Cloud   *aws.Cloud
	HCP     *hcp.Service
	NewHost runner.NewHost
}

// GitHub is the repository for the length of one command.
type GitHub struct {
	Dependencies
	state *State
	sim   *sim.Sim
	// changed is notified whenever a run, job or step moves on.
	changed sim.Signal
	// parsed holds workflow files by their blob.
	parsed map[string]parsedFile
	shared *sharedDisk
}

// New binds state to one command.
func New(state *State, s *sim.Sim, dependencies Dependencies) *GitHub {
	g := &GitHub{Dependencies: dependencies, state: state, sim: s, parsed: map[string]parsedFile{}}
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
		Clone:  &g.state.Workstation,
		Origin: &g.state.Repository,
		Disk:   p.Files(),
		Root:   g.WorkDir,
		Refuse: g.refusePush,
		Pushed: func(update git.Update) { g.pushed(update, true) },
	}
}

// learner is who acts from the workstation.
const learner = "learner"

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

func (g *GitHub) secrets(environment string) map[string]string { return g.values(true, environment) }

func (g *GitHub) variables(environment string) map[string]string { return g.values(false, environment) }
