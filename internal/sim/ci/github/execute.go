package github

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/ci/runner"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// execution is a job on its runner.
type execution struct {
	*GitHub
	run      *RunState
	job      *JobState
	workflow *workflow.Workflow
	spec     *workflow.Job
	scope    *workflow.Scope
	deadline time.Duration

	host            *shell.Host
	disk            *vfs.FS
	home, workspace string
	// env is the env context: the workflow's and the job's, and what steps have exported.
	env        map[string]string
	pathPrefix string
	token      string
	masks      []string
	checkouts  []*git.Checkout
	// labProgram finds any program of the lab, and installed holds those that actions have put on the runner.
	labProgram func(name string) shell.Command
	installed  map[string]shell.Command
	// post holds what actions do after the last step.
	post []postStep
	// caller is nil outside a composite action.
	caller *caller

	// step is the one that is running, and log is its output.
	step *Step
	log  *stepLog
}

type postStep struct {
	name string
	work func() int
}

const (
	startUpTime       = 5 * time.Second
	defaultJobMinutes = 360
	// maxMinutes is the longest that any timeout can be.
	maxMinutes = 5 * 24 * 60
)

func minutes(count float64) time.Duration {
	return time.Duration(min(count, maxMinutes) * float64(time.Minute))
}

// execute runs a job's steps and returns its conclusion.
func (g *GitHub) execute(r *RunState, j *JobState, spec *workflow.Job) string {
	x := &execution{GitHub: g, run: r, job: j, workflow: g.workflowOf(r), spec: spec, scope: g.scope(r, j)}
	if what := x.unsupported(); what != "" {
		x.notSimulated(spec.Line, "%s", what)
		return Failure
	}
	x.deadline = g.sim.Elapsed() + minutes(x.scope.Number(spec.TimeoutMinutes, defaultJobMinutes))
	g.sim.Sleep(startUpTime)
	provisionErr := x.provision()
	scopeErr := x.prepareScope()
	if err := cmp.Or(provisionErr, scopeErr); err != nil {
		j.Reason = err.Error()
		return Failure
	}
	defer x.release()
	for _, step := range spec.Steps {
		if g.sim.Halted() == nil {
			x.runStep(step)
		}
	}
	for _, post := range slices.Backward(x.post) {
		if x.status() == Success {
			x.begin(Step{Name: post.name})
			exit := post.work()
			x.end(exitOutcome(exit), false)
		}
	}
	x.publishOutputs()
	return x.status()
}

// labels is the job's runs-on as one lower-case text.
func (x *execution) labels() string {
	return strings.ToLower(fmt.Sprint(x.scope.Data(&x.spec.RunsOn)))
}

func (x *execution) unsupported() string {
	labels := x.labels()
	switch {
	case x.spec.Uses != "":
		return "reusable workflows"
	case !x.spec.Container.IsZero() || !x.spec.Services.IsZero():
		return "containers in a job"
	case strings.Contains(labels, "windows") || strings.Contains(labels, "macos"):
		return "runners other than Linux"
	}
	return ""
}

func (x *execution) notSimulated(line int, format string, args ...any) int {
	x.sim.Stop(sim.Halt{Kind: sim.Unsupported, What: fmt.Sprintf(format, args...), File: x.run.File, Line: line})
	return 1
}

// prepareScope adds the contexts that only a runner has.
func (x *execution) prepareScope() error {
	secrets := map[string]string{}
	if !x.run.Trigger.untrusted() {
		secrets = x.secrets(x.job.environmentKey())
	}
	x.job.Secrets = sortedKeys(secrets)
	x.token = "ghs_" + x.sim.Hex(36)
	secrets["GITHUB_TOKEN"] = x.token
	for _, name := range sortedKeys(secrets) {
		x.mask(secrets[name])
	}
	contexts := x.scope.Contexts
	eventPath := path.Join(x.temp(), "event.json")
	contexts["github"] = merged(x.githubContext(x.run), workflow.Object{
		"job":        x.job.ID,
		"workspace":  x.workspace,
		"token":      x.token,
		"event_path": eventPath,
	})
	contexts["secrets"] = workflow.Strings(secrets)
	contexts["steps"] = workflow.Object{}
	contexts["runner"] = workflow.Object{"os": "Linux", "arch": "X64", "name": x.host.Name, "temp": x.temp()}
	x.scope.HashFiles = x.hashFiles
	x.env = merged(x.scope.Env(&x.workflow.Env), x.scope.Env(&x.spec.Env))
	return cmp.Or(x.scope.Err, x.disk.Put(eventPath, x.scope.Text("${{ toJSON(github.event) }}")))
}

// permission is the level of GITHUB_TOKEN in a scope.
func (x *execution) permission(scope string) string {
	permissions := x.spec.Permissions
	if permissions == nil {
		permissions = x.workflow.Permissions
	}
	level := permissions.Level(scope)
	if level == workflow.Write && x.run.Trigger.untrusted() {
		return workflow.Read
	}
	return level
}

// status is the job's so far, or the composite action's while one runs.
func (x *execution) status() string {
	steps := x.job.Steps
	if x.caller != nil {
		steps = steps[x.caller.first:]
	}
	switch {
	case x.job.cancelling:
		return Cancelled
	case x.sim.Halted() != nil || slices.ContainsFunc(steps, func(step Step) bool { return step.Conclusion == Failure }):
		return Failure
	}
	return Success
}

func (x *execution) publishOutputs() {
	x.updateScope(&workflow.Step{})
	x.job.Outputs = map[string]string{}
	for _, name := range sortedKeys(x.spec.Outputs) {
		if output := x.scope.Text(x.spec.Outputs[name]); x.redact(output) == output {
			x.job.Outputs[name] = output
		} else {
			x.job.Reason = fmt.Sprintf("The output %q was left out, since it may contain a secret.", name)
		}
	}
}

// observe records a run of terraform against the step, the job and the run.
func (x *execution) observe(outcome runner.Outcome) {
	dir := strings.TrimPrefix(strings.TrimPrefix(outcome.Dir, x.workspace), "/")
	call := TerraformCall{
		Command: outcome.Command,
		Args:    list(outcome.Args),
		Dir:     path.Clean(dir),
		Exit:    outcome.Exit,
		Errors:  list(outcome.Errors),
		Planned: merged(outcome.Planned),
		Applied: merged(outcome.Applied),
	}
	x.step.Terraform = append(x.step.Terraform, call)
	if outcome.Command == "plan" {
		x.job.Planned = merged(x.job.Planned, outcome.Planned)
		x.run.Shown = append(x.run.Shown, slices.Sorted(maps.Values(outcome.Fingerprints))...)
	}
	x.job.Applied = merged(x.job.Applied, outcome.Applied)
	for _, address := range sortedKeys(outcome.Applied) {
		if !slices.Contains(x.run.Approved, outcome.Fingerprints[address]) {
			x.run.Unreviewed = append(x.run.Unreviewed, address)
		}
	}
}
