package worker

import (
	"context"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
)

type runbookInput struct {
	answer
	Typed []grade.Typed `json:"typed"`
}

var runbookJob = define("runbook", func(in runbookInput) (grade.Runbook, error) {
	exercise, err := grade.Prepare(in.Exercise)
	if err != nil {
		return grade.Runbook{}, err
	}
	return exercise.WriteRunbook(in.Files, in.Typed)
})

// Runbook returns the exercise's runbook in files, once what was typed at the console is in it.
func (p *Pool) Runbook(ctx context.Context, learner string, exercise *course.Exercise, files course.Files, typed []grade.Typed) (grade.Runbook, error) {
	if refusal := grade.Screen(files); refusal != nil {
		return grade.Runbook{}, refusal
	}
	return runbookJob.run(ctx, p, learner, runbookInput{answer{exercise.Bundle(), grade.Normalise(files)}, typed})
}
