// Package hcp simulates HCP Terraform: workspaces, their runs and queues, run tasks, state
// versions and the API. It follows HashiCorp's documentation.
package hcp

import (
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// DefaultHost is where HCP Terraform answers.
const DefaultHost = "app.terraform.io"

// State is what outlives a command. The zero value has no workspaces, and takes any token.
type State struct {
	// Objects are the settings, each under its type in the tfe provider and with that type's attributes.
	Objects        []Object
	Runs           []*RunState
	Configurations []Configuration
	StateVersions  []VersionState
	Locks          map[string]command.LockInfo
	// Untriggered holds the statuses of the pull requests that a path filter passed over.
	Untriggered  []Status
	Tokens       []Token
	TaskServices []TaskService
	// Hosts are further names under which the API answers.
	Hosts []string
}

// Object is one setting. Its attributes are replaced, never changed in place.
type Object struct {
	Type  string
	Attrs attrs.Map
}

// Token is an API token.
type Token struct {
	Value string
	// Kind is "user", "team" or "organization".
	Kind     string
	PlanOnly bool
}

// The kinds of token.
const (
	userToken         = "user"
	teamToken         = "team"
	organizationToken = "organization"
)

// Clone returns a state that changes apart from this one.
func (s *State) Clone() State {
	clone := State{
		Objects:        slices.Clone(s.Objects),
		Runs:           slices.Clone(s.Runs),
		Configurations: slices.Clone(s.Configurations),
		StateVersions:  slices.Clone(s.StateVersions),
		Locks:          maps.Clone(s.Locks),
		Untriggered:    slices.Clip(s.Untriggered),
		Tokens:         slices.Clip(s.Tokens),
		TaskServices:   slices.Clip(s.TaskServices),
		Hosts:          slices.Clip(s.Hosts),
	}
	for i, r := range clone.Runs {
		if !r.ended() {
			clone.Runs[i] = new(*r)
			clone.Runs[i].Errors = slices.Clip(r.Errors)
			clone.Runs[i].Tasks = slices.Clip(r.Tasks)
		}
	}
	return clone
}

// Service is HCP Terraform for the length of one command.
type Service struct {
	state    *State
	sim      *sim.Sim
	newHost  runner.NewHost
	head     func(repository, branch string) (Commit, bool)
	register func(host string)
	// working holds the task of each run that is planning or applying.
	working map[*RunState]*sim.Task
	changed sim.Signal
}

// New binds state to one command.
func New(state *State, s *sim.Sim, newHost runner.NewHost) *Service {
	for _, r := range state.Runs {
		if r.Status == Planning || r.Status == Applying {
			r.Status = Canceled
			r.Disk = nil
			r.Log += "\nThe lab stopped before the run had ended.\n"
		}
	}
	return &Service{state: state, sim: s, newHost: newHost, working: map[*RunState]*sim.Task{}}
}

// Authenticate finds a token. Until one has been made with `hcp token`, any is a user's.
func (s *Service) Authenticate(value string) (Token, bool) {
	if at := slices.IndexFunc(s.state.Tokens, func(token Token) bool { return token.Value == value }); at >= 0 {
		return s.state.Tokens[at], true
	}
	return Token{Value: value, Kind: userToken}, value != "" && len(s.state.Tokens) == 0
}
