package workflow_test

import (
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

func FuzzExpression(f *testing.F) {
	for _, source := range []string{
		"steps.plan.outputs.exitcode == 2 && !cancelled()",
		"join(steps.*.outcome, '+')",
		"format('{{{0}}} {1}', 'it''s', 1.5)",
		"toJSON(fromJSON('[1, {\"a\": null}]')[1])",
		"case(false, 'a', contains(list, 1), list[1e9], list.*.a)",
		"hashFiles('**/*.tf') < 0x1f",
	} {
		f.Add(source)
	}
	evaluate := func(source string) (string, bool) {
		scope := &workflow.Scope{Contexts: workflow.Object{
			"steps": workflow.Object{"plan": workflow.Object{"outputs": workflow.Object{"exitcode": "2"}, "outcome": "success"}},
			"list":  []any{1.0, nil, workflow.Object{"a": true}},
		}}
		return scope.Text("${{ " + source + " }}"), scope.Condition(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		text, holds := evaluate(source)
		if textAgain, holdsAgain := evaluate(source); text != textAgain || holds != holdsAgain {
			t.Errorf("%q and %v, then %q and %v", text, holds, textAgain, holdsAgain)
		}
	})
}

func FuzzWorkflow(f *testing.F) {
	f.Add("on: {push: {branches: ['release/**', '!x'], paths: ['[a-z]+?']}}" + oneJob)
	f.Add("on: [push]\nconcurrency: a\npermissions: read-all" + oneJob +
		"    strategy: {matrix: {a: [1, {b: 2}], include: [{a: 1, c: 3}], exclude: [{a: 1}]}}\n")
	f.Fuzz(func(t *testing.T, source string) {
		parsed, findings := workflow.Parse(source)
		if parsed == nil {
			if len(findings) == 0 {
				t.Error("refused with no reason")
			}
			return
		}
		parsed.WhyNot(workflow.Event{Name: "push", Branch: "release/a"})
		for _, job := range parsed.Jobs {
			(&workflow.Scope{}).Matrix(job)
		}
	})
}
