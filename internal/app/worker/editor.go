package worker

import (
	"context"

	"github.com/tfdojo/tfdojo/internal/course/editor"
)

var (
	lintJob     = defineHelp("lint", editor.Lint)
	formatJob   = defineHelp("format", editor.Format)
	completeJob = defineHelp("complete", editor.Complete)
	hoverJob    = defineHelp("hover", editor.Hover)
	commandJob  = defineHelp("complete-command", editor.CompleteCommand)
)

func defineHelp[Out any](name string, help func(editor.Request) Out) job[editor.Request, Out] {
	return define(name, func(request editor.Request) (Out, error) { return help(request), nil })
}

// Lint runs editor.Lint in a worker.
func (p *Pool) Lint(ctx context.Context, learner string, request editor.Request) (editor.Findings, error) {
	return lintJob.run(ctx, p, learner, request)
}

// Format runs editor.Format in a worker.
func (p *Pool) Format(ctx context.Context, learner string, request editor.Request) (editor.Formatted, error) {
	return formatJob.run(ctx, p, learner, request)
}

// Complete runs editor.Complete in a worker.
func (p *Pool) Complete(ctx context.Context, learner string, request editor.Request) (editor.Completions, error) {
	return completeJob.run(ctx, p, learner, request)
}

// Hover runs editor.Hover in a worker.
func (p *Pool) Hover(ctx context.Context, learner string, request editor.Request) (editor.Explanation, error) {
	return hoverJob.run(ctx, p, learner, request)
}

// CompleteCommand runs editor.CompleteCommand in a worker.
func (p *Pool) CompleteCommand(ctx context.Context, learner string, request editor.Request) (editor.Completions, error) {
	return commandJob.run(ctx, p, learner, request)
}
