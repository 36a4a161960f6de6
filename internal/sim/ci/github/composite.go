package github

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

// caller is the step that uses a composite action, while that action's steps run.
type caller struct {
	// first is where the action's steps start among the job's.
	first int
	env   map[string]string
}

// composite runs an action of the repository. Its steps are logged as the job's own, ahead of the step that uses it.
func (x *execution) composite(spec *workflow.Step, tolerated bool) int {
	dir := x.place(spec.Uses)
	source, err := x.disk.ReadFile(path.Join(dir, "action.yml"))
	if err != nil {
		source, err = x.disk.ReadFile(path.Join(dir, "action.yaml"))
	}
	switch {
	case err != nil && x.disk.Exists(path.Join(dir, "Dockerfile")):
		return x.notSimulated(spec.Line, "actions that run in a container")
	case err != nil:
		return x.fail("Can't find 'action.yml', 'action.yaml' or 'Dockerfile' under '%s'. Did you forget to run actions/checkout before running your local action?", dir)
	}
	action, err := workflow.ParseAction(string(source))
	switch {
	case errors.Is(err, workflow.ErrAlias):
		return x.notSimulated(spec.Line, "%v", err)
	case err != nil:
		return x.fail("Failed to load %s: %v", spec.Uses, err)
	case action.Runs.Using != "composite":
		return x.notSimulated(spec.Line, "actions that run on %s", action.Runs.Using)
	case x.caller != nil:
		return x.notSimulated(spec.Line, "a local action inside another")
	case spec.TimeoutMinutes != "":
		return x.notSimulated(spec.Line, "timeout-minutes on a local action")
	}

	step := x.step
	log := x.log
	outer := x.scope
	github, _ := outer.Contexts["github"].(workflow.Object)
	inner := &workflow.Scope{HashFiles: outer.HashFiles, Contexts: merged(outer.Contexts, workflow.Object{
		"inputs": x.actionInputs(action, spec), "steps": workflow.Object{}, "github": merged(github, workflow.Object{"action_path": dir}),
	})}
	if outer.Err != nil {
		return x.fail("%v", outer.Err)
	}
	x.scope = inner
	x.caller = &caller{first: len(x.job.Steps), env: outer.Env(&spec.Env)}
	for _, own := range action.Runs.Steps {
		// The job's defaults do not reach into an action, and a fault is shown at the step that uses it.
		own.WorkingDirectory = cmp.Or(own.WorkingDirectory, ".")
		own.Line = spec.Line
		if x.sim.Halted() == nil {
			x.runStep(own)
		}
	}
	for _, name := range sortedKeys(action.Outputs) {
		step.Outputs[name] = inner.Text(action.Outputs[name].Value)
	}
	passed := x.status() == Success
	for i := x.caller.first; tolerated && i < len(x.job.Steps); i++ {
		if x.job.Steps[i].Conclusion == Failure {
			x.job.Steps[i].Conclusion = Success
		}
	}
	x.step = step
	x.log = log
	x.scope = outer
	x.caller = nil
	if !passed {
		return 1
	}
	return 0
}

func (x *execution) actionInputs(action *workflow.Action, spec *workflow.Step) workflow.Object {
	inputs := workflow.Object{}
	for _, name := range sortedKeys(action.Inputs) {
		inputs[strings.ToLower(name)] = x.scope.Text(action.Inputs[name].Default)
	}
	for _, name := range sortedKeys(spec.With) {
		inputs[strings.ToLower(name)] = x.scope.Text(spec.With[name])
	}
	return inputs
}
