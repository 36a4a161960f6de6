package author

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/outline"
)

// review is the check of one exercise.
type review struct {
	*checker
	exercise *course.Exercise
	spec     *course.Spec
	// failed and worded hold the checks that some answer failed, and failed with the author's own message.
	failed, worded map[string]bool
	// unworded says why a check's message could not be evaluated.
	unworded map[string]string
}

func (c *checker) checkExercise(ctx context.Context, exercise *course.Exercise) {
	spec, problems := exercise.Spec()
	c.add(problems...)
	if problems != nil {
		return
	}
	r := &review{
		checker:  c,
		exercise: exercise,
		spec:     spec,
		failed:   map[string]bool{},
		worded:   map[string]bool{},
		unworded: map[string]string{},
	}
	r.checkTask()
	r.checkFiles()
	r.checkHeading()
	for _, check := range spec.Checks {
		r.checkReferences(check)
		r.checkPlace(check)
	}
	r.checkVerdicts(ctx)
}

func (r *review) checkTask() {
	task := r.exercise.Task()
	file := r.exercise.Path(course.TaskFile)
	r.add(task.Problems...)
	r.checkLinks(file, task.Links, nil)
	r.require(task.Text != "", file, 1, "write the situation and the job here")
	r.require(task.Debrief != "", file, 1, `end with a section "## Debrief": why the solution works, and what it costs`)
	r.require(r.exercise.Lesson != nil, r.spec.File, 1, "list this exercise under `exercises` in a lesson")
}

func (r *review) checkFiles() {
	overlays := map[string]bool{}
	for _, scenario := range r.spec.Scenarios {
		for _, step := range scenario.Steps {
			overlays[step.Overlay] = true
		}
	}
	for name, content := range r.exercise.Files() {
		top, rest, _ := strings.Cut(name, "/")
		overlay, _, _ := strings.Cut(rest, "/")
		switch {
		case course.Stray(name):
			r.reportf(r.exercise.Path(name), 1, "nothing reads this file")
		case top == "steps" && !overlays[overlay]:
			r.reportf(r.exercise.Path(name), 1, "no step has overlay = %q", overlay)
		case top == "solution" && r.exercise.ReadOnly(rest):
			r.reportf(r.exercise.Path(name), 1, "the solution cannot change a read-only file")
		case top == "solution" && path.Ext(name) == ".tf" && !course.IsDeleted(content):
			r.require(formatHCL(content) == content, r.exercise.Path(name), 1, "format this file: tfdojo tf fmt")
		}
	}
}

func (r *review) checkHeading() {
	source := r.exercise.Files()[course.SpecFile]
	starter := course.Names(r.exercise.Starter())
	fault := func(argument, format string, args ...any) {
		r.reportf(r.spec.File, course.LineOf(source, argument), format, args...)
	}
	for _, pattern := range r.spec.Locked {
		if !slices.ContainsFunc(starter, func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) }) {
			fault("read_only", "%q matches no file in start/", pattern)
		}
	}
	if r.spec.Runbook != "" && !slices.Contains(starter, r.spec.Runbook) {
		fault("runbook", "put %s in start/", r.spec.Runbook)
	}
	if r.spec.Minutes <= 0 {
		fault("minutes", "say how many minutes the exercise takes")
	}
	for _, id := range r.spec.Setup.Quiet {
		if !isAdviceRule(id) {
			fault("no_advice", "there is no advice rule %q", id)
		}
	}
}

// namedFields are the parts of a view whose keys are names in the learner's files.
var namedFields = []string{"state", "action", "applied", "outputs", "resources", "block"}

func (r *review) checkReferences(check *course.Check) {
	line := check.Range.Start.Line
	for _, reference := range grade.References(r.spec, check.Condition, check.Failure, check.At) {
		scenario := r.spec.Scenario(reference[0])
		switch {
		case scenario == nil && !slices.Contains(course.Reserved, reference[0]):
			r.reportf(r.spec.File, line, "%s is not a scenario, nor one of %s", reference[0], strings.Join(course.Reserved, ", "))
		case scenario != nil && len(reference) > 1 && scenario.StepIndex(reference[1]) < 0:
			r.reportf(r.spec.File, line, "the scenario %s has no step %s", reference[0], reference[1])
		case scenario != nil && len(reference) > 2 && !slices.Contains(grade.StepFields(), reference[2]):
			r.reportf(r.spec.File, line, "a step has no %s: it has %s", reference[2], strings.Join(grade.StepFields(), ", "))
		}
	}
	for _, reference := range grade.References(r.spec, check.Condition) {
		field := slices.IndexFunc(reference, func(key string) bool { return slices.Contains(namedFields, key) })
		if field > 0 && field+1 < len(reference) {
			name := reference[field+1]
			r.require(r.told(name), r.spec.File, line, "the condition relies on the name %s: put it in the starter or the task", name)
		}
	}
	observes := slices.ContainsFunc(grade.References(r.spec, check.Failure), func(reference []string) bool {
		return reference[0] != "variant" && reference[0] != "local"
	})
	r.require(observes, r.spec.File, check.Failure.Range().Start.Line, "say in the failure what was observed, as in ${show(…)}")
}

// told reports whether the learner is shown the last name in an address, or the scenario itself brings it.
func (r *review) told(address string) bool {
	address, _, _ = strings.Cut(address[strings.LastIndex(address, "].")+1:], "[")
	name := address[strings.LastIndex(address, ".")+1:]
	texts := []string{r.exercise.Task().Markdown}
	for _, dir := range []string{"start", "steps", "registry", "before"} {
		texts = slices.AppendSeq(texts, maps.Values(course.Below(r.exercise.Files(), dir)))
	}
	for _, goal := range r.exercise.Goals() {
		texts = append(texts, goal.Text)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, name) })
}

func (r *review) checkPlace(check *course.Check) {
	if !course.Given(check.At) {
		r.require(r.spec.Runbook != "", r.spec.File, check.Range.Start.Line, `say where a failure points: at = "ADDRESS" or "FILE"`)
		return
	}
	place, diagnostics := check.At.Value(nil)
	if diagnostics.HasErrors() || place.Type() != cty.String || place.IsNull() {
		return
	}
	for _, files := range []course.Files{r.exercise.Starter(), r.exercise.Solution()} {
		if file, _, _ := outline.New(files).Locate(place.AsString()); file != "" {
			return
		}
	}
	r.reportf(r.spec.File, check.At.Range().Start.Line, "neither the starter nor the solution has %s", place.AsString())
}
