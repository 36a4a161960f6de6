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
	Objects        []Object                    `json:"objects,omitempty"`
	Runs           []*run                      `json:"runs,omitempty"`
	Configurations []configuration             `json:"configurations,omitempty"`
	StateVersions  []stateVersion              `json:"state_versions,omitempty"`
	Locks          map[string]command.LockInfo `json:"locks,omitempty"`
	// Untriggered holds the statuses of the pull requests that a path filter passed over.
	Untriggered  []Status      `json:"untriggered,omitempty"`
	Tokens       []Token       `json:"tokens,omitempty"`
	TaskServices []taskService `json:"task_services,omitempty"`
	// Hosts are further names under which the API answers.
	Hosts []string `json:"hosts,omitempty"`
}

// Object is one setting. Its attributes are replaced, never changed in place.
type Object struct {
	Type  string    `json:"type"`
	Attrs attrs.Map `json:"attrs"`
}

// Token is an API token.
type Token struct {
	Value string `json:"value"`
	// Kind is "user", "team" or "organization".
	Kind     string `json:"kind"`
	PlanOnly bool   `json:"plan_only,omitempty"`
}

// Clone returns a state that changes apart from this one.
func (s *State) Clone() State {
	twin := State{
		Objects: slices.Clone(s.Objects), Runs: slices.Clone(s.Runs), Configurations: slices.Clone(s.Configurations),
		StateVersions: slices.Clone(s.StateVersions), Locks: maps.Clone(s.Locks), Untriggered: slices.Clip(s.Untriggered),
		Tokens: slices.Clip(s.Tokens), TaskServices: slices.Clip(s.TaskServices), Hosts: slices.Clip(s.Hosts),
	}
	for i, r := range twin.Runs {
		if !r.ended() {
			twin.Runs[i] = new(*r)
			twin.Runs[i].Errors = slices.Clip(r.Errors)
			twin.Runs[i].Tasks = slices.Clip(r.Tasks)
		}
	}
	return twin
}

// Service is HCP Terraform for the length of one command.
type Service struct {
	state    *State
	sim      *sim.Sim
	newHost  runner.NewHost
	head     func(repository, branch string) (Commit, bool)
	register func(host string)
	// working holds the task of each run that is planning or applying.
	working map[*run]*sim.Task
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
	return &Service{state: state, sim: s, newHost: newHost, working: map[*run]*sim.Task{}}
}

// Authenticate finds a token. Until one has been made with `hcp token`, any is a user's.
func (s *Service) Authenticate(value string) (Token, bool) {
	if at := slices.IndexFunc(s.state.Tokens, func(token Token) bool { return token.Value == value }); at >= 0 {
		return s.state.Tokens[at], true
	}
	return Token{Value: value, Kind: "user"}, value != "" && len(s.state.Tokens) == 0
}

// NewID draws an id such as "ws-CH5in3chf8RJjrVd".
func (s *Service) NewID(prefix string) string {
	return prefix + "-" + s.sim.Text("123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz", 16)
}

// All lists the settings of a type, oldest first.
func (s *Service) All(typeName string) []attrs.Map {
	var found []attrs.Map
	for _, object := range s.state.Objects {
		if object.Type == typeName {
			found = append(found, object.Attrs)
		}
	}
	return found
}

// Where keeps those of All whose attribute has a value.
func (s *Service) Where(typeName, attribute, value string) []attrs.Map {
	return slices.DeleteFunc(s.All(typeName), func(object attrs.Map) bool { return object.String(attribute) != value })
}

// Get returns a setting, or nil.
func (s *Service) Get(typeName, id string) attrs.Map {
	return append(s.Where(typeName, "id", id), nil)[0]
}

// Named finds a setting by its name in an organization, or returns nil.
func (s *Service) Named(typeName, organization, name string) attrs.Map {
	for _, object := range s.Where(typeName, "name", name) {
		if object.String("organization") == organization {
			return object
		}
	}
	return nil
}

// Put stores a setting, over any with the same type and id.
func (s *Service) Put(typeName string, values attrs.Map) {
	object := Object{Type: typeName, Attrs: maps.Clone(values)}
	id := values.String("id")
	before := s.workspace(id)
	if at := slices.IndexFunc(s.state.Objects, func(old Object) bool { return old.Type == typeName && old.Attrs.String("id") == id }); at >= 0 {
		s.state.Objects[at] = object
	} else {
		s.state.Objects = append(s.state.Objects, object)
	}
	if after := s.workspace(id); after.Repository != before.Repository || after.Branch != before.Branch {
		s.ingest(after)
	}
}

// Remove deletes a setting and those that refer to it. A workspace's runs are discarded.
func (s *Service) Remove(id string) {
	s.state.Objects = slices.DeleteFunc(s.state.Objects, func(object Object) bool {
		return slices.ContainsFunc([]string{"id", "workspace_id", "sourceable_id", "task_id", "variable_set_id"}, func(name string) bool {
			return object.Attrs.String(name) == id
		})
	})
	for _, r := range s.state.Runs {
		if r.WorkspaceID == id && !r.ended() {
			s.stop(r, Discarded)
		}
	}
}
