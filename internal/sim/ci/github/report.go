package github

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

var outcomeMarks = map[string]string{Success: "✓", Failure: "✗", Skipped: "-", Cancelled: "!"}

// report prints a run's jobs and steps, with the logs that withLog picks and the summaries that withSummary picks.
func report(out io.Writer, r *RunState, withLog func(*JobState, Step) bool, withSummary func(*JobState) bool) {
	fmt.Fprintf(out, "Run %d: %s (%s, %s)\n", r.ID, r.Workflow, r.Event, r.Branch)
	for _, j := range r.Jobs {
		fmt.Fprintf(out, "\nJob %s: %s\n", j.Name, cmp.Or(j.Conclusion, j.Status))
		indent(out, "  ", j.Reason)
		for _, step := range j.Steps {
			result := step.Outcome
			if step.Conclusion != step.Outcome {
				result += ", tolerated"
			}
			if result == Skipped && step.Uses == "" && strings.HasPrefix(step.Name, "Run ") {
				step.Name = fmt.Sprint("The step at line ", step.Line) // A script that never ran would read as if it had.
			}
			fmt.Fprintf(out, "  %s %s (%s)\n", outcomeMarks[step.Outcome], step.Name, result)
			if withLog(j, step) {
				indent(out, "      ", step.Log)
			}
		}
		if j.Summary != "" && withSummary(j) {
			fmt.Fprintln(out, "  Summary")
			indent(out, "      ", j.Summary)
		}
	}
	fmt.Fprintf(out, "\nRun %d: %s\n", r.ID, cmp.Or(r.Conclusion, r.Status))
	indent(out, "  ", r.Reason)
	if r.Status == Waiting {
		fmt.Fprintf(out, "  Go on with `ci approve %d` or `ci reject %d`.\n", r.ID, r.ID)
	}
}

func indent(out io.Writer, margin, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(out, strings.TrimRight(margin+line, " \n"))
	}
}
