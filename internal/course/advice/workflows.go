package advice

import "strings"

var workflowRules = []*Rule{
	{
		ID: "stored-aws-keys", Lesson: "pipeline-credentials",
		Message: "A stored AWS key works from anywhere until someone rotates it. An OIDC role gives each run credentials that expire.",
		workflow: func(key, value string) bool {
			return (key == "aws-secret-access-key" || key == "AWS_SECRET_ACCESS_KEY") && strings.Contains(value, "secrets.")
		},
	},
	{
		ID: "apply-without-plan", Lesson: "plan-review-apply",
		Message: "Without a plan file, `apply` makes a new plan and carries it out unseen. Apply the saved plan that was reviewed.",
		workflow: func(key, value string) bool {
			for line := range strings.Lines(value) {
				if _, rest, applies := strings.Cut(line, "terraform apply"); key == "run" && applies && onlyFlags(rest) {
					return true
				}
			}
			return false
		},
	},
	{
		ID: "state-lock-off", Lesson: "plan-review-apply",
		Message: "With `-lock=false`, two runs can write the state at once. To wait for a lock, use `-lock-timeout`.",
		workflow: func(key, value string) bool {
			return key == "run" && strings.Contains(value, "apply") && strings.Contains(value, "-lock=false")
		},
	},
	{
		ID: "action-on-a-branch", Lesson: "pipeline-credentials",
		Message: "This runs whatever is on that branch today, with your job's credentials. Name a release or a commit.",
		workflow: func(key, value string) bool {
			return key == "uses" && (strings.HasSuffix(value, "@main") || strings.HasSuffix(value, "@master"))
		},
	},
}

func onlyFlags(arguments string) bool {
	for word := range strings.FieldsSeq(arguments) {
		if !strings.HasPrefix(word, "-") {
			return false
		}
	}
	return true
}
