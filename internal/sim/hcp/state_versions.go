package hcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// VersionState is a StateVersion with the state itself.
type VersionState struct {
	StateVersion
	WorkspaceID string
	Data        string
	// Writer is the run or the lock under which it was written.
	Writer string
}

func (s *Service) history(id string) []VersionState {
	return slices.DeleteFunc(slices.Clone(s.state.StateVersions), func(version VersionState) bool { return version.WorkspaceID != id })
}

func (s *Service) currentState(id string) VersionState {
	for _, version := range slices.Backward(s.state.StateVersions) {
		if version.WorkspaceID == id {
			return version
		}
	}
	return VersionState{}
}

// StateOf returns a workspace's current state file, or nil.
func (s *Service) StateOf(id string) []byte { return append([]byte(nil), s.currentState(id).Data...) }

// addState makes a version current. The snapshots of one operation count as one version.
func (s *Service) addState(version VersionState) error {
	var file struct{ Serial int }
	if err := json.Unmarshal([]byte(version.Data), &file); err != nil {
		return fmt.Errorf("the state is not valid: %w", err)
	}
	version.ID = s.NewID("sv")
	version.Serial = file.Serial
	if version.Writer != "" {
		sameWriter := func(old VersionState) bool { return old.Writer == version.Writer }
		s.state.StateVersions = slices.DeleteFunc(s.state.StateVersions, sameWriter)
	}
	s.state.StateVersions = append(s.state.StateVersions, version)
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
	at := slices.IndexFunc(history, func(version VersionState) bool { return version.ID == versionID })
	if at < 0 {
		return errors.New("the workspace has no such state version")
	}
	if s.state.Locks[id].Who != learner {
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
	return s.addState(VersionState{StateVersion: StateVersion{RollbackOf: versionID}, WorkspaceID: id, Data: string(data)})
}
