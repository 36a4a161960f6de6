package worker

import (
	"context"

	"github.com/tfdojo/tfdojo/internal/course/editor"
	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
)

var (
	lintJob     = defineHelp("lint", editor.Lint)
	formatJob   = defineHelp("format", editor.Format)
	completeJob = defineHelp("complete", editor.Complete)
	hoverJob    = defineHelp("hover", editor.Hover)
	commandJob  = defineHelp("complete-command", editor.CompleteCommand)
)

func defineHelp[Out any](name string, help func(protocol.Request) Out) job[protocol.Request, Out] {
	return define(name, func(_ *child, request protocol.Request) (Out, error) { return help(request), nil })
}

// Lint runs editor.Lint in a worker.
func (p *Pool) Lint(ctx context.Context, learner string, request protocol.Request) (protocol.Findings, error) {
	return lintJob.run(ctx, p, learner, request)
}

// Format runs editor.Format in a worker.
func (p *Pool) Format(ctx context.Context, learner string, request protocol.Request) (protocol.Formatted, error) {
	return formatJob.run(ctx, p, learner, request)
}

// Complete runs editor.Complete in a worker.
func (p *Pool) Complete(ctx context.Context, learner string, request protocol.Request) (protocol.Completions, error) {
	return completeJob.run(ctx, p, learner, request)
}

// Hover runs editor.Hover in a worker.
func (p *Pool) Hover(ctx context.Context, learner string, request protocol.Request) (protocol.Explanation, error) {
	return hoverJob.run(ctx, p, learner, request)
}

// CompleteCommand runs editor.CompleteCommand in a worker.
func (p *Pool) CompleteCommand(ctx context.Context, learner string, request protocol.Request) (protocol.Completions, error) {
	return commandJob.run(ctx, p, learner, request)
}
