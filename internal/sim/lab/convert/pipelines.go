package convert

import (
	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
)

// StorePipelines returns the stored form.
func StorePipelines(live github.State) stored.Pipelines {
	return stored.Pipelines{
		Name:         live.Name,
		Repository:   storeGitRepository(live.Repository),
		Workstation:  storeGitClone(live.Workstation),
		PullRequests: list(live.PullRequests, storePullRequest),
		Runs:         listOfPointers(live.Runs, storeWorkflowRun),
		Caches:       list(live.Caches, storeCacheEntry),
		EarlierRuns:  live.EarlierRuns,
		Values:       list(live.Values, storeActionsValue),
		Environments: table(live.Environments, storeProtection),
		Required:     live.Required,
		Runner:       storeRunner(live.Runner),
	}
}

// LoadPipelines returns the live form.
func LoadPipelines(saved stored.Pipelines) github.State {
	return github.State{
		Name:         saved.Name,
		Repository:   loadGitRepository(saved.Repository),
		Workstation:  loadGitClone(saved.Workstation),
		PullRequests: list(saved.PullRequests, loadPullRequest),
		Runs:         listOfPointers(saved.Runs, loadWorkflowRun),
		Caches:       list(saved.Caches, loadCacheEntry),
		EarlierRuns:  saved.EarlierRuns,
		Values:       list(saved.Values, loadActionsValue),
		Environments: table(saved.Environments, loadProtection),
		Required:     saved.Required,
		Runner:       loadRunner(saved.Runner),
	}
}

func storePullRequest(live github.PullRequest) stored.PullRequest {
	return stored.PullRequest{
		Number:    live.Number,
		Title:     live.Title,
		Body:      live.Body,
		Head:      live.Head,
		Base:      live.Base,
		SHA:       live.SHA,
		Fork:      live.Fork,
		Files:     live.Files,
		State:     live.State,
		Comments:  list(live.Comments, storeComment),
		Checks:    list(live.Checks, storeCheck),
		Mergeable: live.Mergeable,
	}
}

func loadPullRequest(saved stored.PullRequest) github.PullRequest {
	return github.PullRequest{
		Number:    saved.Number,
		Title:     saved.Title,
		Body:      saved.Body,
		Head:      saved.Head,
		Base:      saved.Base,
		SHA:       saved.SHA,
		Fork:      saved.Fork,
		Files:     saved.Files,
		State:     saved.State,
		Comments:  list(saved.Comments, loadComment),
		Checks:    list(saved.Checks, loadCheck),
		Mergeable: saved.Mergeable,
	}
}

func storeComment(live github.Comment) stored.Comment {
	return stored.Comment{
		Author: live.Author,
		Body:   live.Body,
	}
}

func loadComment(saved stored.Comment) github.Comment {
	return github.Comment{
		Author: saved.Author,
		Body:   saved.Body,
	}
}

func storeCheck(live github.Check) stored.Check {
	return stored.Check{
		Name:        live.Name,
		State:       live.State,
		Description: live.Description,
		Required:    live.Required,
	}
}

func loadCheck(saved stored.Check) github.Check {
	return github.Check{
		Name:        saved.Name,
		State:       saved.State,
		Description: saved.Description,
		Required:    saved.Required,
	}
}

func storeWorkflowRun(live github.RunState) stored.WorkflowRun {
	return stored.WorkflowRun{
		ID:          live.ID,
		Workflow:    live.Workflow,
		File:        live.File,
		Event:       live.Event,
		Branch:      live.Branch,
		SHA:         live.SHA,
		PullRequest: live.PullRequest,
		Status:      live.Status,
		Conclusion:  live.Conclusion,
		Ending:      live.Ending,
		Reason:      live.Reason,
		Artifacts:   list(live.Artifacts, storeArtifact),
		Planned:     live.Planned,
		Applied:     live.Applied,
		Unreviewed:  live.Unreviewed,
		Jobs:        listOfPointers(live.Jobs, storeWorkflowJob),
		Trigger:     storeTrigger(live.Trigger),
		Source:      live.Source,
		Number:      live.Number,
		Group:       live.Group,
		Holds:       live.Holds,
		Cancelling:  live.Cancelling,
		Uploads:     table(live.Uploads, storeGitTree),
		Shown:       live.Shown,
		Approved:    live.Approved,
	}
}

func loadWorkflowRun(saved stored.WorkflowRun) github.RunState {
	live := github.RunState{
		Run: github.Run{
			ID:          saved.ID,
			Workflow:    saved.Workflow,
			File:        saved.File,
			Event:       saved.Event,
			Branch:      saved.Branch,
			SHA:         saved.SHA,
			PullRequest: saved.PullRequest,
			Status:      saved.Status,
			Conclusion:  saved.Conclusion,
			Ending:      saved.Ending,
			Reason:      saved.Reason,
			Artifacts:   list(saved.Artifacts, loadArtifact),
			Planned:     saved.Planned,
			Applied:     saved.Applied,
			Unreviewed:  saved.Unreviewed,
		},
		Jobs:       listOfPointers(saved.Jobs, loadWorkflowJob),
		Trigger:    loadTrigger(saved.Trigger),
		Source:     saved.Source,
		Number:     saved.Number,
		Cancelling: saved.Cancelling,
		Uploads:    table(saved.Uploads, loadGitTree),
		Shown:      saved.Shown,
		Approved:   saved.Approved,
	}
	live.Group = saved.Group
	live.Holds = saved.Holds
	return live
}

func storeWorkflowJob(live github.JobState) stored.WorkflowJob {
	return stored.WorkflowJob{
		ID:          live.ID,
		Name:        live.Name,
		Needs:       live.Needs,
		Line:        live.Line,
		Environment: live.Environment,
		Status:      live.Status,
		Conclusion:  live.Conclusion,
		Reason:      live.Reason,
		ApprovedBy:  live.ApprovedBy,
		Start:       live.Start,
		End:         live.End,
		Steps:       list(live.Steps, storeWorkflowStep),
		Outputs:     live.Outputs,
		Summary:     live.Summary,
		Role:        live.Role,
		Secrets:     live.Secrets,
		Planned:     live.Planned,
		Reviewed:    live.Reviewed,
		Applied:     live.Applied,
		Matrix:      live.Matrix,
		Index:       live.Index,
		MaxParallel: live.MaxParallel,
		Group:       live.Group,
		Holds:       live.Holds,
		Tolerated:   live.Tolerated,
	}
}

func loadWorkflowJob(saved stored.WorkflowJob) github.JobState {
	live := github.JobState{
		Job: github.Job{
			ID:          saved.ID,
			Name:        saved.Name,
			Needs:       saved.Needs,
			Line:        saved.Line,
			Environment: saved.Environment,
			Status:      saved.Status,
			Conclusion:  saved.Conclusion,
			Reason:      saved.Reason,
			ApprovedBy:  saved.ApprovedBy,
			Start:       saved.Start,
			End:         saved.End,
			Steps:       list(saved.Steps, loadWorkflowStep),
			Outputs:     saved.Outputs,
			Summary:     saved.Summary,
			Role:        saved.Role,
			Secrets:     saved.Secrets,
			Planned:     saved.Planned,
			Reviewed:    saved.Reviewed,
			Applied:     saved.Applied,
		},
		Matrix:      saved.Matrix,
		Index:       saved.Index,
		MaxParallel: saved.MaxParallel,
		Tolerated:   saved.Tolerated,
	}
	live.Group = saved.Group
	live.Holds = saved.Holds
	return live
}

func storeWorkflowStep(live github.Step) stored.WorkflowStep {
	return stored.WorkflowStep{
		ID:         live.ID,
		Name:       live.Name,
		Uses:       live.Uses,
		Line:       live.Line,
		Outcome:    live.Outcome,
		Conclusion: live.Conclusion,
		Exit:       live.Exit,
		Log:        live.Log,
		Outputs:    live.Outputs,
		Terraform:  list(live.Terraform, storeTerraformCall),
	}
}

func loadWorkflowStep(saved stored.WorkflowStep) github.Step {
	return github.Step{
		ID:         saved.ID,
		Name:       saved.Name,
		Uses:       saved.Uses,
		Line:       saved.Line,
		Outcome:    saved.Outcome,
		Conclusion: saved.Conclusion,
		Exit:       saved.Exit,
		Log:        saved.Log,
		Outputs:    saved.Outputs,
		Terraform:  list(saved.Terraform, loadTerraformCall),
	}
}

func storeTerraformCall(live github.TerraformCall) stored.TerraformCall {
	return stored.TerraformCall{
		Command: live.Command,
		Args:    live.Args,
		Dir:     live.Dir,
		Exit:    live.Exit,
		Errors:  live.Errors,
		Planned: live.Planned,
		Applied: live.Applied,
	}
}

func loadTerraformCall(saved stored.TerraformCall) github.TerraformCall {
	return github.TerraformCall{
		Command: saved.Command,
		Args:    saved.Args,
		Dir:     saved.Dir,
		Exit:    saved.Exit,
		Errors:  saved.Errors,
		Planned: saved.Planned,
		Applied: saved.Applied,
	}
}

func storeArtifact(live github.Artifact) stored.Artifact {
	return stored.Artifact{
		Name:          live.Name,
		Files:         live.Files,
		RetentionDays: live.RetentionDays,
	}
}

func loadArtifact(saved stored.Artifact) github.Artifact {
	return github.Artifact{
		Name:          saved.Name,
		Files:         saved.Files,
		RetentionDays: saved.RetentionDays,
	}
}

func storeTrigger(live github.Trigger) stored.Trigger {
	return stored.Trigger{
		Name:    live.Name,
		Ref:     live.Ref,
		SHA:     live.SHA,
		Pull:    pointer(live.Pull, storePullRequest),
		Inputs:  live.Inputs,
		Payload: live.Payload,
	}
}

func loadTrigger(saved stored.Trigger) github.Trigger {
	return github.Trigger{
		Name:    saved.Name,
		Ref:     saved.Ref,
		SHA:     saved.SHA,
		Pull:    pointer(saved.Pull, loadPullRequest),
		Inputs:  saved.Inputs,
		Payload: saved.Payload,
	}
}

func storeCacheEntry(live github.CacheEntry) stored.CacheEntry {
	return stored.CacheEntry{
		Key:   live.Key,
		Ref:   live.Ref,
		Paths: live.Paths,
		Files: storeGitTree(live.Files),
	}
}

func loadCacheEntry(saved stored.CacheEntry) github.CacheEntry {
	return github.CacheEntry{
		Key:   saved.Key,
		Ref:   saved.Ref,
		Paths: saved.Paths,
		Files: loadGitTree(saved.Files),
	}
}

func storeActionsValue(live github.Setting) stored.ActionsValue {
	return stored.ActionsValue{
		Secret:      live.Secret,
		Environment: live.Environment,
		Name:        live.Name,
		Value:       live.Value,
	}
}

func loadActionsValue(saved stored.ActionsValue) github.Setting {
	return github.Setting{
		Secret:      saved.Secret,
		Environment: saved.Environment,
		Name:        saved.Name,
		Value:       saved.Value,
	}
}

func storeProtection(live github.Protection) stored.Protection {
	return stored.Protection{
		Reviewers: live.Reviewers,
		Branches:  live.Branches,
		Tags:      live.Tags,
	}
}

func loadProtection(saved stored.Protection) github.Protection {
	return github.Protection{
		Reviewers: saved.Reviewers,
		Branches:  saved.Branches,
		Tags:      saved.Tags,
	}
}

func storeRunner(live github.RunnerSettings) stored.Runner {
	return stored.Runner{
		Offline:     live.Offline,
		Credentials: live.Credentials,
		Env:         live.Env,
		Files:       storeGitTree(live.Files),
		Shared:      live.Shared,
	}
}

func loadRunner(saved stored.Runner) github.RunnerSettings {
	return github.RunnerSettings{
		Offline:     saved.Offline,
		Credentials: saved.Credentials,
		Env:         saved.Env,
		Files:       loadGitTree(saved.Files),
		Shared:      saved.Shared,
	}
}
