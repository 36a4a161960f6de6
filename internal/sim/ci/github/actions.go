package github

import (
	"slices"
	"strings"
)

// action is a published action that the lab knows.
type action struct {
	// name is what `uses` has before the @.
	name string
	// oldestMajor is the first major version that GitHub still runs, if it has turned earlier ones off.
	oldestMajor int

	// inputs are those that the lab reads, and outputs those that it sets.
	inputs  []input
	outputs []string
	// lintInputs makes the linter warn of any other input. It is for an action that actionlint does not know.
	lintInputs bool

	// run does the work, and returns the exit status.
	run func(*use) int
	// post runs after the job's last step, if all has gone well. postIf, if set, is asked once run has succeeded.
	post   func(*use) int
	postIf func(*use) bool

	// notSimulated names the part that the lab lacks, for an action with no run. instead says what to use in its place.
	notSimulated, instead string
}

// input is one key under an action's `with`.
type input struct {
	// name is in lower case.
	name         string
	defaultValue string
	required     bool
}

// knownActions is the one list of actions. As a variable it would be an initialisation cycle, since a step can start workflows.
func knownActions() []action {
	restoreInputs := []input{
		{name: "key", required: true},
		{name: "path", required: true},
		{name: "restore-keys"},
		{name: "fail-on-cache-miss"},
		{name: "lookup-only"},
	}
	restoreOutputs := []string{"cache-hit", "cache-primary-key", "cache-matched-key"}
	return []action{
		{
			name:    "actions/cache",
			inputs:  restoreInputs,
			outputs: restoreOutputs,
			run:     (*use).restoreCache,
			post:    (*use).saveCache,
			postIf:  (*use).missedCache,
		},
		{
			name:    "actions/cache/restore",
			inputs:  restoreInputs,
			outputs: restoreOutputs,
			run:     (*use).restoreCache,
		},
		{
			name:   "actions/cache/save",
			inputs: []input{{name: "key"}, {name: "path"}},
			run:    (*use).saveCache,
		},
		{
			name: "actions/checkout",
			inputs: []input{
				{name: "ref"},
				{name: "path"},
				{name: "fetch-depth", defaultValue: "1"},
				{name: "repository"},
				{name: "sparse-checkout"},
			},
			outputs: []string{"ref", "commit"},
			run:     (*use).checkout,
		},
		{
			name:        "actions/download-artifact",
			oldestMajor: 4,
			inputs: []input{
				{name: "name"},
				{name: "path"},
				{name: "pattern", defaultValue: "*"},
				{name: "merge-multiple"},
				{name: "github-token"},
				{name: "run-id"},
			},
			outputs: []string{"download-path"},
			run:     (*use).downloadArtifacts,
		},
		{
			name:         "actions/github-script",
			notSimulated: "the JavaScript",
			instead:      "a `run` step can fail with `exit 1`, or comment with `gh pr comment`",
		},
		{
			name:        "actions/upload-artifact",
			oldestMajor: 4,
			inputs: []input{
				{name: "name", defaultValue: "artifact"},
				{name: "path", required: true},
				{name: "if-no-files-found", defaultValue: "warn"},
				{name: "include-hidden-files"},
				{name: "overwrite"},
				{name: "retention-days"},
			},
			outputs: []string{"artifact-id"},
			run:     (*use).uploadArtifact,
		},
		{
			name: "aws-actions/configure-aws-credentials",
			inputs: []input{
				{name: "aws-region", required: true},
				{name: "aws-access-key-id"},
				{name: "aws-secret-access-key"},
				{name: "role-to-assume"},
				{name: "role-chaining"},
				{name: "audience", defaultValue: "sts.amazonaws.com"},
			},
			outputs: []string{"aws-account-id"},
			run:     (*use).configureCredentials,
		},
		{
			name: "hashicorp/setup-terraform",
			inputs: []input{
				{name: "cli_config_credentials_hostname", defaultValue: "app.terraform.io"},
				{name: "cli_config_credentials_token"},
				{name: "terraform_version", defaultValue: "latest"},
				{name: "terraform_wrapper", defaultValue: "true"},
			},
			lintInputs: true,
			run:        (*use).setUpTerraform,
		},
	}
}

// findAction ignores case, as GitHub does.
func findAction(name string) (action, bool) {
	actions := knownActions()
	at := slices.IndexFunc(actions, func(a action) bool { return strings.EqualFold(a.name, name) })
	if at < 0 {
		return action{}, false
	}
	return actions[at], true
}

func (a action) inputNames() []string {
	var names []string
	for _, declared := range a.inputs {
		names = append(names, declared.name)
	}
	return names
}
