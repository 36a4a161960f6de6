package hcp

import "slices"

// configuration is a configuration version. Its files are nil until they are uploaded.
type configuration struct {
	ID          string            `json:"id"`
	WorkspaceID string            `json:"workspace_id"`
	Files       map[string]string `json:"files"`
	SHA         string            `json:"sha,omitempty"`
	Speculative bool              `json:"speculative,omitempty"`
	// Provisional versions become current only once they have been applied.
	Provisional bool `json:"provisional,omitempty"`
	AutoQueue   bool `json:"auto_queue,omitempty"`
	// PlanOnly says that whoever made it may not apply.
	PlanOnly bool `json:"plan_only,omitempty"`
	Errored  bool `json:"errored,omitempty"`
}

func (s *Service) addConfiguration(version configuration) *configuration {
	version.ID = s.NewID("cv")
	s.state.Configurations = append(s.state.Configurations, version)
	return s.configuration(version.ID)
}

// configuration finds a version. The pointer holds until the next one is added.
func (s *Service) configuration(id string) *configuration {
	if at := slices.IndexFunc(s.state.Configurations, func(version configuration) bool { return version.ID == id }); at >= 0 {
		return &s.state.Configurations[at]
	}
	return nil
}

func (s *Service) currentConfiguration(workspaceID string) *configuration {
	for _, version := range slices.Backward(s.state.Configurations) {
		if version.WorkspaceID == workspaceID && version.Files != nil && !version.Speculative && !version.Provisional {
			return &version
		}
	}
	return nil
}
