package github

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

func (p *PullRequest) author() string {
	if p.Fork {
		return "contributor"
	}
	return person
}

func (g *GitHub) openPull(head string) *PullRequest {
	for i := range g.state.PullRequests {
		if pull := &g.state.PullRequests[i]; pull.State == "open" && pull.Head == head {
			return pull
		}
	}
	return nil
}

func (g *GitHub) addPull(pull PullRequest) *PullRequest {
	pull.Number = len(g.state.PullRequests) + 1
	pull.State = "open"
	g.state.PullRequests = append(g.state.PullRequests, pull)
	return &g.state.PullRequests[pull.Number-1]
}

func (g *GitHub) moveHead(pull *PullRequest, sha string) {
	repository := &g.state.Repository
	pull.SHA = sha
	pull.Files = git.Changed(repository.Tree(repository.MergeBase(repository.Branches[pull.Base], sha)), repository.Tree(sha))
}

// checks lists the newest result under each name for a commit, then the required ones that nothing has reported.
func (g *GitHub) checks(sha, branch string) []Check {
	checks := []Check{}
	report := func(check Check) {
		checks = append(slices.DeleteFunc(checks, func(old Check) bool { return old.Name == check.Name }), check)
	}
	states := map[string]string{"": "pending", Success: "pass", Failure: "fail", Skipped: "skipping", Cancelled: "cancel"}
	for _, r := range g.state.Runs {
		for _, j := range r.Jobs {
			if r.SHA == sha {
				report(Check{Name: j.Name, State: states[j.Conclusion], Description: j.Reason})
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
			report(Check{Name: name, State: "pending", Description: "Expected: waiting for a status to be reported", Required: true})
		}
	}
	return checks
}

// unmet names the required checks that have not passed. A skipped job counts as passing.
func unmet(checks []Check) []string {
	var names []string
	for _, check := range checks {
		if check.Required && check.State != "pass" && check.State != "skipping" {
			names = append(names, fmt.Sprintf("%q is %s", check.Name, map[string]string{"pending": "pending", "fail": "failing", "cancel": "cancelled"}[check.State]))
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

// merge merges a pull request, as one new commit if squash is set.
func (g *GitHub) merge(pull *PullRequest, squash, startWorkflows bool) error {
	repository := &g.state.Repository
	base := repository.Branches[pull.Base]
	tree, conflicts := repository.MergeCommits(base, pull.SHA)
	if len(conflicts) > 0 {
		return errors.New("it has conflicts in " + strings.Join(conflicts, ", "))
	}
	message := fmt.Sprintf("Merge pull request #%d from %s\n\n%s", pull.Number, pull.Head, pull.Title)
	second := pull.SHA
	if squash {
		message = fmt.Sprintf("%s (#%d)", cmp.Or(pull.Title, pull.Head), pull.Number)
		second = ""
	}
	commit := repository.Commit(tree, message, base, second)
	repository.SetBranch(pull.Base, commit.SHA)
	pull.State = "merged"
	g.announce(*pull, "closed", startWorkflows)
	g.pushed(git.Update{Branch: pull.Base, Before: base, After: commit.SHA}, startWorkflows)
	return nil
}
