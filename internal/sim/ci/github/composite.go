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
	dir := x.resolve(spec.Uses)
	local := x.loadComposite(spec, dir)
	if local == nil {
		return 1
	}
	step := x.step
	log := x.log
	outer := x.scope
	github, _ := outer.Contexts["github"].(workflow.Object)
	contexts := merged(outer.Contexts, workflow.Object{
		"inputs": x.compositeInputs(local, spec),
		"steps":  workflow.Object{},
		"github": merged(github, workflow.Object{"action_path": dir}),
	})
	if outer.Err != nil {
		return x.fail("%v", outer.Err)
	}
	x.scope = &workflow.Scope{HashFiles: outer.HashFiles, Contexts: contexts}
	x.caller = &caller{first: len(x.job.Steps), env: outer.Env(&spec.Env)}
	for _, own := range local.Runs.Steps {
		// The job's defaults do not reach into an action, and a fault is shown at the step that uses it.
		own.WorkingDirectory = cmp.Or(own.WorkingDirectory, ".")
		own.Line = spec.Line
		if x.sim.Halted() == nil {
			x.runStep(own)
		}
	}
	for _, name := range sortedKeys(local.Outputs) {
		step.Outputs[name] = x.scope.Text(local.Outputs[name].Value)
	}
	passed := x.status() == Success
	if tolerated {
		tolerate(x.job.Steps[x.caller.first:])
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

// loadComposite reads the action in dir. If it cannot be run, that has been reported and the result is nil.
func (x *execution) loadComposite(spec *workflow.Step, dir string) *workflow.Action {
	source, err := x.disk.ReadFile(path.Join(dir, "action.yml"))
	if err != nil {
		source, err = x.disk.ReadFile(path.Join(dir, "action.yaml"))
	}
	if err != nil {
		if x.disk.Exists(path.Join(dir, "Dockerfile")) {
			x.notSimulated(spec.Line, "actions that run in a container")
		} else {
			x.fail("Can't find 'action.yml', 'action.yaml' or 'Dockerfile' under '%s'. "+
				"Did you forget to run actions/checkout before running your local action?", dir)
		}
		return nil
	}
	local, err := workflow.ParseAction(string(source))
	switch {
	case errors.Is(err, workflow.ErrAlias):
		x.notSimulated(spec.Line, "%v", err)
	case err != nil:
		x.fail("Failed to load %s: %v", spec.Uses, err)
	case local.Runs.Using != "composite":
		x.notSimulated(spec.Line, "actions that run on %s", local.Runs.Using)
	case x.caller != nil:
		x.notSimulated(spec.Line, "a local action inside another")
	case spec.TimeoutMinutes != "":
		x.notSimulated(spec.Line, "timeout-minutes on a local action")
	default:
		return local
	}
	return nil
}

// tolerate applies continue-on-error to steps that have ended.
func tolerate(steps []Step) {
	for i := range steps {
		if steps[i].Conclusion == Failure {
			steps[i].Conclusion = Success
		}
	}
}

func (x *execution) compositeInputs(local *workflow.Action, spec *workflow.Step) workflow.Object {
	inputs := workflow.Object{}
	for _, name := range sortedKeys(local.Inputs) {
		inputs[strings.ToLower(name)] = x.scope.Text(local.Inputs[name].Default)
	}
	for _, name := range sortedKeys(spec.With) {
		inputs[strings.ToLower(name)] = x.scope.Text(spec.With[name])
	}
	return inputs
}
