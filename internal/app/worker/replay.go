package worker

import (
	"context"
	"errors"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim"
)

// ErrNoStep means that the exercise has no such scenario, variant or step, or the lesson no such example.
var ErrNoStep = errors.New("there is no such step")

type replayInput struct {
	answer
	To verdict.StepRef `json:"to"`
}

var replayJob = define("replay", func(c *child, in replayInput) (*Outcome, error) {
	exercise, err := c.exercise(in.Exercise)
	if err != nil {
		return nil, err
	}
	world, command, result, err := exercise.Replay(in.Files, in.To)
	if errors.As(err, new(*sim.Halt)) || errors.As(err, new(*submission.Refusal)) {
		return stopped(command, err), nil
	}
	if err != nil {
		return nil, err
	}
	// What the scenario's own commands made must not join the draft.
	world.MarkGenerated()
	return outcomeOf(command, world, result)
})

// Replay plays a scenario with files, up to and including one step, and returns what that step did.
// It leaves Files nil, so that a scenario's edits never reach the draft.
func (p *Pool) Replay(
	ctx context.Context, learner string, exercise *course.Exercise, files course.Files, step verdict.StepRef,
) (*Outcome, error) {
	if spec, _ := exercise.Spec(); step.In(spec) == nil {
		return nil, ErrNoStep
	}
	if refusal := submission.Screen(files); refusal != nil {
		return stopped("", refusal), nil
	}
	outcome, err := replayJob.run(ctx, p, learner, replayInput{answer{exercise.Bundle(), submission.Normalise(files)}, step})
	if halt, halted := errors.AsType[*sim.Halt](err); halted {
		return stopped("", halt), nil
	}
	return outcome, err
}
