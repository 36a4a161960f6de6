package github

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

// Lint lists the faults of a workflow file.
func Lint(source string) []workflow.Finding {
	parsed, findings := workflow.Parse(source)
	if parsed == nil {
		return findings
	}
	for _, job := range parsed.Jobs {
		for _, step := range job.Steps {
			findings = append(findings, unknownInputs(step)...)
		}
	}
	return findings
}

// unknownInputs does actionlint's check of `with` for the actions that actionlint does not know.
func unknownInputs(step *workflow.Step) []workflow.Finding {
	name, _, _ := strings.Cut(step.Uses, "@")
	used, _ := findAction(name)
	if !used.lintInputs || !strings.HasPrefix(step.Uses, used.name+"@") {
		return nil
	}
	known := used.inputNames()
	available := strings.Join(known, ", ")
	var findings []workflow.Finding
	for _, given := range sortedKeys(step.With) {
		if slices.Contains(known, strings.ToLower(given)) {
			continue
		}
		findings = append(findings, workflow.Finding{
			Severity: workflow.SeverityWarning,
			Rule:     "action",
			Message:  fmt.Sprintf("input %q is not defined in action %q. available inputs are %s", given, step.Uses, available),
			Line:     step.Line,
			Column:   1,
		})
	}
	return findings
}

// workflowFiles keeps the names that are those of workflows.
func workflowFiles(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !workflow.IsFile(name) })
}
