package advice

import "strings"

var workflowRules = []*Rule{
	{
		ID: "stored-aws-keys",
		Message: "A stored AWS key works from anywhere until someone rotates it. " +
			"An OIDC role gives each run credentials that expire.",
		workflow: storedAWSKeys,
	},
	{
		ID:       "apply-without-plan",
		Message:  "Without a plan file, `apply` makes a new plan and carries it out unseen. Apply the saved plan that was reviewed.",
		workflow: applyWithoutPlan,
	},
	{
		ID:       "state-lock-off",
		Message:  "With `-lock=false`, two runs can write the state at once. To wait for a lock, use `-lock-timeout`.",
		workflow: stateLockOff,
	},
	{
		ID:       "action-on-a-branch",
		Message:  "This runs whatever is on that branch today, with your job's credentials. Name a release or a commit.",
		workflow: actionOnABranch,
	},
}

func storedAWSKeys(key, value string) bool {
	return (key == "aws-secret-access-key" || key == "AWS_SECRET_ACCESS_KEY") && strings.Contains(value, "secrets.")
}

func applyWithoutPlan(key, value string) bool {
	if key != "run" {
		return false
	}
	for line := range strings.Lines(value) {
		if _, rest, applies := strings.Cut(line, "terraform apply"); applies && onlyFlags(rest) {
			return true
		}
	}
	return false
}

func stateLockOff(key, value string) bool {
	return key == "run" && strings.Contains(value, "apply") && strings.Contains(value, "-lock=false")
}

func actionOnABranch(key, value string) bool {
	return key == "uses" && (strings.HasSuffix(value, "@main") || strings.HasSuffix(value, "@master"))
}

func onlyFlags(arguments string) bool {
	for word := range strings.FieldsSeq(arguments) {
		if !strings.HasPrefix(word, "-") {
			return false
		}
	}
	return true
}
