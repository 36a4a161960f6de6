package hcp

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// WorkspaceType is the type under which workspaces are kept.
const WorkspaceType = "tfe_workspace"

// WorkspaceDefaults are the settings of a workspace that the tfe provider makes.
func WorkspaceDefaults() attrs.Map {
	return attrs.Map{
		"allow_destroy_plan":            true,
		"auto_apply_run_trigger":        false,
		"file_triggers_enabled":         true,
		"force_delete":                  false,
		"queue_all_runs":                true,
		"speculative_enabled":           true,
		"structured_run_output_enabled": true,
		"working_directory":             "",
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
		Name:                a.String("name"),
		Organization:        a.String("organization"),
		Tags:                tags,
		ExecutionMode:       cmp.Or(a.String("execution_mode"), "remote"),
		WorkingDirectory:    a.String("working_directory"),
		AutoApply:           a.Bool("auto_apply"),
		AutoApplyRunTrigger: a.Bool("auto_apply_run_trigger"),
		AllowDestroyPlan:    a.Bool("allow_destroy_plan"),
		SpeculativeEnabled:  a.Bool("speculative_enabled"),
		QueueAllRuns:        a.Bool("queue_all_runs"),
		Repository:          vcs.String("identifier"),
		Branch:              vcs.String("branch"),
		TagsRegex:           vcs.String("tags_regex"),
		FileTriggersEnabled: a.Bool("file_triggers_enabled"),
		TriggerPatterns:     list(a.Strings("trigger_patterns")),
		TriggerPrefixes:     list(a.Strings("trigger_prefixes")),
	}}
}

// isLocal says that the workspace only stores state.
func (w workspace) isLocal() bool { return w.ExecutionMode == "local" }

func (s *Service) workspace(id string) workspace { return workspaceFrom(s.Get(WorkspaceType, id)) }

func (s *Service) workspaces() []workspace {
	var all []workspace
	for _, object := range s.All(WorkspaceType) {
		all = append(all, workspaceFrom(object))
	}
	return all
}

func (s *Service) createWorkspace(values attrs.Map) workspace {
	defaults := WorkspaceDefaults().With(attrs.Map{"id": s.NewID("ws"), "auto_apply": false, "execution_mode": "remote"})
	values = defaults.With(values)
	s.Put(WorkspaceType, values)
	return workspaceFrom(values)
}

// learner is who acts from the workstation, and who owns every user token.
const learner = "learner"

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

func (s *Service) lockByHand(id string) error {
	return s.lock(id, command.LockInfo{Who: learner, Created: s.sim.Now()})
}

func (s *Service) unlock(id string) error {
	if _, held := s.state.Locks[id]; !held {
		return errors.New("no user holds the workspace's lock; a run's lock ends when the run does")
	}
	delete(s.state.Locks, id)
	s.advance()
	return nil
}
