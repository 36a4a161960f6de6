package github

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

func (p *PullRequest) author() string {
	if p.Fork {
		return "contributor"
	}
	return learner
}

func (g *GitHub) openPull(head string) *PullRequest {
	for i := range g.state.PullRequests {
		if pull := &g.state.PullRequests[i]; pull.State == pullOpen && pull.Head == head {
			return pull
		}
	}
	return nil
}

func (g *GitHub) addPull(pull PullRequest) *PullRequest {
	pull.Number = len(g.state.PullRequests) + 1
	pull.State = pullOpen
	g.state.PullRequests = append(g.state.PullRequests, pull)
	return &g.state.PullRequests[pull.Number-1]
}

func (g *GitHub) moveHead(pull *PullRequest, sha string) {
	repository := &g.state.Repository
	pull.SHA = sha
	base := repository.MergeBase(repository.Branches[pull.Base], sha)
	pull.Files = git.Changed(repository.Tree(base), repository.Tree(sha))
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
	pull.State = pullMerged
	g.announce(*pull, "closed", startWorkflows)
	g.pushed(git.Update{Branch: pull.Base, Before: base, After: commit.SHA}, startWorkflows)
	return nil
}

func (g *GitHub) pullURL(number int) string { return g.url() + "/pull/" + strconv.Itoa(number) }
