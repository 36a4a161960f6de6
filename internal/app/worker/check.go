package worker

import (
	"context"
	"errors"
	"fmt"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim"
)

// answer is a learner's files for an exercise. A job carries the exercise, so a worker needs no
// course of its own and cannot lag behind a reloaded one.
type answer struct {
	Exercise course.Bundle `json:"exercise"`
	Files    course.Files  `json:"files"`
}

var checkJob = define("check", func(c *child, in answer) (*verdict.Verdict, error) {
	exercise, err := c.exercise(in.Exercise)
	if err != nil {
		return nil, err
	}
	return exercise.Grade(in.Files)
})

// Check grades files, as they were saved. Any input gets a verdict: an error is ErrBusy,
// or a fault in the exercise or in tfdojo.
func (p *Pool) Check(ctx context.Context, learner string, exercise *course.Exercise, files course.Files) (*verdict.Verdict, error) {
	graded, err := p.Probe(ctx, learner, exercise, files)
	if err != nil {
		return nil, err
	}
	graded.Link(exercise)
	return graded, nil
}

// Probe is Check for an author: the verdict says why a check could not be evaluated.
func (p *Pool) Probe(ctx context.Context, learner string, exercise *course.Exercise, files course.Files) (*verdict.Verdict, error) {
	spec, problems := exercise.Spec()
	if problems != nil {
		return nil, fmt.Errorf("the exercise is faulty: %w", problems[0])
	}
	if refusal := submission.Screen(files); refusal != nil {
		return verdict.Refuse(spec, refusal.Status, refusal.Diagnostic), nil //nolint:nilerr // a refusal is a verdict
	}
	graded, err := checkJob.run(ctx, p, learner, answer{exercise.Bundle(), submission.Normalise(files)})
	if halt, halted := errors.AsType[*sim.Halt](err); halted {
		return grade.Halted(spec, halt), nil
	}
	return graded, err
}

type inspection struct {
	answer
	grade.Inspection
}

var inspectJob = define("inspect", func(c *child, in inspection) (string, error) {
	exercise, err := c.exercise(in.Exercise)
	if err != nil {
		return "", err
	}
	return exercise.Inspect(in.Files, in.Inspection)
})

// Inspect shows an author what an exercise's conditions can see of an answer.
func (p *Pool) Inspect(ctx context.Context, exercise *course.Exercise, files course.Files, asked grade.Inspection) (string, error) {
	return inspectJob.run(ctx, p, exercise.ID, inspection{answer{exercise.Bundle(), submission.Normalise(files)}, asked})
}
