package github

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rhysd/actionlint"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

func codeList(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, "`"+name+"`")
	}
	return strings.Join(quoted, ", ")
}

func TestTheDocsListEveryAction(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/simulator/pipelines.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "| Action | Inputs read | Outputs | Notes |\n| --- | --- | --- | --- |\n")
	table, _, _ := strings.Cut(rest, "\n\n")
	var documented [][]string
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		documented = append(documented, []string{strings.TrimSpace(cells[1]), strings.TrimSpace(cells[2]), strings.TrimSpace(cells[3])})
	}
	var want [][]string
	for _, a := range knownActions() {
		want = append(want, []string{"`" + a.name + "`", codeList(a.inputNames()), codeList(a.outputs)})
	}
	if diff := cmp.Diff(want, documented); diff != "" {
		t.Errorf("the table of actions (-) and the docs (+) differ:\n%s", diff)
	}
}

func TestEveryActionIsWellFormed(t *testing.T) {
	previous := ""
	for _, a := range knownActions() {
		if a.name <= previous {
			t.Errorf("%s is out of order, or listed twice", a.name)
		}
		previous = a.name
		if (a.run == nil) != (a.notSimulated != "") || (a.notSimulated == "") != (a.instead == "") {
			t.Errorf("%s needs either run, or notSimulated and instead", a.name)
		}
		if a.postIf != nil && a.post == nil {
			t.Errorf("%s has postIf and no post", a.name)
		}
		for _, name := range a.inputNames() {
			if name != strings.ToLower(name) {
				t.Errorf("the input %s of %s is not in lower case", name, a.name)
			}
		}
	}
}

// actionlint's tables are generated from each action's action.yml.
func TestInputsAreThoseOfTheRealActions(t *testing.T) {
	for _, a := range knownActions() {
		var published []string
		for uses, metadata := range actionlint.PopularActions {
			if strings.HasPrefix(uses, a.name+"@") {
				published = slices.AppendSeq(published, maps.Keys(metadata.Inputs))
			}
		}
		if published == nil {
			continue
		}
		if a.lintInputs {
			t.Errorf("actionlint already checks the inputs of %s", a.name)
		}
		for _, name := range a.inputNames() {
			if !slices.Contains(published, name) {
				t.Errorf("no version of %s has the input %s", a.name, name)
			}
		}
	}
}

func TestLintWarnsOfAnUnknownInput(t *testing.T) {
	findings := Lint(`on: push
jobs:
  a:
    runs-on: ubuntu-latest
    steps:
      - run: echo
      - {uses: hashicorp/setup-terraform@v3, with: {v: 1, Terraform_Version: 1.9.0}}
`)
	want := []workflow.Finding{{
		Severity: "warning",
		Rule:     "action",
		Message: `input "v" is not defined in action "hashicorp/setup-terraform@v3". available inputs are ` +
			"cli_config_credentials_hostname, cli_config_credentials_token, terraform_version, terraform_wrapper",
		Line:   7,
		Column: 1,
	}}
	if diff := cmp.Diff(want, findings); diff != "" {
		t.Error(diff)
	}
}
