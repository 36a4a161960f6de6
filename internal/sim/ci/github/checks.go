package github

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// checkStates gives a job's check for its conclusion.
var checkStates = map[string]string{
	"":        checkPending,
	Success:   checkPass,
	Failure:   checkFail,
	Skipped:   checkSkipping,
	Cancelled: checkCancel,
}

// checks lists the newest result under each name for a commit, then the required ones that nothing has reported.
func (g *GitHub) checks(sha, branch string) []Check {
	checks := []Check{}
	report := func(check Check) {
		checks = slices.DeleteFunc(checks, func(old Check) bool { return old.Name == check.Name })
		checks = append(checks, check)
	}
	for _, r := range g.state.Runs {
		for _, j := range r.Jobs {
			if r.SHA == sha {
				report(Check{Name: j.Name, State: checkStates[j.Conclusion], Description: j.Reason})
			}
		}
	}
	for _, status := range g.HCP.Statuses(sha) {
		report(Check{Name: status.Name, State: status.State, Description: status.Description})
	}
	for _, name := range g.state.Required[branch] {
		if at := slices.IndexFunc(checks, func(check Check) bool { return check.Name == name }); at >= 0 {
			checks[at].Required = true
		} else {
			report(Check{Name: name, State: checkPending, Description: "Expected: waiting for a status to be reported", Required: true})
		}
	}
	return checks
}

// unmet names the required checks that have not passed. A skipped job counts as passing.
func unmet(checks []Check) []string {
	wording := map[string]string{checkPending: "pending", checkFail: "failing", checkCancel: "cancelled"}
	var names []string
	for _, check := range checks {
		if check.Required && check.State != checkPass && check.State != checkSkipping {
			names = append(names, fmt.Sprintf("%q is %s", check.Name, wording[check.State]))
		}
	}
	return names
}

func (g *GitHub) withChecks(pull PullRequest) PullRequest {
	pull.Comments = list(pull.Comments)
	pull.Files = list(pull.Files)
	pull.Checks = g.checks(pull.SHA, pull.Base)
	pull.Mergeable = len(unmet(pull.Checks)) == 0
	return pull
}

func (g *GitHub) refusePush(update git.Update) string {
	if missing := unmet(g.checks(update.After, update.Branch)); len(missing) > 0 {
		return "protected branch: the required check " + strings.Join(missing, ", ")
	}
	return ""
}
