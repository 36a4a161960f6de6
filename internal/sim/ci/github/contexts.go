package github

import (
	"path"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// scope holds what an expression can read before a runner is involved. j is nil at the top of a workflow.
func (g *GitHub) scope(r *run, j *job) *workflow.Scope {
	scope := &workflow.Scope{Success: !r.Cancelling, Cancelled: r.Cancelling, Contexts: workflow.Object{
		"github": g.githubContext(r), "inputs": r.Trigger.Inputs, "vars": workflow.Strings(g.values(false, "")),
	}}
	if j == nil {
		return scope
	}
	needs := workflow.Object{}
	for _, id := range j.Needs {
		outputs := map[string]string{}
		for _, needed := range r.members(id) {
			for name, output := range needed.Outputs {
				if output != "" {
					outputs[name] = output
				}
			}
		}
		needs[id] = workflow.Object{"result": r.result(id), "outputs": workflow.Strings(outputs)}
	}
	for id := range r.ancestors(j, map[string]bool{}) {
		scope.Success = scope.Success && r.result(id) == Success
		scope.Failure = scope.Failure || r.result(id) == Failure
	}
	scope.Contexts["needs"], scope.Contexts["matrix"] = needs, j.Matrix
	scope.Contexts["vars"] = workflow.Strings(g.values(false, j.environmentKey()))
	scope.Contexts["strategy"] = workflow.Object{"job-index": float64(j.Index), "job-total": float64(len(r.members(j.ID)))}
	return scope
}

// environmentKey is the name under which settings are kept, since GitHub ignores its case.
func (j *job) environmentKey() string { return strings.ToLower(j.Environment) }

func (g *GitHub) githubContext(r *run) workflow.Object {
	cause := r.Trigger
	actor := person
	head := ""
	base := ""
	refType := "branch"
	if cause.Pull != nil {
		actor = cause.Pull.author()
		head = cause.Pull.Head
		base = cause.Pull.Base
	}
	if strings.HasPrefix(cause.Ref, "refs/tags/") {
		refType = "tag"
	}
	repository := workflow.Object{"name": path.Base(g.name()), "full_name": g.name(), "default_branch": git.DefaultBranch, "html_url": g.url()}
	return workflow.Object{
		"event_name": cause.Name, "event": merged(cause.Payload, workflow.Object{"repository": repository}),
		"ref": cause.Ref, "ref_name": cause.refName(), "ref_type": refType, "sha": cause.SHA, "head_ref": head, "base_ref": base,
		"repository": g.name(), "repository_owner": path.Dir(g.name()), "actor": actor, "triggering_actor": actor,
		"workflow": r.Workflow, "workflow_ref": g.name() + "/" + r.File + "@" + cause.Ref,
		"run_id": strconv.Itoa(r.ID), "run_number": strconv.Itoa(r.Number), "run_attempt": "1",
		"server_url": "https://github.com", "api_url": "https://api.github.com",
	}
}

// members lists the jobs with one id: several, if it has a matrix.
func (r *run) members(id string) []*job {
	var found []*job
	for _, j := range r.Jobs {
		if j.ID == id {
			found = append(found, j)
		}
	}
	return found
}

func (r *run) ancestors(j *job, found map[string]bool) map[string]bool {
	for _, id := range j.Needs {
		if !found[id] {
			found[id] = true
			r.ancestors(r.members(id)[0], found)
		}
	}
	return found
}

// result is the conclusion of the jobs with one id, as those that need them see it.
func (r *run) result(id string) string { return conclusionOf(r.members(id)) }

// conclusionOf is "" while any job has not completed.
func conclusionOf(jobs []*job) string {
	seen := map[string]bool{}
	for _, j := range jobs {
		if j.Conclusion == Failure && j.Tolerated {
			seen[Success] = true
		} else {
			seen[j.Conclusion] = true
		}
	}
	for _, conclusion := range []string{"", Failure, Cancelled, Success} {
		if seen[conclusion] {
			return conclusion
		}
	}
	return Skipped
}
