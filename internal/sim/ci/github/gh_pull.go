package github

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// withPull finds the pull request that the operand names by number, address or branch, or else the current branch's.
func withPull(act func(*cliCall, *PullRequest) int) func(*cliCall) int {
	return func(c *cliCall) int {
		wanted := cmp.Or(strings.TrimPrefix(c.operand(), "#"), c.checkout.Branch())
		if wanted == "" {
			return c.p.Fail("could not determine current branch: not on any branch. Name the pull request by its number.")
		}
		for i, pull := range slices.Backward(c.state.PullRequests) {
			if pull.Head == wanted || strconv.Itoa(pull.Number) == path.Base(wanted) {
				return act(c, &c.state.PullRequests[i])
			}
		}
		return c.p.Fail("no pull requests found for %q", wanted)
	}
}

func (c *cliCall) body() (string, bool) {
	if !c.Has("F") {
		return c.Value("b"), true
	}
	data, err := c.p.ReadInput(c.Value("F"))
	if err != nil {
		c.p.Fail("%v", err)
		return "", false
	}
	return string(data), true
}

func (c *cliCall) createPull() int {
	repository := &c.state.Repository
	head := cmp.Or(c.Value("H"), c.checkout.Branch())
	base := cmp.Or(c.Value("B"), git.DefaultBranch)
	sha := repository.Branches[head]
	if c.Has("fork") {
		sha = c.checkout.Resolve(head)
	}
	body, ok := c.body()
	switch {
	case !ok:
		return 1
	case sha == "" || repository.Branches[base] == "":
		return c.p.Fail("push both %s and %s first", head, base)
	case repository.MergeBase(repository.Branches[base], sha) == sha:
		return c.p.Fail("No commits between %s and %s", base, head)
	case c.openPull(head) != nil:
		return c.p.Fail("a pull request for branch %q already exists", head)
	}
	title := cmp.Or(c.Value("t"), repository.Commits[sha].Subject())
	pull := c.addPull(PullRequest{Title: title, Body: body, Head: head, Base: base, Fork: c.Has("fork")})
	c.moveHead(pull, sha)
	c.p.Printf("%s\n", c.pullURL(pull.Number))
	c.announce(*pull, "opened", c.actor == nil)
	return 0
}

func (c *cliCall) pullRecord(pull *PullRequest) map[string]any {
	comments := []map[string]any{}
	for _, comment := range pull.Comments {
		comments = append(comments, map[string]any{"author": map[string]any{"login": comment.Author}, "body": comment.Body})
	}
	return map[string]any{
		"number":            pull.Number,
		"title":             pull.Title,
		"body":              pull.Body,
		"state":             strings.ToUpper(pull.State),
		"url":               c.pullURL(pull.Number),
		"headRefName":       pull.Head,
		"headRefOid":        pull.SHA,
		"baseRefName":       pull.Base,
		"isCrossRepository": pull.Fork,
		"comments":          comments,
	}
}

func (c *cliCall) listPulls() int {
	var records []map[string]any
	for _, pull := range slices.Backward(c.state.PullRequests) {
		if state := cmp.Or(c.Value("s"), pullOpen); state != "all" && state != pull.State {
			continue
		}
		records = append(records, c.pullRecord(&pull))
		if !c.Has("json") {
			c.p.Printf("%d\t%s\t%s\t%s\n", pull.Number, pull.Title, pull.Head, strings.ToUpper(pull.State))
		}
	}
	if c.Has("json") {
		return c.printJSON(records, false)
	}
	return 0
}

func (c *cliCall) viewPull(pull *PullRequest) int {
	switch {
	case c.Has("json"):
		return c.printJSON([]map[string]any{c.pullRecord(pull)}, true)
	case c.Has("c"):
		for _, comment := range pull.Comments {
			c.p.Printf("author:\t%s\n--\n%s\n--\n", comment.Author, comment.Body)
		}
	default:
		c.p.Printf("title:\t%s\nstate:\t%s\nauthor:\t%s\nnumber:\t%d\nurl:\t%s\n--\n%s\n",
			pull.Title, strings.ToUpper(pull.State), pull.author(), pull.Number, c.pullURL(pull.Number), pull.Body)
	}
	return 0
}

const maxComment = 65_536

func (c *cliCall) comment(pull *PullRequest) int {
	body, ok := c.body()
	switch {
	case !ok:
		return 1
	case strings.TrimSpace(body) == "":
		return c.p.Fail("the body cannot be blank; give --body or --body-file")
	case utf8.RuneCountInString(body) > maxComment:
		return c.p.Fail("Body is too long (maximum is %d characters)", maxComment)
	}
	comment := Comment{Author: learner, Body: body}
	if c.actor != nil {
		comment.Author = "github-actions"
	}
	pull.Comments = slices.Clone(pull.Comments)
	at := -1
	if c.Has("edit-last") {
		at = pull.lastCommentBy(comment.Author)
	}
	switch {
	case at >= 0:
		pull.Comments[at] = comment
	case c.Has("edit-last") && !c.Has("create-if-none"):
		return c.p.Fail("no comments found for current user")
	default:
		at = len(pull.Comments)
		pull.Comments = append(pull.Comments, comment)
	}
	c.p.Printf("%s#issuecomment-%d\n", c.pullURL(pull.Number), at+1)
	return 0
}

// lastCommentBy returns an index into Comments, or -1.
func (p *PullRequest) lastCommentBy(author string) int {
	for i, comment := range slices.Backward(p.Comments) {
		if comment.Author == author {
			return i
		}
	}
	return -1
}

// exitChecksPending is gh's exit status for checks that have not ended.
const exitChecksPending = 8

func (c *cliCall) showChecks(pull *PullRequest) int {
	if c.Has("watch") && !c.wait() {
		return 1
	}
	states := map[string]bool{}
	for _, check := range c.checks(pull.SHA, pull.Base) {
		if check.Required || !c.Has("required") {
			c.p.Printf("%s\t%s\t%s\n", check.Name, check.State, check.Description)
			states[check.State] = true
		}
	}
	switch {
	case len(states) == 0:
		return c.p.Fail("no checks reported on the '%s' branch", pull.Head)
	case states[checkFail]:
		return 1
	case states[checkPending]:
		return exitChecksPending
	}
	return 0
}

func (c *cliCall) mergePull(pull *PullRequest) int {
	if pull.State != pullOpen {
		return c.p.Fail("Pull request #%d is already %s", pull.Number, pull.State)
	}
	if missing := unmet(c.checks(pull.SHA, pull.Base)); len(missing) > 0 && !c.Has("admin") {
		return c.p.Fail("Pull request #%d is not mergeable: the required check %s", pull.Number, strings.Join(missing, ", "))
	}
	if err := c.merge(pull, c.Has("s"), c.actor == nil); err != nil {
		return c.p.Fail("Pull request #%d is not mergeable: %v", pull.Number, err)
	}
	if c.Has("d") {
		delete(c.state.Repository.Branches, pull.Head)
	}
	c.p.Printf("Merged pull request #%d (%s)\n", pull.Number, pull.Title)
	return 0
}

func (c *cliCall) closePull(pull *PullRequest) int {
	if pull.State != pullOpen {
		return c.p.Fail("Pull request #%d is already %s", pull.Number, pull.State)
	}
	pull.State = pullClosed
	c.announce(*pull, "closed", c.actor == nil)
	return 0
}
