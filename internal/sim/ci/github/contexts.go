package github

import (
	"path"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// scope holds what an expression can read before a runner is involved. j is nil at the top of a workflow.
func (g *GitHub) scope(r *RunState, j *JobState) *workflow.Scope {
	scope := &workflow.Scope{Success: !r.Cancelling, Cancelled: r.Cancelling, Contexts: workflow.Object{
		"github": g.githubContext(r),
		"inputs": r.Trigger.Inputs,
		"vars":   workflow.Strings(g.variables("")),
	}}
	if j == nil {
		return scope
	}
	for id := range r.ancestors(j, map[string]bool{}) {
		scope.Success = scope.Success && r.result(id) == Success
		scope.Failure = scope.Failure || r.result(id) == Failure
	}
	scope.Contexts["needs"] = r.needsContext(j)
	scope.Contexts["matrix"] = j.Matrix
	scope.Contexts["vars"] = workflow.Strings(g.variables(j.environmentKey()))
	scope.Contexts["strategy"] = workflow.Object{"job-index": float64(j.Index), "job-total": float64(len(r.jobsWithID(j.ID)))}
	return scope
}

func (r *RunState) needsContext(j *JobState) workflow.Object {
	needs := workflow.Object{}
	for _, id := range j.Needs {
		outputs := map[string]string{}
		for _, needed := range r.jobsWithID(id) {
			for name, output := range needed.Outputs {
				if output != "" {
					outputs[name] = output
				}
			}
		}
		needs[id] = workflow.Object{"result": r.result(id), "outputs": workflow.Strings(outputs)}
	}
	return needs
}

func (g *GitHub) githubContext(r *RunState) workflow.Object {
	cause := r.Trigger
	repository := workflow.Object{
		"name":           path.Base(g.name()),
		"full_name":      g.name(),
		"default_branch": git.DefaultBranch,
		"html_url":       g.url(),
	}
	context := workflow.Object{
		"event_name":       cause.Name,
		"event":            merged(cause.Payload, workflow.Object{"repository": repository}),
		"ref":              cause.Ref,
		"ref_name":         cause.refName(),
		"ref_type":         "branch",
		"sha":              cause.SHA,
		"head_ref":         "",
		"base_ref":         "",
		"repository":       g.name(),
		"repository_owner": path.Dir(g.name()),
		"actor":            learner,
		"triggering_actor": learner,
		"workflow":         r.Workflow,
		"workflow_ref":     g.name() + "/" + r.File + "@" + cause.Ref,
		"run_id":           strconv.Itoa(r.ID),
		"run_number":       strconv.Itoa(r.Number),
		"run_attempt":      "1",
		"server_url":       "https://github.com",
		"api_url":          "https://api.github.com",
	}
	if pull := cause.Pull; pull != nil {
		context["actor"] = pull.author()
		context["triggering_actor"] = pull.author()
		context["head_ref"] = pull.Head
		context["base_ref"] = pull.Base
	}
	if strings.HasPrefix(cause.Ref, tagPrefix) {
		context["ref_type"] = "tag"
	}
	return context
}
