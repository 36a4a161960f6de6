package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// What every finished exercise has.
const (
	minAccepts = 2
	minRejects = 3
)

func (r *review) checkVerdicts(ctx context.Context) {
	starter := r.grade(ctx, r.exercise.Starter())
	if starter == nil {
		return
	}
	r.note(starter)
	if !isRejected(starter) {
		r.reportf(r.spec.File, 1, "the starter must fail, and %s", describe(starter))
	}
	r.checkHints(starter)
	solution := r.grade(ctx, r.exercise.Solution())
	if solution == nil {
		return
	}
	if solution.Status != verdict.Passed {
		r.reportf(r.spec.File, r.lineOf(solution), "the solution must pass, and %s", describe(solution))
		return
	}
	r.checkAnswers(ctx)
	for _, check := range r.spec.Checks {
		line := check.Range.Start.Line
		r.require(r.failed[check.ID], r.spec.File, line,
			"nothing fails the check %s: add reject/%[1]s/NAME/FILE to %s", check.ID, course.AnswersFile)
		if r.failed[check.ID] && !r.worded[check.ID] {
			r.reportf(r.spec.File, line,
				"the failure of %s could not be evaluated for any answer (try(…, null) helps): %s", check.ID, r.unworded[check.ID])
		}
	}
	if !r.Draft {
		r.checkDisguises(ctx)
		r.checkNonAnswers(ctx)
	}
}

// grade returns nil after reporting a fault in the exercise.
func (r *review) grade(ctx context.Context, files course.Files) *verdict.Verdict {
	graded, err := r.pool.Probe(ctx, r.exercise.ID, r.exercise, files)
	if problem, placed := errors.AsType[course.Problem](err); placed {
		r.reportf(problem.File, problem.Line, "%s", problem.Message)
	} else if err != nil {
		r.reportf(r.spec.File, 1, "%v", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Answers++
	return graded
}

// isRejected reports whether an answer was judged, and found wrong.
func isRejected(graded *verdict.Verdict) bool {
	return graded.Status == verdict.Failed || graded.Status == verdict.Invalid
}

// note records which checks a verdict fails, and in whose words.
func (r *review) note(graded *verdict.Verdict) {
	for _, check := range graded.Checks {
		if graded.Status != verdict.Failed || check.Passed {
			continue
		}
		r.failed[check.ID] = true
		if strings.HasPrefix(check.Message, grade.Unchecked) {
			r.unworded[check.ID] = check.Fault
		} else {
			r.worded[check.ID] = true
		}
	}
}

func (r *review) lineOf(graded *verdict.Verdict) int {
	for _, check := range r.spec.Checks {
		if slices.Contains(graded.FailedChecks(), check.ID) {
			return check.Range.Start.Line
		}
	}
	return 1
}

// describe ends a sentence about an answer.
func describe(graded *verdict.Verdict) string {
	text := "it is " + string(graded.Status)
	if graded.Status == verdict.Passed || graded.Status == verdict.Failed {
		text = "it " + string(graded.Status)
	}
	for _, check := range graded.Checks {
		if graded.Status == verdict.Failed && !check.Passed {
			text += strings.TrimRight(fmt.Sprintf("\n%s: %s %s", check.ID, check.Message, check.Fault), " ")
		}
	}
	for _, diagnostic := range graded.Diagnostics[:min(len(graded.Diagnostics), 3)] {
		if diagnostic.Severity == "error" {
			text += "\n" + verdict.Place(diagnostic.File, diagnostic.Line) + diagnostic.Summary + ": " + diagnostic.Detail
		}
	}
	return text
}

func (r *review) checkHints(starter *verdict.Verdict) {
	for _, check := range r.spec.Checks {
		count := len(check.Hints)
		needed := slices.Contains(starter.FailedChecks(), check.ID)
		r.require(count == 2 || count == 3 || count == 0 && !needed, r.spec.File, check.Range.Start.Line,
			"give %s two or three hints, from a question to nearly the answer", check.ID)
	}
	hasHints := func(check *course.Check) bool { return len(check.Hints) > 0 }
	r.require(slices.ContainsFunc(r.spec.Checks, hasHints), r.spec.File, 1, "no check has hints")
}

func (r *review) checkAnswers(ctx context.Context) {
	answers, problems := Answers(r.exercise)
	r.add(problems...)
	if problems != nil {
		return
	}
	file := r.exercise.Path(course.AnswersFile)
	accepts := 0
	same := map[string]string{withoutLayout(r.exercise.Solution()): "the solution"}
	for _, answer := range answers {
		files := course.Overlay(r.exercise.Solution(), answer.Layer)
		if answer.Fails == "" {
			twin := same[withoutLayout(files)]
			r.require(twin == "", file, answer.Line, "%s differs from %s only in layout and comments", answer.Name, twin)
			same[withoutLayout(files)] = answer.Name
			accepts++
		}
		graded := r.grade(ctx, files)
		if graded == nil {
			return
		}
		r.note(graded)
		if !answer.fits(graded) {
			r.reportf(file, answer.Line, "%s must %s, and %s", answer.Name, r.expectation(answer), describe(graded))
		}
	}
	r.require(accepts >= minAccepts, file, 1, "an exercise needs %d accept answers, and this has %d", minAccepts, accepts)
	rejects := len(answers) - accepts
	r.require(rejects >= minRejects, file, 1, "an exercise needs %d reject answers, and this has %d", minRejects, rejects)
}

func (a *Answer) fits(graded *verdict.Verdict) bool {
	switch a.Fails {
	case "":
		return graded.Status == verdict.Passed
	case string(verdict.Invalid):
		return graded.Status == verdict.Invalid
	}
	return slices.Contains(graded.FailedChecks(), a.Fails)
}

func (r *review) expectation(answer *Answer) string {
	switch {
	case answer.Fails == "":
		return "pass"
	case answer.Fails == string(verdict.Invalid):
		return "be invalid"
	case slices.ContainsFunc(r.spec.Checks, func(check *course.Check) bool { return check.ID == answer.Fails }):
		return "fail " + answer.Fails
	}
	return "name a check that exists"
}

// checkDisguises grades the solution in all its disguises at once, and in fewer only to find the one at fault.
func (r *review) checkDisguises(ctx context.Context) {
	all := disguises(r.exercise)
	// disguised[n] is the solution in the first n disguises.
	disguised := []course.Files{r.exercise.Solution()}
	for index, disguise := range all {
		disguised = append(disguised, disguise.on(disguised[index]))
	}
	var failed *verdict.Verdict
	culprit := len(all)
	for ; culprit > 0; culprit-- {
		graded := r.grade(ctx, disguised[culprit])
		if graded == nil || graded.Status == verdict.Passed {
			break
		}
		failed = graded
	}
	if failed != nil {
		r.reportf(r.spec.File, r.lineOf(failed), "the solution, %s, must pass, and %s", all[culprit].name, describe(failed))
	}
}

func (r *review) checkNonAnswers(ctx context.Context) {
	for name, files := range nonAnswers(r.exercise) {
		graded := r.grade(ctx, files)
		if graded != nil && !isRejected(graded) {
			r.reportf(r.spec.File, 1, "%s must fail, and %s", name, describe(graded))
		}
	}
}
