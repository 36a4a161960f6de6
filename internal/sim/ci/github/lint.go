// Package github simulates one GitHub repository: its pull requests, its settings and the
// GitHub Actions runs that its events start. It follows GitHub's documentation.
package github

import "github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"

// Finding is a fault in a workflow file.
type Finding = workflow.Finding

// IsWorkflow reports whether a path from the repository's root names a workflow.
func IsWorkflow(name string) bool { return workflow.IsFile(name) }

// Lint lists the faults of a workflow file.
func Lint(source string) []Finding {
	_, findings := workflow.Parse(source)
	return findings
}
