package github

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

const ciUsage = `ci stands for the parts of GitHub's web pages that gh lacks. It exists only in the lab.

Runs:
  ci run EVENT        run the workflows on the current files, committed or not, and print their logs
                      EVENT is push, pull_request, pull_request_target, workflow_dispatch or schedule
      --branch NAME     the branch pushed (main), or the pull request's head (feature)
      --tag NAME        push a tag
      --changed PATH    what path filters see (what differs from the pushed branch, or else every file)
      --message TEXT    the commit's message and the pull request's title
      --base NAME       the pull request's base (main)
      --fork            the pull request comes from a fork
      --input KEY=VALUE an input of workflow_dispatch
      --workflow NAME   run only this workflow
      --log TEXT        print the logs only of steps whose names hold TEXT
      --no-wait         return at once
  ci approve [RUN]    approve a run's waiting jobs (the oldest run's by default), and print their logs
  ci reject [RUN]     refuse them
      --environment NAME, --as REVIEWER, --all (every run, until none waits), --log TEXT, --no-wait
  ci wait             wait until nothing is running; exit 1 if the newest run failed
  ci lint             check the workflow files

Settings:
  ci repository OWNER/NAME
  ci environment NAME [--reviewer USER]... [--branch PATTERN]... [--tag PATTERN]...
  ci require CHECK... [--branch NAME]
  ci runner [--no-registry] [--credentials] [--shared DIR]... [--copy FROM:TO]... [--env KEY=VALUE]...
`

func (g *GitHub) ci(p *shell.Process) int {
	const review = "environment= as= all log= no-wait"
	commands := map[string]subcommand{
		"run":         {options: "branch= tag= changed= message|title= base= fork f|input= workflow= log= no-wait", run: (*request).runEvent},
		"approve":     {options: review, run: func(c *request) int { return c.review(true) }},
		"reject":      {options: review, run: func(c *request) int { return c.review(false) }},
		"wait":        {run: (*request).waitForRuns},
		"lint":        {run: (*request).lint},
		"repository":  {run: (*request).rename},
		"environment": {options: "reviewer= branch= tag=", run: (*request).protect},
		"require":     {options: "branch=", run: (*request).require},
		"runner":      {options: "no-registry credentials shared= copy= env=", run: (*request).configureRunner},
	}
	if len(p.Args) < 2 || p.Args[1] == "help" || slices.Contains(p.Args, "--help") {
		p.Printf("%s", ciUsage)
		return 0
	}
	sub, ok := commands[p.Args[1]]
	if !ok {
		p.Fail("there is no command %q; see `ci --help`", p.Args[1])
		return 2
	}
	c := &request{GitHub: g, p: p.Child(), checkout: g.workstation(p)}
	c.p.Args = append([]string{"ci " + p.Args[1]}, p.Args[2:]...)
	c.Options, ok = c.p.Options(sub.options)
	if !ok {
		return 2
	}
	return sub.run(c)
}

func (c *request) misuse(message string) int {
	c.p.Fail("%s; see `ci --help`", message)
	return 2
}

// runEvent fires an event on a commit of the current files. It moves no branch.
func (c *request) runEvent() int {
	repository := &c.state.Repository
	name := c.operand()
	tree, err := c.checkout.Working()
	if err != nil {
		return c.p.Fail("%v", err)
	}
	message := cmp.Or(c.Value("message"), "The current files")
	var e event
	switch name {
	case "push", "workflow_dispatch", "schedule":
		update := git.Update{Branch: cmp.Or(c.Value("branch"), git.DefaultBranch)}
		if c.Has("tag") {
			update = git.Update{Tag: c.Value("tag")}
		}
		update.Before = repository.Branches[update.Branch]
		update.After = repository.Commit(tree, message, cmp.Or(update.Before, repository.Branches[git.DefaultBranch])).SHA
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
	started, passedOver := c.fire(e)
	for _, why := range passedOver {
		c.p.Printf("%s\n", why)
	}
	if len(started)+len(passedOver) == 0 {
		c.p.Printf("Nothing ran: found no workflow %sin .github/workflows.\n", strings.TrimLeft(e.only+" ", " "))
	}
	return c.follow(started, nil)
}

// proposeFiles opens or updates a pull request that holds tree.
func (c *request) proposeFiles(name string, tree git.Tree, title string) event {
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
	c.moveHead(pull, repository.Commit(tree, title, repository.Branches[pull.Base]).SHA)
	e, _ := c.pullEvent(name, action, *pull) // A child of the base cannot conflict with it.
	e.SHA = cmp.Or(e.SHA, pull.SHA)
	return e
}

// follow waits for runs and prints them, without the logs of the jobs in seen.
func (c *request) follow(runs []*run, seen map[*job]bool) int {
	if c.Has("no-wait") {
		return 0
	}
	c.settle()
	exit := 0
	withLog := func(j *job, step Step) bool { return !seen[j] && c.wantsLog(step) }
	withSummary := func(j *job) bool { return !seen[j] && !c.Has("log") }
	for _, r := range runs {
		report(c.p.Stdout, r, withLog, withSummary)
		if r.Conclusion == Failure || slices.ContainsFunc(r.Jobs, func(j *job) bool { return j.Conclusion == Failure && !j.Tolerated }) {
			exit = 1
		}
	}
	return exit
}

func (c *request) wantsLog(step Step) bool {
	return !c.Has("log") || slices.ContainsFunc(c.Values("log"), func(text string) bool { return strings.Contains(step.Name, text) })
}

// nextWaiting finds the oldest run that the command means, and its jobs that wait.
func (c *request) nextWaiting() (*run, []*job) {
	for _, r := range c.state.Runs {
		jobs := slices.DeleteFunc(slices.Clone(r.Jobs), func(j *job) bool {
			return j.Status != Waiting || c.Has("environment") && !strings.EqualFold(j.Environment, c.Value("environment"))
		})
		if len(jobs) > 0 && (c.operand() == "" || c.findRun(c.operand()) == r) {
			return r, jobs
		}
	}
	return nil, nil
}

func (c *request) review(approve bool) int {
	exit := 0
	for first := true; first || c.Has("all") && c.sim.Halted() == nil; first = false {
		if r, _ := c.nextWaiting(); r == nil {
			c.settle()
		}
		r, jobs := c.nextWaiting()
		if r == nil && c.Has("all") {
			break
		} else if r == nil {
			return c.p.Fail("no such job is waiting for approval")
		}
		seen := map[*job]bool{}
		for _, j := range r.Jobs {
			seen[j] = j.Status == Completed
		}
		if err := c.decide(r, jobs, approve); err != nil {
			return c.p.Fail("%v", err)
		}
		if failed := c.follow([]*run{r}, seen); approve {
			exit = max(exit, failed)
		}
	}
	return exit
}

func (c *request) decide(r *run, jobs []*job, approve bool) error {
	defer c.advance()
	for _, j := range jobs {
		reviewers := c.state.Environments[j.environmentKey()].Reviewers
		reviewer := cmp.Or(c.Value("as"), append(slices.Clone(reviewers), person)[0])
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

func (c *request) waitForRuns() int {
	if !c.wait() || len(c.state.Runs) > 0 && c.state.Runs[len(c.state.Runs)-1].Conclusion == Failure {
		return 1
	}
	return 0
}

func (c *request) lint() int {
	tree, err := c.checkout.Working()
	if err != nil {
		return c.p.Fail("%v", err)
	}
	exit := 0
	for _, name := range slices.DeleteFunc(tree.Names(), func(name string) bool { return !IsWorkflow(name) }) {
		for _, finding := range Lint(string(c.state.Repository.Blobs[tree[name].Blob])) {
			c.p.Printf("%s:%d:%d: %s: %s [%s]\n", name, finding.Line, finding.Column, finding.Severity, finding.Message, finding.Rule)
			exit = 1
		}
	}
	return exit
}

func (c *request) rename() int {
	if c.operand() == "" {
		c.p.Printf("%s\n", c.name())
		return 0
	}
	if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`).MatchString(c.operand()) {
		return c.misuse("give the name as OWNER/NAME")
	}
	c.state.Name = c.operand()
	return 0
}

func (c *request) protect() int {
	if len(c.Operands) != 1 {
		return c.misuse("name one environment")
	}
	if len(c.Values("reviewer")) > 6 {
		return c.p.Fail("an environment can have at most 6 required reviewers")
	}
	rules := protection{Reviewers: c.Values("reviewer"), Branches: c.Values("branch"), Tags: c.Values("tag")}
	c.state.Environments = merged(c.state.Environments, map[string]protection{strings.ToLower(c.operand()): rules})
	return 0
}

func (c *request) require() int {
	c.state.Required = merged(c.state.Required, map[string][]string{cmp.Or(c.Value("branch"), git.DefaultBranch): c.Operands})
	return 0
}

func (c *request) configureRunner() int {
	settings := runnerSettings{Offline: c.Has("no-registry"), Credentials: c.Has("credentials"), Env: c.Values("env"), Files: git.Tree{}}
	for _, dir := range c.Values("shared") {
		dir = path.Clean(dir)
		if !path.IsAbs(dir) || strings.HasPrefix(dir+"/", "/home/") || dir == "/" {
			return c.misuse("--shared takes an absolute path outside /home")
		}
		settings.Shared = append(settings.Shared, dir)
	}
	for _, pair := range c.Values("copy") {
		from, to, _ := strings.Cut(pair, ":")
		from = c.p.Abs(from)
		if !path.IsAbs(to) || !c.p.Files().Exists(from) {
			return c.misuse("--copy takes a path that exists here, a colon, and an absolute path on the runner")
		}
		for name, file := range c.collect(c.p.Files(), from) {
			settings.Files[path.Join(to, name[len(from):])] = file
		}
	}
	c.state.Runner = settings
	c.shared = nil
	return 0
}
