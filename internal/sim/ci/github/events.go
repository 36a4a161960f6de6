package github

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
)

// Trigger is an event as a run remembers it.
type Trigger struct {
	Name string
	Ref  string
	// SHA is what the run checks out. For a pull request it is a trial merge.
	SHA     string
	Pull    *PullRequest
	Inputs  workflow.Object
	Payload workflow.Object
}

// untrusted says that the run is of a fork's code, and so gets no secrets and no right to write.
func (t Trigger) untrusted() bool { return t.Name == "pull_request" && t.Pull.Fork }

// refName is the ref without its first two parts, such as refs/heads/.
func (t Trigger) refName() string {
	_, rest, _ := strings.Cut(t.Ref, "/")
	_, name, _ := strings.Cut(rest, "/")
	return name
}

// event is a trigger on its way to the workflows.
type event struct {
	Trigger
	filter workflow.Event
	// only, if set, names the one workflow that is meant, and fields are its inputs as typed.
	only   string
	fields map[string]string
}

// refEvent is an event on a branch or a tag.
func (g *GitHub) refEvent(name string, update git.Update) event {
	repository := &g.state.Repository
	e := event{Trigger: Trigger{Name: name, Ref: branchPrefix + update.Branch, SHA: update.After}}
	if update.Tag != "" {
		e.Ref = tagPrefix + update.Tag
	}
	before := update.Before
	if before == "" && update.Branch != git.DefaultBranch {
		before = repository.MergeBase(repository.Branches[git.DefaultBranch], update.After)
	}
	changed := git.Changed(repository.Tree(before), repository.Tree(update.After))
	e.filter = workflow.Event{Name: name, Branch: update.Branch, Tag: update.Tag, Changed: changed}
	e.Payload = workflow.Object{"ref": e.Ref}
	if name == "push" {
		e.Payload["before"] = cmp.Or(update.Before, strings.Repeat("0", 40))
		e.Payload["after"] = update.After
		e.Payload["head_commit"] = workflow.Object{"id": update.After, "message": repository.Commits[update.After].Message}
	}
	return e
}

// pullEvent is an event on a pull request. It is not ok when a conflict keeps it from running.
func (g *GitHub) pullEvent(name, action string, pull PullRequest) (e event, ok bool) {
	repository := &g.state.Repository
	base := repository.Branches[pull.Base]
	pull.Comments = nil
	e.Trigger = Trigger{Name: name, Ref: branchPrefix + pull.Base, SHA: base, Pull: &pull}
	if name == "pull_request" && pull.State != pullMerged {
		tree, conflicts := repository.MergeCommits(base, pull.SHA)
		if len(conflicts) > 0 {
			return e, false
		}
		e.Ref = fmt.Sprintf("refs/pull/%d/merge", pull.Number)
		e.SHA = repository.Commit(tree, "Merge "+pull.SHA+" into "+pull.Base, base, pull.SHA).SHA
	}
	e.filter = workflow.Event{Name: name, Action: action, Branch: pull.Base, Changed: pull.Files}
	e.Payload = workflow.Object{"action": action, "number": float64(pull.Number), "pull_request": g.pullPayload(pull, base)}
	return e, true
}

func (g *GitHub) pullPayload(pull PullRequest, baseSHA string) workflow.Object {
	headRepository := workflow.Object{"full_name": g.name(), "fork": pull.Fork}
	if pull.Fork {
		headRepository["full_name"] = pull.author() + "/" + path.Base(g.name())
	}
	return workflow.Object{
		"number":   float64(pull.Number),
		"title":    pull.Title,
		"body":     pull.Body,
		"html_url": g.pullURL(pull.Number),
		"draft":    false,
		"merged":   pull.State == pullMerged,
		"labels":   []any{},
		"user":     workflow.Object{"login": pull.author()},
		"head":     workflow.Object{"ref": pull.Head, "sha": pull.SHA, "repo": headRepository},
		"base":     workflow.Object{"ref": pull.Base, "sha": baseSHA, "repo": workflow.Object{"full_name": g.name()}},
	}
}

// pushed follows an update to a ref. One made with GITHUB_TOKEN starts no workflows.
func (g *GitHub) pushed(update git.Update, startWorkflows bool) {
	e := g.refEvent("push", update)
	fromFork := false
	for i := range g.state.PullRequests {
		if pull := &g.state.PullRequests[i]; pull.State == pullOpen && pull.Head == update.Branch {
			g.moveHead(pull, update.After)
			g.announce(*pull, "synchronize", startWorkflows)
			fromFork = fromFork || pull.Fork
		}
	}
	if fromFork {
		return
	}
	if startWorkflows {
		g.fire(e)
	}
	g.notify(update.After, hcp.Push{Branch: update.Branch, Tag: update.Tag, Changed: e.filter.Changed})
}

// announce tells the workflows and HCP Terraform of a pull request's activity.
func (g *GitHub) announce(pull PullRequest, action string, startWorkflows bool) {
	for _, name := range []string{"pull_request", "pull_request_target"} {
		e, ok := g.pullEvent(name, action, pull)
		if ok && startWorkflows {
			g.fire(e)
		}
	}
	if pull.State == pullOpen && !pull.Fork {
		g.notify(pull.SHA, hcp.Push{Branch: pull.Base, PullRequest: pull.Number, Changed: pull.Files})
	}
}
