package github

import (
	"slices"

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

// ciCommand is a subcommand of ci.
type ciCommand struct {
	options []shell.Option
	run     func(*cliCall) int
}

func ciCommands() map[string]ciCommand {
	reviewOptions := []shell.Option{
		shell.Valued("environment"),
		shell.Valued("as"),
		shell.Flag("all"),
		shell.Valued("log"),
		shell.Flag("no-wait"),
	}
	return map[string]ciCommand{
		"run": {
			options: []shell.Option{
				shell.Valued("branch"),
				shell.Valued("tag"),
				shell.Valued("changed"),
				shell.Valued("message", "title"),
				shell.Valued("base"),
				shell.Flag("fork"),
				shell.Valued("f", "input"),
				shell.Valued("workflow"),
				shell.Valued("log"),
				shell.Flag("no-wait"),
			},
			run: (*cliCall).runEvent,
		},
		"approve": {
			options: reviewOptions,
			run:     func(c *cliCall) int { return c.review(true) },
		},
		"reject": {
			options: reviewOptions,
			run:     func(c *cliCall) int { return c.review(false) },
		},
		"wait":       {run: (*cliCall).waitForRuns},
		"lint":       {run: (*cliCall).lint},
		"repository": {run: (*cliCall).rename},
		"environment": {
			options: []shell.Option{shell.Valued("reviewer"), shell.Valued("branch"), shell.Valued("tag")},
			run:     (*cliCall).protect,
		},
		"require": {
			options: []shell.Option{shell.Valued("branch")},
			run:     (*cliCall).require,
		},
		"runner": {
			options: []shell.Option{
				shell.Flag("no-registry"),
				shell.Flag("credentials"),
				shell.Valued("shared"),
				shell.Valued("copy"),
				shell.Valued("env"),
			},
			run: (*cliCall).configureRunner,
		},
	}
}

func (g *GitHub) ci(p *shell.Process) int {
	if len(p.Args) < 2 || p.Args[1] == "help" || slices.Contains(p.Args, "--help") {
		p.Printf("%s", ciUsage)
		return 0
	}
	sub, ok := ciCommands()[p.Args[1]]
	if !ok {
		p.Fail("there is no command %q; see `ci --help`", p.Args[1])
		return 2
	}
	c, ok := g.newCall(p, "ci "+p.Args[1], p.Args[2:], sub.options)
	if !ok {
		return 2
	}
	c.checkout = g.workstation(p)
	return sub.run(c)
}

func (c *cliCall) misuse(message string) int {
	c.p.Fail("%s; see `ci --help`", message)
	return 2
}

func (c *cliCall) lint() int {
	tree, err := c.checkout.Working()
	if err != nil {
		return c.p.Fail("%v", err)
	}
	exit := 0
	for _, name := range workflowFiles(tree.Names()) {
		source := c.state.Repository.Blobs[tree[name].Blob]
		for _, finding := range Lint(string(source)) {
			c.p.Printf("%s:%d:%d: %s: %s [%s]\n", name, finding.Line, finding.Column, finding.Severity, finding.Message, finding.Rule)
			exit = 1
		}
	}
	return exit
}
