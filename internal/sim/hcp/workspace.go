package hcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// WorkspaceType is the type under which workspaces are kept.
const WorkspaceType = "tfe_workspace"

// WorkspaceDefaults are the settings of a workspace that the tfe provider makes.
func WorkspaceDefaults() attrs.Map {
	return attrs.Map{
		"allow_destroy_plan": true, "auto_apply_run_trigger": false, "file_triggers_enabled": true, "force_delete": false,
		"queue_all_runs": true, "speculative_enabled": true, "structured_run_output_enabled": true, "working_directory": "",
	}
}

// workspace is a workspace's settings as they are now. Its id is empty if there is none.
type workspace struct {
	id string
	Settings
}

func workspaceFrom(a attrs.Map) workspace {
	vcs := a.Block("vcs_repo")
	tags := list(a.Strings("tag_names"))
	for _, key := range a.Map("tags").Keys() {
		tags = append(tags, key+"="+a.Map("tags").String(key))
	}
	return workspace{a.String("id"), Settings{
		Name: a.String("name"), Organization: a.String("organization"), Tags: tags,
		ExecutionMode: cmp.Or(a.String("execution_mode"), "remote"), WorkingDirectory: a.String("working_directory"),
		AutoApply: a.Bool("auto_apply"), AutoApplyRunTrigger: a.Bool("auto_apply_run_trigger"), AllowDestroyPlan: a.Bool("allow_destroy_plan"),
		SpeculativeEnabled: a.Bool("speculative_enabled"), QueueAllRuns: a.Bool("queue_all_runs"),
		Repository: vcs.String("identifier"), Branch: vcs.String("branch"), TagsRegex: vcs.String("tags_regex"),
		FileTriggersEnabled: a.Bool("file_triggers_enabled"),
		TriggerPatterns:     list(a.Strings("trigger_patterns")), TriggerPrefixes: list(a.Strings("trigger_prefixes")),
	}}
}

func (s *Service) workspace(id string) workspace { return workspaceFrom(s.Get(WorkspaceType, id)) }

func (s *Service) workspaces() []workspace {
	var all []workspace
	for _, object := range s.All(WorkspaceType) {
		all = append(all, workspaceFrom(object))
	}
	return all
}

func (s *Service) createWorkspace(values attrs.Map) workspace {
	values = WorkspaceDefaults().With(attrs.Map{"id": s.NewID("ws"), "auto_apply": false, "execution_mode": "remote"}).With(values)
	s.Put(WorkspaceType, values)
	return workspaceFrom(values)
}

// person is who acts from the workstation, and who owns every user token.
const person = "learner"

// lockedBy names the user or the run that holds a workspace's lock.
func (s *Service) lockedBy(id string) string {
	if lock, held := s.state.Locks[id]; held {
		return lock.Who
	}
	for _, r := range s.queue(id) {
		if r.holdsLock() {
			return r.ID
		}
	}
	return ""
}

// Activity counts a workspace's runs and those that errored, and says whether it is locked.
func (s *Service) Activity(id string) (runs, failures int, locked bool) {
	for _, r := range s.state.Runs {
		if r.WorkspaceID != id {
			continue
		}
		runs++
		if r.Status == Errored {
			failures++
		}
	}
	return runs, failures, s.lockedBy(id) != ""
}

func (s *Service) lock(id string, info command.LockInfo) error {
	if holder := s.lockedBy(id); holder != "" {
		return fmt.Errorf("the workspace is already locked by %s", holder)
	}
	if s.state.Locks == nil {
		s.state.Locks = map[string]command.LockInfo{}
	}
	s.state.Locks[id] = info
	return nil
}

func (s *Service) unlock(id string) error {
	if _, held := s.state.Locks[id]; !held {
		return errors.New("no user holds the workspace's lock; a run's lock ends when the run does")
	}
	delete(s.state.Locks, id)
	s.advance()
	return nil
}

type stateVersion struct {
	StateVersion
	WorkspaceID string `json:"workspace_id"`
	Data        string `json:"data"`
	// Writer is the run or the lock under which it was written.
	Writer string `json:"writer,omitempty"`
}

func (s *Service) history(id string) []stateVersion {
	return slices.DeleteFunc(slices.Clone(s.state.StateVersions), func(version stateVersion) bool { return version.WorkspaceID != id })
}

func (s *Service) currentState(id string) stateVersion {
	for _, version := range slices.Backward(s.state.StateVersions) {
		if version.WorkspaceID == id {
			return version
		}
	}
	return stateVersion{}
}

// StateOf returns a workspace's current state file, or nil.
func (s *Service) StateOf(id string) []byte { return append([]byte(nil), s.currentState(id).Data...) }

// addState makes a version current. The snapshots of one operation count as one version.
func (s *Service) addState(version stateVersion) error {
	var file struct{ Serial int }
	if err := json.Unmarshal([]byte(version.Data), &file); err != nil {
		return fmt.Errorf("the state is not valid: %w", err)
	}
	version.ID = s.NewID("sv")
	version.Serial = file.Serial
	s.state.StateVersions = append(slices.DeleteFunc(s.state.StateVersions, func(old stateVersion) bool {
		return version.Writer != "" && old.Writer == version.Writer
	}), version)
	for _, r := range s.state.Runs {
		if r.WorkspaceID == version.WorkspaceID && r.Status == PlannedAndSaved {
			r.Log += "\nThe state has changed, so this saved plan is stale.\n"
			s.stop(r, Discarded)
		}
	}
	return nil
}

// rollBack makes a copy of an earlier state version current. It touches nothing in the cloud.
func (s *Service) rollBack(id, versionID string) error {
	history := s.history(id)
	at := slices.IndexFunc(history, func(version stateVersion) bool { return version.ID == versionID })
	if at < 0 {
		return errors.New("the workspace has no such state version")
	}
	if s.state.Locks[id].Who != person {
		return errors.New("you must hold the workspace's lock to roll its state back")
	}
	var file map[string]json.RawMessage
	if err := json.Unmarshal([]byte(history[at].Data), &file); err != nil {
		return err
	}
	file["serial"] = json.RawMessage(strconv.Itoa(s.currentState(id).Serial + 1))
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return s.addState(stateVersion{StateVersion: StateVersion{RollbackOf: versionID}, WorkspaceID: id, Data: string(data)})
}

// variable is a Terraform or an environment variable of a workspace.
type variable struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	Env   bool   `json:"env,omitempty"`
	HCL   bool   `json:"hcl,omitempty"`
}

// variablesOf lists a workspace's variables, a later one overriding an earlier one.
func (s *Service) variablesOf(w workspace) []variable {
	var global, attached, priority []attrs.Map
	for _, set := range s.All("tfe_variable_set") {
		members := s.Where("tfe_variable", "variable_set_id", set.String("id"))
		isAttached := slices.Contains(set.Strings("workspace_ids"), w.id) || slices.ContainsFunc(s.Where("tfe_workspace_variable_set", "workspace_id", w.id), func(link attrs.Map) bool {
			return link.String("variable_set_id") == set.String("id")
		})
		switch isGlobal := set.Bool("global") && cmp.Or(set.String("organization"), w.Organization) == w.Organization; {
		case (isAttached || isGlobal) && set.Bool("priority"):
			priority = append(priority, members...)
		case isAttached:
			attached = append(attached, members...)
		case isGlobal:
			global = append(global, members...)
		}
	}
	var variables []variable
	for _, one := range slices.Concat(global, attached, s.Where("tfe_variable", "workspace_id", w.id), priority) {
		variables = append(variables, variable{Key: one.String("key"), Value: one.String("value"), Env: one.String("category") == "env", HCL: one.Bool("hcl")})
	}
	return variables
}
