package github

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// ghCommand is a subcommand of gh.
type ghCommand struct {
	options []shell.Option
	// needs is what GITHUB_TOKEN must be allowed.
	needs permission
	run   func(*cliCall) int
}

type permission struct{ scope, level string }

func reads(scope string) permission { return permission{scope, workflow.Read} }

func writes(scope string) permission { return permission{scope, workflow.Write} }

func ghCommands() map[string]ghCommand {
	body := shell.Valued("b", "body")
	bodyFile := shell.Valued("F", "body-file")
	environment := shell.Valued("e", "env")
	asJSON := shell.Valued("json")
	jq := shell.Valued("q", "jq")
	return map[string]ghCommand{
		"pr create": {
			options: []shell.Option{
				shell.Valued("t", "title"),
				body,
				bodyFile,
				shell.Valued("B", "base"),
				shell.Valued("H", "head"),
				shell.Flag("f", "fill"),
				shell.Flag("fork"),
			},
			needs: writes("pull-requests"),
			run:   (*cliCall).createPull,
		},
		"pr list": {
			options: []shell.Option{shell.Valued("s", "state"), asJSON, jq},
			needs:   reads("pull-requests"),
			run:     (*cliCall).listPulls,
		},
		"pr view": {
			options: []shell.Option{shell.Flag("c", "comments"), asJSON, jq},
			needs:   reads("pull-requests"),
			run:     withPull((*cliCall).viewPull),
		},
		"pr comment": {
			options: []shell.Option{body, bodyFile, shell.Flag("edit-last"), shell.Flag("create-if-none")},
			needs:   writes("pull-requests"),
			run:     withPull((*cliCall).comment),
		},
		"pr checks": {
			options: []shell.Option{shell.Flag("watch"), shell.Flag("required")},
			needs:   reads("checks"),
			run:     withPull((*cliCall).showChecks),
		},
		"pr merge": {
			options: []shell.Option{
				shell.Flag("m", "merge"),
				shell.Flag("s", "squash"),
				shell.Flag("d", "delete-branch"),
				shell.Flag("admin"),
			},
			needs: writes("contents"),
			run:   withPull((*cliCall).mergePull),
		},
		"pr close": {
			needs: writes("pull-requests"),
			run:   withPull((*cliCall).closePull),
		},
		"secret set": {
			options: []shell.Option{body, environment},
			needs:   writes("secrets"),
			run:     func(c *cliCall) int { return c.setValue(true) },
		},
		"secret list": {
			options: []shell.Option{environment},
			needs:   reads("secrets"),
			run:     func(c *cliCall) int { return c.listValues(true) },
		},
		"secret delete": {
			options: []shell.Option{environment},
			needs:   writes("secrets"),
			run:     (*cliCall).deleteSecret,
		},
		"variable set": {
			options: []shell.Option{body, environment},
			needs:   writes("variables"),
			run:     func(c *cliCall) int { return c.setValue(false) },
		},
		"variable list": {
			options: []shell.Option{environment},
			needs:   reads("variables"),
			run:     func(c *cliCall) int { return c.listValues(false) },
		},
		"workflow run": {
			options: []shell.Option{shell.Valued("r", "ref"), shell.Valued("f", "raw-field", "F", "field")},
			needs:   writes("actions"),
			run:     (*cliCall).dispatch,
		},
		"run list": {
			options: []shell.Option{shell.Valued("L", "limit"), asJSON, jq},
			needs:   reads("actions"),
			run:     (*cliCall).listRuns,
		},
		"run view": {
			options: []shell.Option{shell.Flag("log"), shell.Flag("log-failed"), shell.Flag("exit-status"), asJSON, jq},
			needs:   reads("actions"),
			run:     withRun((*cliCall).viewRun),
		},
		"run watch": {
			options: []shell.Option{shell.Flag("exit-status")},
			needs:   reads("actions"),
			run:     withRun((*cliCall).watchRun),
		},
		"run cancel": {
			needs: writes("actions"),
			run:   withRun((*cliCall).cancelRun),
		},
		"run rerun": {
			needs: writes("actions"),
			run:   withRun((*cliCall).rerun),
		},
		"run download": {
			options: []shell.Option{shell.Valued("n", "name"), shell.Valued("D", "dir")},
			needs:   reads("actions"),
			run:     withRun((*cliCall).downloadRun),
		},
	}
}

// gh is the GitHub CLI. job is nil on the workstation.
func (g *GitHub) gh(p *shell.Process, checkout *git.Checkout, job *execution) int {
	commands := ghCommands()
	if len(p.Args) < 3 || slices.Contains(p.Args[1:3], "--help") {
		p.Printf("Usage: gh <command> <subcommand> [flags]\n\nThe lab's gh has:\n  %s\n", strings.Join(sortedKeys(commands), "\n  "))
		return 0
	}
	name := p.Args[1] + " " + p.Args[2]
	sub, ok := commands[name]
	if !ok {
		return p.NotSimulated("gh %s", name)
	}
	sub.options = append(sub.options, shell.Valued("R", "repo"))
	c, ok := g.newCall(p, "gh "+name, p.Args[3:], sub.options)
	if !ok {
		return 2
	}
	c.checkout = checkout
	if job != nil {
		if exit := c.authorise(job, sub.needs); exit != 0 {
			return exit
		}
	}
	return sub.run(c)
}

// exitNeedsLogin is gh's exit status when it has no token.
const exitNeedsLogin = 4

// authorise applies to a job's gh the rules for its token. A token kept as a secret is a person's.
func (c *cliCall) authorise(job *execution, needs permission) int {
	token := cmp.Or(c.p.Env["GH_TOKEN"], c.p.Env["GITHUB_TOKEN"])
	switch {
	case token == "":
		c.p.Errorf("gh: To use GitHub CLI in a GitHub Actions workflow, set the GH_TOKEN environment variable. Example:\n" +
			"  env:\n    GH_TOKEN: ${{ github.token }}")
		return exitNeedsLogin
	case !c.knowsRepository():
		return c.p.Fail("failed to run git: fatal: not a git repository. Check the repository out, or name it with --repo.")
	case token != job.token && !slices.Contains(job.masks, token):
		return c.p.Fail("HTTP 401: Bad credentials")
	case token != job.token:
		return 0
	case !job.tokenHas(needs):
		return c.p.Fail("Resource not accessible by integration. The job's token lacks %s: %s.", needs.scope, needs.level)
	}
	c.actor = job
	return 0
}

func (c *cliCall) knowsRepository() bool {
	return c.checkout.Head() != "" || c.Has("R") || c.p.Env["GH_REPO"] != "" || strings.HasPrefix(c.operand(), "https://")
}

func (x *execution) tokenHas(needs permission) bool {
	if needs.scope == "secrets" || needs.scope == "variables" {
		return false // Not even write-all grants these.
	}
	level := x.permission(needs.scope)
	return level == needs.level || level == workflow.Write
}

// printJSON answers --json and --jq.
func (c *cliCall) printJSON(records []map[string]any, single bool) int {
	picked := make([]map[string]any, len(records))
	for i, record := range records {
		picked[i] = map[string]any{}
		for field := range strings.SplitSeq(c.Value("json"), ",") {
			picked[i][field] = record[field]
			if record[field] == nil {
				return c.p.NotSimulated("the field %q of %s --json", field, c.p.Args[0])
			}
		}
	}
	var answer any = picked
	if single {
		answer = picked[0]
	}
	text, err := json.Marshal(answer)
	if err != nil {
		return c.p.Fail("%v", err)
	}
	filter := c.p.Child()
	filter.Stdin = strings.NewReader(string(text))
	return filter.Run("jq", "-r", "-c", cmp.Or(c.Value("q"), "."))
}
