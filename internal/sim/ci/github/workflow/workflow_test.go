package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

const oneJob = "\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: echo\n"

func parse(t *testing.T, source string) *workflow.Workflow {
	t.Helper()
	parsed, findings := workflow.Parse(source)
	if parsed == nil {
		t.Fatalf("refused: %v", findings)
	}
	return parsed
}

func TestExpressions(t *testing.T) {
	contexts := workflow.Object{"steps": workflow.Object{
		"Plan": workflow.Object{"outputs": workflow.Object{"exitcode": "2", "flag": "false"}, "outcome": "success"},
		"fmt":  workflow.Object{"outcome": "failure"},
	}}
	for source, want := range map[string]string{
		"steps.plan.outputs.exitcode == 2":          "true",
		"steps.plan.outputs.exitcode == '2'":        "true",
		"steps.plan.outputs.flag == false":          "false",
		"steps.plan.outputs.flag && 'yes' || 'no'":  "yes",
		"steps.missing.outputs.exitcode == 0":       "true",
		"steps['fmt'].outcome == 'FAILURE'":         "true",
		"contains(steps.*.outcome, 'failure')":      "true",
		"join(steps.*.outcome, '+')":                "success+failure",
		"'abc' == 0 || 'abc' < 1":                   "false",
		"format('{{{0}}} {1}', 'it''s', 1.5)":       "{it's} 1.5",
		"fromJSON('[1, {\"a\": null}]')[1].a":       "",
		"toJSON(fromJSON('[\"<\"]'))":               "[\n  \"<\"\n]",
		"startsWith('Refs/heads', 'refs/') && '}}'": "}}",
		"case(false, 'a', 'c')":                     "c",
		"endsWith('main.TF', '.tf')":                "true",
		"contains('Hello', 'ELL')":                  "true",
		"join(fromJSON('[1, 2]'))":                  "1,2",
		"join('alone', '+')":                        "alone",
		"join(steps.*.outputs.*, '+')":              "2+false",
		"2 <= '2' && 3 > 2 && 'b' >= 'A' && 1 != 2": "true",
		"!steps":                        "false",
		"case(false, 'a', 1, 'b', 'c')": "b",
	} {
		scope := &workflow.Scope{Contexts: contexts}
		if got := scope.Text("<${{ " + source + " }}>"); got != "<"+want+">" || scope.Err != nil {
			t.Errorf("%s gave %q (%v), want %q", source, got, scope.Err, want)
		}
	}
}

func TestAConditionImpliesSuccess(t *testing.T) {
	for source, want := range map[string]bool{
		"": false, "true": false, "failure()": true, "${{ !cancelled() }}": true, "true || always()": true,
		"fromJSON('') == 1": false,
		// Text around an expression makes a string, which is true.
		"${{ always() }} && false": true,
	} {
		scope := &workflow.Scope{Failure: true}
		if got := scope.Condition(source); got != want || scope.Err != nil {
			t.Errorf("after a failure %q gave %v (%v)", source, got, scope.Err)
		}
	}
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		on     string
		event  workflow.Event
		starts bool
	}{
		{"[push, pull_request]", workflow.Event{Name: "push", Tag: "v1"}, true},
		{"{push: {branches: [main]}}", workflow.Event{Name: "push", Tag: "v1"}, false},
		{"{push: {tags: ['v*']}}", workflow.Event{Name: "push", Branch: "main"}, false},
		{"{push: {tags: ['v[0-9]+.[0-9]+'], paths: [x]}}", workflow.Event{Name: "push", Tag: "v10.2"}, true},
		{"{push: {branches: ['release/*']}}", workflow.Event{Name: "push", Branch: "release/a/b"}, false},
		{"{push: {branches: ['release/**', '!release/**-alpha']}}", workflow.Event{Name: "push", Branch: "release/a/b-alpha"}, false},
		{"{push: {paths: ['**.tf']}}", workflow.Event{Name: "push", Branch: "main", Changed: []string{"a/b.tf"}}, true},
		{"{push: {paths: ['**/*.tf']}}", workflow.Event{Name: "push", Branch: "main", Changed: []string{"b.tf"}}, true},
		{"{push: {paths: ['*.tf']}}", workflow.Event{Name: "push", Branch: "main", Changed: []string{"a/b.tf"}}, false},
		{"{push: {paths-ignore: ['docs/**']}}", workflow.Event{Name: "push", Branch: "main", Changed: []string{"docs/a"}}, false},
		{"{push: {paths-ignore: ['docs/**']}}", workflow.Event{Name: "push", Branch: "main", Changed: []string{"docs/a", "b"}}, true},
		{"pull_request", workflow.Event{Name: "pull_request", Action: "closed", Branch: "main"}, false},
	} {
		if why := parse(t, "on: "+c.on+oneJob).WhyNot(c.event); (why == "") != c.starts {
			t.Errorf("on %s, %+v: %q", c.on, c.event, why)
		}
	}
}

func TestMatrix(t *testing.T) {
	parsed := parse(t, "on: push"+oneJob+`    strategy:
      matrix:
        stack: [web, db]
        region: [eu, us]
        exclude: [{stack: db, region: us}]
        include: [{size: small}, {stack: db, size: large}, {stack: dns}]
`)
	var got []string
	for _, one := range new(workflow.Scope).Matrix(parsed.Jobs[0]) {
		got = append(got, fmt.Sprint(one.Label, ":", one.Values["size"]))
	}
	if want := "web, eu:small|web, us:small|db, eu:large|dns:<nil>"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestFindings(t *testing.T) {
	for source, want := range map[string]string{
		"on: push\nconcurrency: {group: a, queue: max}" + oneJob:                           "",
		"\ufeff" + strings.ReplaceAll("on: push"+oneJob, "\n", "\r\n"):                     "",
		"on: push\nconcurrency: {group: a, queue: max, cancel-in-progress: true}" + oneJob: "error 1",
		"on: &a push\nname: *a" + oneJob:                                                   "error 2",
		"on: push\nenv: &a {b: *a}" + oneJob:                                               "error 2",
		"on: push" + oneJob + "    needs: b\n":                                             "error 3",
		"on: push" + oneJob + "        if: secrets.A == 'b'\n":                             "error 7",
		"on: push" + oneJob + "        if: steps.none.outcome == 'b'\n":                    "warning 7",
		"on: push" + oneJob + "        if: " + strings.Repeat("(", 65_000):                 "error 1",
		"on: push" + oneJob + "    concurrency: {group: a, queue: all}\n":                  "error 3",
		"": "error 1",
	} {
		parsed, findings := workflow.Parse(source)
		got := ""
		if len(findings) > 0 {
			got = fmt.Sprint(findings[0].Severity, " ", findings[0].Line)
		}
		if got != want || (parsed == nil) != strings.HasPrefix(want, "error") {
			t.Errorf("%.200q gave %v, want %q", source, findings, want)
		}
	}
}

func TestPasteErrorsAreExplained(t *testing.T) {
	for source, want := range map[string]string{
		"```yaml\non: push" + oneJob + "```\n":                             "Line 1 is a Markdown fence",
		"on:\n\tpush:" + oneJob:                                            "Line 2 is indented with a tab",
		"on:\u00a0push" + oneJob:                                           "Line 1 has a no-break space",
		"on: push" + oneJob + "        if: github.ref == \u2018main\u2019": "Line 7 has a curly quote",
	} {
		if _, findings := workflow.Parse(source); len(findings) == 0 || !strings.Contains(findings[0].Message, want) {
			t.Errorf("%q: got %v, want %q", source, findings, want)
		}
	}
}

func TestExpressionFaults(t *testing.T) {
	contexts := workflow.Object{"long": strings.Repeat("x", 600<<10)}
	for template, want := range map[string]string{
		"${{ 1 == }}":                   "unexpected end of input",
		"${{ long }}${{ long }}":        "longer than 1 MiB",
		"${{ format('{0}{0}', long) }}": "longer than 1 MiB",
		"${{ hashFiles('*.tf') }}":      "hashFiles() cannot be called like this here",
	} {
		scope := &workflow.Scope{Contexts: contexts}
		text := scope.Text(template)
		if text != "" || scope.Err == nil || !strings.Contains(scope.Err.Error(), want) {
			t.Errorf("%s gave %.20q and %v, want the fault %q", template, text, scope.Err, want)
		}
	}
}

func TestActionsThatDoNotLoad(t *testing.T) {
	for source, want := range map[string]string{
		"runs: [":                     "could not parse as YAML",
		"name: &a x\ndescription: *a": "a YAML alias in an action",
		"name: x":                     "required property is missing: runs.using",
		"runs: {using: composite, steps: [{name: a}]}": "line 1: a step needs either run or uses",
	} {
		_, err := workflow.ParseAction(source)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", source, err, want)
		}
	}
}
