package worker

import (
	"context"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
)

type runbookInput struct {
	answer
	Typed []submission.Typed `json:"typed"`
}

var runbookJob = define("runbook", func(c *child, in runbookInput) (submission.Runbook, error) {
	exercise, err := c.exercise(in.Exercise)
	if err != nil {
		return submission.Runbook{}, err
	}
	return exercise.WriteRunbook(in.Files, in.Typed)
})

// Runbook returns the exercise's runbook in files, once what was typed at the console is in it.
func (p *Pool) Runbook(
	ctx context.Context, learner string, exercise *course.Exercise, files course.Files, typed []submission.Typed,
) (submission.Runbook, error) {
	if refusal := submission.Screen(files); refusal != nil {
		return submission.Runbook{}, refusal
	}
	return runbookJob.run(ctx, p, learner, runbookInput{answer{exercise.Bundle(), submission.Normalise(files)}, typed})
}
