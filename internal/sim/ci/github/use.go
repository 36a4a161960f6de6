package github

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

// use is one step's use of a published action.
type use struct {
	*execution
	action action
	line   int
	// major is the action's major version, or 0 when a commit or a branch is named.
	major int
	// inputs has an entry for each that the action lists.
	inputs map[string]string
	// vars is the step's whole environment.
	vars map[string]string
}

const actionTime = time.Second

// prepareAction evaluates a `uses` step, and returns its work.
func (x *execution) prepareAction(spec *workflow.Step, env map[string]string) func() int {
	given := map[string]string{}
	for _, name := range sortedKeys(spec.With) {
		given[strings.ToLower(name)] = strings.TrimSpace(x.scope.Text(spec.With[name]))
	}
	name, version, _ := strings.Cut(spec.Uses, "@")
	found, known := findAction(name)
	switch {
	case !known:
		return func() int { return x.notSimulated(spec.Line, "the action %s", name) }
	case found.notSimulated != "":
		return func() int { return x.notSimulated(spec.Line, "%s of %s (%s)", found.notSimulated, name, found.instead) }
	}
	u := &use{
		execution: x,
		action:    found,
		line:      spec.Line,
		major:     majorVersion(version),
		inputs:    map[string]string{},
		vars:      x.process(env).Env,
	}
	for _, declared := range found.inputs {
		u.inputs[declared.name] = cmp.Or(given[declared.name], declared.defaultValue)
	}
	return u.perform
}

func majorVersion(version string) int {
	number, isVersion := strings.CutPrefix(version, "v")
	if !isVersion {
		return 0
	}
	first, _, _ := strings.Cut(number, ".")
	major, _ := strconv.Atoi(first) // A branch's name may start with v too.
	return major
}

// perform applies what the table says of the action, around the action's own work.
func (u *use) perform() int {
	u.sim.Sleep(actionTime)
	if u.major != 0 && u.major < u.action.oldestMajor {
		return u.fail("GitHub no longer runs %s. Use v%d or later.", u.step.Uses, u.action.oldestMajor)
	}
	var required []string
	for _, declared := range u.action.inputs {
		if declared.required {
			required = append(required, declared.name)
		}
	}
	if slices.ContainsFunc(required, func(name string) bool { return u.input(name) == "" }) {
		return u.fail("Input required and not supplied: %s", strings.Join(required, " and "))
	}
	exit := u.action.run(u)
	if exit == 0 && u.needsPost() {
		u.post = append(u.post, postStep{name: "Post " + u.step.Name, work: func() int { return u.action.post(u) }})
	}
	return exit
}

func (u *use) needsPost() bool {
	return u.action.post != nil && (u.action.postIf == nil || u.action.postIf(u))
}

// input panics on a name that the table lacks. Names are constants in the code, so no workflow can cause that.
func (u *use) input(name string) string {
	text, listed := u.inputs[name]
	if !listed {
		panic("the table of actions gives " + u.action.name + " no input " + name)
	}
	return text
}

func (u *use) flag(name string) bool { return strings.EqualFold(u.input(name), "true") }

// setOutput panics as input does.
func (u *use) setOutput(name, text string) {
	if !slices.Contains(u.action.outputs, name) {
		panic("the table of actions gives " + u.action.name + " no output " + name)
	}
	u.step.Outputs[name] = text
}
