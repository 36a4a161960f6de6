package github

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/hcp"
)

// notify is the webhook to HCP Terraform.
func (g *GitHub) notify(sha string, push hcp.Push) {
	push.Repository = g.name()
	push.SHA = sha
	push.Read = func() hcp.Commit { return g.commit(sha) }
	g.HCP.Notify(push)
}

func (g *GitHub) commit(sha string) hcp.Commit {
	repository := &g.state.Repository
	commit := repository.Commits[sha]
	return hcp.Commit{SHA: sha, Message: commit.Subject(), Files: repository.Texts(commit.Tree)}
}

func (g *GitHub) branchHead(repository, branch string) (hcp.Commit, bool) {
	sha := g.state.Repository.Branches[branch]
	if sha == "" || !strings.EqualFold(repository, g.name()) {
		return hcp.Commit{}, false
	}
	return g.commit(sha), true
}
