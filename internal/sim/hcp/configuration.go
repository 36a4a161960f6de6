package hcp

import "slices"

// Configuration is a configuration version. Its files are nil until they are uploaded.
type Configuration struct {
	ID          string
	WorkspaceID string
	Files       map[string]string
	SHA         string
	Speculative bool
	// Provisional versions become current only once they have been applied.
	Provisional bool
	AutoQueue   bool
	// PlanOnly says that whoever made it may not apply.
	PlanOnly bool
	Errored  bool
}

func (s *Service) addConfiguration(version Configuration) *Configuration {
	version.ID = s.NewID("cv")
	s.state.Configurations = append(s.state.Configurations, version)
	return s.configuration(version.ID)
}

// configuration finds a version. The pointer holds until the next one is added.
func (s *Service) configuration(id string) *Configuration {
	if at := slices.IndexFunc(s.state.Configurations, func(version Configuration) bool { return version.ID == id }); at >= 0 {
		return &s.state.Configurations[at]
	}
	return nil
}

func (s *Service) currentConfiguration(workspaceID string) *Configuration {
	for _, version := range slices.Backward(s.state.Configurations) {
		if version.WorkspaceID == workspaceID && version.Files != nil && !version.Speculative && !version.Provisional {
			return &version
		}
	}
	return nil
}
