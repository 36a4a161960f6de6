package convert

import (
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// StoreHCP returns the stored form.
func StoreHCP(live hcp.State) stored.HCP {
	return stored.HCP{
		Objects:        list(live.Objects, storeHCPObject),
		Runs:           listOfPointers(live.Runs, storeHCPRun),
		Configurations: list(live.Configurations, storeConfigurationVersion),
		StateVersions:  list(live.StateVersions, storeStateVersion),
		Locks:          table(live.Locks, storeWorkspaceLock),
		Untriggered:    list(live.Untriggered, storeCommitStatus),
		Tokens:         list(live.Tokens, storeToken),
		TaskServices:   list(live.TaskServices, storeTaskService),
		Hosts:          live.Hosts,
	}
}

// LoadHCP returns the live form.
func LoadHCP(saved stored.HCP) hcp.State {
	return hcp.State{
		Objects:        list(saved.Objects, loadHCPObject),
		Runs:           listOfPointers(saved.Runs, loadHCPRun),
		Configurations: list(saved.Configurations, loadConfigurationVersion),
		StateVersions:  list(saved.StateVersions, loadStateVersion),
		Locks:          table(saved.Locks, loadWorkspaceLock),
		Untriggered:    list(saved.Untriggered, loadCommitStatus),
		Tokens:         list(saved.Tokens, loadToken),
		TaskServices:   list(saved.TaskServices, loadTaskService),
		Hosts:          saved.Hosts,
	}
}

func storeHCPObject(live hcp.Object) stored.HCPObject {
	return stored.HCPObject{
		Type:  live.Type,
		Attrs: live.Attrs,
	}
}

func loadHCPObject(saved stored.HCPObject) hcp.Object {
	return hcp.Object{
		Type:  saved.Type,
		Attrs: saved.Attrs,
	}
}

func storeHCPRun(live hcp.RunState) stored.HCPRun {
	return stored.HCPRun{
		ID:            live.ID,
		Workspace:     live.Workspace,
		Source:        live.Source,
		Message:       live.Message,
		Status:        live.Status,
		Speculative:   live.Speculative,
		SHA:           live.SHA,
		Tag:           live.Tag,
		PullRequest:   live.PullRequest,
		ConfirmedBy:   live.ConfirmedBy,
		Errors:        live.Errors,
		Log:           live.Log,
		Planned:       live.Planned,
		Applied:       live.Applied,
		Tasks:         list(live.Tasks, storeRunTaskResult),
		Start:         live.Start,
		End:           live.End,
		WorkspaceID:   live.WorkspaceID,
		Configuration: live.Configuration,
		PlanArgs:      live.PlanArgs,
		AutoApply:     live.AutoApply,
		SavePlan:      live.SavePlan,
		Variables:     list(live.Variables, storeRunVariable),
		Dir:           live.Dir,
		Due:           list(live.Due, storeRunTask),
		HasChanges:    live.HasChanges,
		Disk:          storeDisk(live.Disk),
	}
}

func loadHCPRun(saved stored.HCPRun) hcp.RunState {
	return hcp.RunState{
		Run: hcp.Run{
			ID:          saved.ID,
			Workspace:   saved.Workspace,
			Source:      saved.Source,
			Message:     saved.Message,
			Status:      saved.Status,
			Speculative: saved.Speculative,
			SHA:         saved.SHA,
			Tag:         saved.Tag,
			PullRequest: saved.PullRequest,
			ConfirmedBy: saved.ConfirmedBy,
			Errors:      saved.Errors,
			Log:         saved.Log,
			Planned:     saved.Planned,
			Applied:     saved.Applied,
			Tasks:       list(saved.Tasks, loadRunTaskResult),
			Start:       saved.Start,
			End:         saved.End,
		},
		WorkspaceID:   saved.WorkspaceID,
		Configuration: saved.Configuration,
		PlanArgs:      saved.PlanArgs,
		AutoApply:     saved.AutoApply,
		SavePlan:      saved.SavePlan,
		Variables:     list(saved.Variables, loadRunVariable),
		Dir:           saved.Dir,
		Due:           list(saved.Due, loadRunTask),
		HasChanges:    saved.HasChanges,
		Disk:          loadDisk(saved.Disk),
	}
}

func storeRunTaskResult(live hcp.TaskResult) stored.RunTaskResult {
	return stored.RunTaskResult{
		Name:        live.Name,
		URL:         live.URL,
		Stage:       live.Stage,
		Enforcement: live.Enforcement,
		Status:      live.Status,
		Message:     live.Message,
	}
}

func loadRunTaskResult(saved stored.RunTaskResult) hcp.TaskResult {
	return hcp.TaskResult{
		Task: hcp.Task{
			Name:        saved.Name,
			URL:         saved.URL,
			Stage:       saved.Stage,
			Enforcement: saved.Enforcement,
		},
		Status:  saved.Status,
		Message: saved.Message,
	}
}

func storeRunTask(live hcp.Task) stored.RunTask {
	return stored.RunTask{
		Name:        live.Name,
		URL:         live.URL,
		Stage:       live.Stage,
		Enforcement: live.Enforcement,
	}
}

func loadRunTask(saved stored.RunTask) hcp.Task {
	return hcp.Task{
		Name:        saved.Name,
		URL:         saved.URL,
		Stage:       saved.Stage,
		Enforcement: saved.Enforcement,
	}
}

func storeRunVariable(live hcp.Variable) stored.RunVariable {
	return stored.RunVariable{
		Key:   live.Key,
		Value: live.Value,
		Env:   live.Env,
		HCL:   live.HCL,
	}
}

func loadRunVariable(saved stored.RunVariable) hcp.Variable {
	return hcp.Variable{
		Key:   saved.Key,
		Value: saved.Value,
		Env:   saved.Env,
		HCL:   saved.HCL,
	}
}

func storeConfigurationVersion(live hcp.Configuration) stored.ConfigurationVersion {
	return stored.ConfigurationVersion{
		ID:          live.ID,
		WorkspaceID: live.WorkspaceID,
		Files:       live.Files,
		SHA:         live.SHA,
		Speculative: live.Speculative,
		Provisional: live.Provisional,
		AutoQueue:   live.AutoQueue,
		PlanOnly:    live.PlanOnly,
		Errored:     live.Errored,
	}
}

func loadConfigurationVersion(saved stored.ConfigurationVersion) hcp.Configuration {
	return hcp.Configuration{
		ID:          saved.ID,
		WorkspaceID: saved.WorkspaceID,
		Files:       saved.Files,
		SHA:         saved.SHA,
		Speculative: saved.Speculative,
		Provisional: saved.Provisional,
		AutoQueue:   saved.AutoQueue,
		PlanOnly:    saved.PlanOnly,
		Errored:     saved.Errored,
	}
}

func storeStateVersion(live hcp.VersionState) stored.StateVersion {
	return stored.StateVersion{
		ID:          live.ID,
		Serial:      live.Serial,
		Run:         live.Run,
		RollbackOf:  live.RollbackOf,
		WorkspaceID: live.WorkspaceID,
		Data:        live.Data,
		Writer:      live.Writer,
	}
}

func loadStateVersion(saved stored.StateVersion) hcp.VersionState {
	return hcp.VersionState{
		StateVersion: hcp.StateVersion{
			ID:         saved.ID,
			Serial:     saved.Serial,
			Run:        saved.Run,
			RollbackOf: saved.RollbackOf,
		},
		WorkspaceID: saved.WorkspaceID,
		Data:        saved.Data,
		Writer:      saved.Writer,
	}
}

func storeWorkspaceLock(live command.LockInfo) stored.WorkspaceLock {
	return stored.WorkspaceLock{
		ID:        live.ID,
		Operation: live.Operation,
		Info:      live.Info,
		Who:       live.Who,
		Version:   live.Version,
		Created:   live.Created,
		Path:      live.Path,
	}
}

func loadWorkspaceLock(saved stored.WorkspaceLock) command.LockInfo {
	return command.LockInfo{
		ID:        saved.ID,
		Operation: saved.Operation,
		Info:      saved.Info,
		Who:       saved.Who,
		Version:   saved.Version,
		Created:   saved.Created,
		Path:      saved.Path,
	}
}

func storeCommitStatus(live hcp.Status) stored.CommitStatus {
	return stored.CommitStatus{
		SHA:         live.SHA,
		Name:        live.Name,
		State:       live.State,
		Description: live.Description,
	}
}

func loadCommitStatus(saved stored.CommitStatus) hcp.Status {
	return hcp.Status{
		SHA:         saved.SHA,
		Name:        saved.Name,
		State:       saved.State,
		Description: saved.Description,
	}
}

func storeToken(live hcp.Token) stored.Token {
	return stored.Token{
		Value:    live.Value,
		Kind:     live.Kind,
		PlanOnly: live.PlanOnly,
	}
}

func loadToken(saved stored.Token) hcp.Token {
	return hcp.Token{
		Value:    saved.Value,
		Kind:     saved.Kind,
		PlanOnly: saved.PlanOnly,
	}
}

func storeTaskService(live hcp.TaskService) stored.TaskService {
	return stored.TaskService{
		URL:     live.URL,
		Answer:  live.Answer,
		Message: live.Message,
		Judge:   live.Judge,
	}
}

func loadTaskService(saved stored.TaskService) hcp.TaskService {
	return hcp.TaskService{
		URL:     saved.URL,
		Answer:  saved.Answer,
		Message: saved.Message,
		Judge:   saved.Judge,
	}
}
