package github

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/hcp"
)

// Latest sums up the runs that the newest event started, so that a check need not know how many workflows there are.
type Latest struct {
	Runs []Run `json:"runs"`
	// Passed says that there are runs, and that all have ended well.
	Passed bool `json:"passed"`
	// Failed says that a run has failed, and Waiting that one waits for approval.
	Failed  bool `json:"failed"`
	Waiting bool `json:"waiting"`
	// Ending is the rest of the sentence "The pipeline …".
	Ending     string      `json:"ending"`
	Jobs       []Job       `json:"jobs"`
	Planned    hcp.Actions `json:"planned"`
	Applied    hcp.Actions `json:"applied"`
	Unreviewed []string    `json:"unreviewed"`
}

func latest(runs []Run) Latest {
	all := Latest{
		Runs:       runs,
		Ending:     "did not start",
		Jobs:       []Job{},
		Planned:    hcp.Actions{},
		Applied:    hcp.Actions{},
		Unreviewed: []string{},
	}
	for _, r := range runs {
		all.Failed = all.Failed || r.Conclusion == Failure
		all.Waiting = all.Waiting || r.Status == Waiting
		all.Jobs = append(all.Jobs, r.Jobs...)
		all.Unreviewed = append(all.Unreviewed, r.Unreviewed...)
		maps.Copy(all.Planned, r.Planned)
		maps.Copy(all.Applied, r.Applied)
	}
	if len(runs) > 0 {
		worst := slices.MaxFunc(runs, func(a, b Run) int { return a.severity() - b.severity() })
		all.Passed = worst.Conclusion == Success
		all.Ending = worst.Ending
	}
	return all
}

func (r Run) severity() int {
	return slices.Index([]string{Skipped, Success, "", Cancelled, Failure}, r.Conclusion)
}

// ending says how a run stands, as the rest of a sentence.
func (r Run) ending() string {
	switch cmp.Or(r.Conclusion, r.Status) {
	case Success:
		return "passed"
	case Skipped:
		return "skipped every job"
	case Waiting:
		return "is waiting for approval"
	case Queued:
		return "is queued behind another run"
	case InProgress:
		return "is still running"
	}
	verb := "failed"
	if r.Conclusion == Cancelled {
		verb = "was cancelled"
	}
	for _, j := range r.Jobs {
		if j.Conclusion != r.Conclusion {
			continue
		}
		for _, step := range j.Steps {
			if step.Conclusion == r.Conclusion {
				return fmt.Sprintf("%s at the step %s%s", verb, code(step.Name), because(cmp.Or(j.Reason, step.failureLine())))
			}
		}
		return fmt.Sprintf("%s at the job %s%s", verb, code(j.Name), because(j.Reason))
	}
	return verb + because(r.Reason)
}

// unformatted is the exit code of fmt -check for bad layout.
const unformatted = 3

// failureLine is the line of a step's log that best says why it failed.
func (s Step) failureLine() string {
	// The output of fmt is file names and diffs, and no line of it is a reason.
	if n := len(s.Terraform); n > 0 && s.Terraform[n-1].Command == "fmt" && s.Terraform[n-1].Exit == unformatted {
		return "Terraform exited with code 3"
	}
	var last, status string
	for line := range strings.Lines(s.Log) {
		line = strings.Trim(line, "│╷╵ \n")
		switch {
		case strings.HasPrefix(line, "Error: Terraform exited with"), strings.HasPrefix(line, "Error: Process completed with"):
			status = cmp.Or(status, line)
		case strings.HasPrefix(line, "Error: "):
			return line
		case line != "":
			last = line
		}
	}
	return cmp.Or(last, status)
}

func because(reason string) string {
	reason, _, _ = strings.Cut(reason, "\n")
	if reason == "" {
		return ""
	}
	return ", with " + code(strings.TrimSuffix(reason, "."))
}

func code(text string) string { return "`" + strings.ReplaceAll(text, "`", "'") + "`" }
