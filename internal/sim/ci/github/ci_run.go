package github

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// runEvent fires an event on a commit of the current files. It moves no branch.
func (c *cliCall) runEvent() int {
	name := c.operand()
	tree, err := c.checkout.Working()
	if err != nil {
		return c.p.Fail("%v", err)
	}
	message := cmp.Or(c.Value("message"), "The current files")
	var e event
	switch name {
	case "push", "workflow_dispatch", "schedule":
		update := c.commitFiles(tree, message)
		e = c.refEvent(name, update)
	case "pull_request", "pull_request_target":
		e = c.proposeFiles(name, tree, message)
	case "":
		return c.misuse("name an event, such as push or pull_request")
	default:
		return c.p.NotSimulated("the %s event", name)
	}
	if c.Has("changed") {
		e.filter.Changed = c.Values("changed")
	} else if len(e.filter.Changed) == 0 {
		e.filter.Changed = tree.Names()
	}
	e.only = c.Value("workflow")
	e.fields = c.fields()
	started, notStarted := c.fire(e)
	for _, why := range notStarted {
		c.p.Printf("%s\n", why)
	}
	if len(started)+len(notStarted) == 0 {
		c.p.Printf("Nothing ran: found no workflow %sin .github/workflows.\n", strings.TrimLeft(e.only+" ", " "))
	}
	return c.follow(started, nil)
}

// commitFiles commits tree, and returns the update that pushing it would be.
func (c *cliCall) commitFiles(tree git.Tree, message string) git.Update {
	repository := &c.state.Repository
	update := git.Update{Branch: cmp.Or(c.Value("branch"), git.DefaultBranch)}
	if c.Has("tag") {
		update = git.Update{Tag: c.Value("tag")}
	}
	update.Before = repository.Branches[update.Branch]
	parent := cmp.Or(update.Before, repository.Branches[git.DefaultBranch])
	update.After = repository.Commit(tree, message, parent).SHA
	return update
}

// proposeFiles opens or updates a pull request that holds tree.
func (c *cliCall) proposeFiles(name string, tree git.Tree, title string) event {
	repository := &c.state.Repository
	head := cmp.Or(c.Value("branch"), "feature")
	action := "synchronize"
	pull := c.openPull(head)
	if pull == nil {
		pull = c.addPull(PullRequest{Head: head})
		action = "opened"
	}
	pull.Title = title
	pull.Base = cmp.Or(c.Value("base"), git.DefaultBranch)
	pull.Fork = c.Has("fork")
	commit := repository.Commit(tree, title, repository.Branches[pull.Base])
	c.moveHead(pull, commit.SHA)
	e, _ := c.pullEvent(name, action, *pull) // A child of the base cannot conflict with it.
	e.SHA = cmp.Or(e.SHA, pull.SHA)
	return e
}

// follow waits for runs and prints them, without the logs of the jobs in seen.
func (c *cliCall) follow(runs []*RunState, seen map[*JobState]bool) int {
	if c.Has("no-wait") {
		return 0
	}
	c.settle()
	exit := 0
	withLog := func(j *JobState, step Step) bool { return !seen[j] && c.wantsLog(step) }
	withSummary := func(j *JobState) bool { return !seen[j] && !c.Has("log") }
	for _, r := range runs {
		report(c.p.Stdout, r, withLog, withSummary)
		if r.Conclusion == Failure || slices.ContainsFunc(r.Jobs, (*JobState).failed) {
			exit = 1
		}
	}
	return exit
}

func (c *cliCall) wantsLog(step Step) bool {
	return !c.Has("log") || slices.ContainsFunc(c.Values("log"), func(text string) bool { return strings.Contains(step.Name, text) })
}

// nextWaiting finds the oldest run that the command means, and its jobs that wait.
func (c *cliCall) nextWaiting() (*RunState, []*JobState) {
	for _, r := range c.state.Runs {
		var jobs []*JobState
		for _, j := range r.Jobs {
			inEnvironment := !c.Has("environment") || strings.EqualFold(j.Environment, c.Value("environment"))
			if j.Status == Waiting && inEnvironment {
				jobs = append(jobs, j)
			}
		}
		if len(jobs) > 0 && (c.operand() == "" || c.findRun(c.operand()) == r) {
			return r, jobs
		}
	}
	return nil, nil
}

func (c *cliCall) review(approve bool) int {
	exit := 0
	for {
		r, jobs := c.nextWaiting()
		if r == nil {
			c.settle()
			r, jobs = c.nextWaiting()
		}
		switch {
		case r == nil && c.Has("all"):
			return exit
		case r == nil:
			return c.p.Fail("no such job is waiting for approval")
		}
		seen := map[*JobState]bool{}
		for _, j := range r.Jobs {
			seen[j] = j.Status == Completed
		}
		if err := c.decide(r, jobs, approve); err != nil {
			return c.p.Fail("%v", err)
		}
		runExit := c.follow([]*RunState{r}, seen)
		if approve {
			exit = max(exit, runExit)
		}
		if !c.Has("all") || c.sim.Halted() != nil {
			return exit
		}
	}
}

func (c *cliCall) decide(r *RunState, jobs []*JobState, approve bool) error {
	defer c.advance()
	for _, j := range jobs {
		reviewers := c.state.Environments[j.environmentKey()].Reviewers
		reviewer := learner
		if len(reviewers) > 0 {
			reviewer = reviewers[0]
		}
		reviewer = cmp.Or(c.Value("as"), reviewer)
		switch {
		case c.Has("as") && !slices.Contains(reviewers, reviewer):
			return fmt.Errorf("%s is not a reviewer of %s", reviewer, j.Environment)
		case j.Status != Waiting:
		case approve:
			c.approve(r, j, reviewer)
		default:
			c.conclude(r, j, Failure, "The deployment was rejected by "+reviewer+".")
		}
	}
	return nil
}

func (c *cliCall) waitForRuns() int {
	if !c.wait() {
		return 1
	}
	if runs := c.state.Runs; len(runs) > 0 && runs[len(runs)-1].Conclusion == Failure {
		return 1
	}
	return 0
}
