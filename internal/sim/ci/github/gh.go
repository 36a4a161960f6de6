package github

import (
	"cmp"
	"encoding/json"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// request is one run of gh or ci.
type request struct {
	*GitHub
	shell.Options
	p        *shell.Process
	checkout *git.Checkout
	// actor is the job whose GITHUB_TOKEN is in use, or nil for a person.
	actor *execution
}

type subcommand struct {
	options string
	// needs is the permission that GITHUB_TOKEN must have, as "scope: level".
	needs string
	run   func(*request) int
}

func ghCommands() map[string]subcommand {
	const shaped = " json= q|jq="
	set := func(secret bool) func(*request) int { return func(c *request) int { return c.setValue(secret) } }
	show := func(secret bool) func(*request) int { return func(c *request) int { return c.listValues(secret) } }
	return map[string]subcommand{
		"pr create":     {"t|title= b|body= F|body-file= B|base= H|head= f|fill fork", "pull-requests: write", (*request).createPull},
		"pr list":       {"s|state=" + shaped, "pull-requests: read", (*request).listPulls},
		"pr view":       {"c|comments" + shaped, "pull-requests: read", withPull((*request).viewPull)},
		"pr comment":    {"b|body= F|body-file= edit-last create-if-none", "pull-requests: write", withPull((*request).comment)},
		"pr checks":     {"watch required", "checks: read", withPull((*request).showChecks)},
		"pr merge":      {"m|merge s|squash d|delete-branch admin", "contents: write", withPull((*request).mergePull)},
		"pr close":      {"", "pull-requests: write", withPull((*request).closePull)},
		"secret set":    {"b|body= e|env=", "secrets: write", set(true)},
		"secret list":   {"e|env=", "secrets: read", show(true)},
		"secret delete": {"e|env=", "secrets: write", (*request).deleteSecret},
		"variable set":  {"b|body= e|env=", "variables: write", set(false)},
		"variable list": {"e|env=", "variables: read", show(false)},
		"workflow run":  {"r|ref= f|raw-field|F|field=", "actions: write", (*request).dispatch},
		"run list":      {"L|limit=" + shaped, "actions: read", (*request).listRuns},
		"run view":      {"log log-failed exit-status" + shaped, "actions: read", withRun((*request).viewRun)},
		"run watch":     {"exit-status", "actions: read", withRun((*request).watchRun)},
		"run cancel":    {"", "actions: write", withRun((*request).cancelRun)},
		"run rerun":     {"", "actions: write", withRun((*request).rerun)},
		"run download":  {"n|name= D|dir=", "actions: read", withRun((*request).downloadRun)},
	}
}

// gh is the GitHub CLI. job is nil on the workstation.
func (g *GitHub) gh(p *shell.Process, checkout *git.Checkout, job *execution) int {
	if len(p.Args) < 3 || slices.Contains(p.Args[1:3], "--help") {
		p.Printf("Usage: gh <command> <subcommand> [flags]\n\nThe lab's gh has:\n  %s\n", strings.Join(sortedKeys(ghCommands()), "\n  "))
		return 0
	}
	name := p.Args[1] + " " + p.Args[2]
	sub, ok := ghCommands()[name]
	if !ok {
		return p.NotSimulated("gh %s", name)
	}
	c := &request{GitHub: g, p: p.Child(), checkout: checkout}
	c.p.Args = append([]string{"gh " + name}, p.Args[3:]...)
	c.Options, ok = c.p.Options(sub.options + " R|repo=")
	if !ok {
		return 2
	}
	if job != nil {
		if exit := c.authorise(job, sub.needs); exit != 0 {
			return exit
		}
	}
	return sub.run(c)
}

// authorise applies to a job's gh the rules for its token. A token kept as a secret is a person's.
func (c *request) authorise(job *execution, needs string) int {
	token := cmp.Or(c.p.Env["GH_TOKEN"], c.p.Env["GITHUB_TOKEN"])
	scope, level, _ := strings.Cut(needs, ": ")
	switch has := job.permission(scope); {
	case token == "":
		c.p.Errorf("gh: To use GitHub CLI in a GitHub Actions workflow, set the GH_TOKEN environment variable. Example:\n  env:\n    GH_TOKEN: ${{ github.token }}")
		return 4
	case c.checkout.Head() == "" && !c.Has("R") && c.p.Env["GH_REPO"] == "" && !strings.HasPrefix(c.operand(), "https://"):
		return c.p.Fail("failed to run git: fatal: not a git repository. Check the repository out, or name it with --repo.")
	case token != job.token && !slices.Contains(job.masks, token):
		return c.p.Fail("HTTP 401: Bad credentials")
	case token != job.token:
		return 0
	case has != level && has != "write" || scope == "secrets" || scope == "variables":
		return c.p.Fail("Resource not accessible by integration. The job's token lacks %s.", needs)
	}
	c.actor = job
	return 0
}

func (c *request) operand() string { return append(slices.Clone(c.Operands), "")[0] }

// printJSON answers --json and --jq.
func (c *request) printJSON(records []map[string]any, single bool) int {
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

func (c *request) setValue(secret bool) int {
	entry := value{Secret: secret, Environment: strings.ToLower(c.Value("e")), Name: strings.ToUpper(c.operand()), Value: c.Value("b")}
	if !regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`).MatchString(entry.Name) || strings.HasPrefix(entry.Name, "GITHUB_") {
		return c.p.Fail("give a name of letters, digits and underscores that starts with neither a digit nor GITHUB_")
	}
	if !c.Has("b") {
		piped, err := io.ReadAll(c.p.Stdin)
		if err != nil {
			return c.p.Fail("%v", err)
		}
		entry.Value = strings.TrimRight(string(piped), "\r\n")
	}
	c.state.Values = append(c.valuesWithout(entry), entry)
	return 0
}

func (c *request) valuesWithout(entry value) []value {
	return slices.DeleteFunc(slices.Clone(c.state.Values), func(old value) bool {
		old.Value = entry.Value
		return old == entry
	})
}

func (c *request) deleteSecret() int {
	left := c.valuesWithout(value{Secret: true, Environment: strings.ToLower(c.Value("e")), Name: strings.ToUpper(c.operand())})
	if len(left) == len(c.state.Values) {
		return c.p.Fail("HTTP 404: there is no secret %q", c.operand())
	}
	c.state.Values = left
	return 0
}

func (c *request) listValues(secret bool) int {
	for _, entry := range c.state.Values {
		switch {
		case entry.Secret != secret || entry.Environment != strings.ToLower(c.Value("e")):
		case secret:
			c.p.Printf("%s\n", entry.Name)
		default:
			c.p.Printf("%s\t%s\n", entry.Name, entry.Value)
		}
	}
	return 0
}

func (c *request) fields() map[string]string {
	fields := map[string]string{}
	for _, field := range c.Values("f") {
		name, text, _ := strings.Cut(field, "=")
		fields[name] = text
	}
	return fields
}

func (c *request) dispatch() int {
	ref := cmp.Or(c.Value("r"), git.DefaultBranch)
	update := git.Update{Branch: ref, After: c.state.Repository.Branches[ref]}
	if update.After == "" {
		update = git.Update{Tag: ref, After: c.state.Repository.Tags[ref]}
	}
	if update.After == "" || c.operand() == "" {
		return c.p.Fail("name a workflow, on a branch or tag that has been pushed (this is %s)", ref)
	}
	e := c.refEvent("workflow_dispatch", update)
	e.only = c.operand()
	e.fields = c.fields()
	started, passedOver := c.fire(e)
	if len(started) == 0 {
		return c.p.Fail("%s", cmp.Or(strings.Join(passedOver, "; "), "could not find any workflows named "+e.only))
	}
	c.p.Printf("%s/actions/runs/%d\n", c.url(), started[0].ID)
	return 0
}

func (g *GitHub) findRun(id string) *run {
	if number, _ := strconv.Atoi(path.Base(id)); number >= 1 && number <= len(g.state.Runs) {
		return g.state.Runs[number-1]
	}
	return nil
}

// withRun finds the run that the operand names, or else the newest.
func withRun(act func(*request, *run) int) func(*request) int {
	return func(c *request) int {
		r := c.findRun(cmp.Or(c.operand(), strconv.Itoa(len(c.state.Runs))))
		if r == nil {
			return c.p.Fail("found no such run; `gh run list` shows them")
		}
		return act(c, r)
	}
}

func (r *run) record() map[string]any {
	jobs := []map[string]any{}
	for _, j := range r.Jobs {
		jobs = append(jobs, map[string]any{"name": j.Name, "status": j.Status, "conclusion": j.Conclusion})
	}
	return map[string]any{
		"databaseId": r.ID, "number": r.Number, "name": r.Workflow, "workflowName": r.Workflow, "event": r.Event,
		"headBranch": r.Branch, "headSha": r.SHA, "status": r.Status, "conclusion": r.Conclusion, "jobs": jobs,
	}
}

func (c *request) listRuns() int {
	limit, _ := strconv.Atoi(c.Value("L"))
	var records []map[string]any
	for _, r := range slices.Backward(c.state.Runs[max(len(c.state.Runs)-cmp.Or(max(limit, 0), 20), 0):]) {
		records = append(records, r.record())
		if !c.Has("json") {
			c.p.Printf("%s\t%s\t%s\t%s\t%s\t%d\n", r.Status, r.Conclusion, r.Workflow, r.Branch, r.Event, r.ID)
		}
	}
	if c.Has("json") {
		return c.printJSON(records, false)
	}
	return 0
}

func (c *request) viewRun(r *run) int {
	if c.Has("json") {
		return c.printJSON([]map[string]any{r.record()}, true)
	}
	withLog := func(_ *job, step Step) bool { return c.Has("log") || c.Has("log-failed") && step.Outcome == Failure }
	report(c.p.Stdout, r, withLog, func(*job) bool { return false }) // The real gh shows no summaries.
	if c.Has("exit-status") && r.Conclusion == Failure {
		return 1
	}
	return 0
}

// wait lets the runs go as far as they can. A job cannot wait for itself.
func (c *request) wait() bool {
	if c.p.Env["GITHUB_ACTIONS"] != "" {
		c.p.NotSimulated("waiting for runs from inside a job")
		return false
	}
	c.settle()
	c.HCP.Settle()
	return true
}

func (c *request) watchRun(r *run) int {
	if !c.wait() {
		return 1
	}
	return c.viewRun(r)
}

func (c *request) cancelRun(r *run) int {
	if r.Status == Completed {
		return c.p.Fail("Cannot cancel a workflow run that is completed")
	}
	c.cancel(member{run: r}, "The run was cancelled by "+person+".")
	c.advance()
	return 0
}

func (c *request) rerun(r *run) int {
	if r.Status != Completed {
		return c.p.Fail("run %d cannot be rerun; it has not completed", r.ID)
	}
	c.start(r.Trigger, r.File)
	return 0
}

func (c *request) downloadRun(r *run) int {
	found := false
	for _, name := range sortedKeys(r.Uploads) {
		dir := path.Join(c.p.Abs(c.Value("D")), name)
		if len(c.Values("n")) == 1 {
			dir = path.Dir(dir)
		}
		if c.Has("n") && !slices.Contains(c.Values("n"), name) {
			continue
		}
		for _, file := range r.Uploads[name].Names() {
			if c.p.Files().Exists(path.Join(dir, file)) {
				return c.p.Fail("error extracting %q: file exists; choose another folder with --dir", file)
			}
		}
		if err := c.state.Repository.Write(c.p.Files(), dir, r.Uploads[name]); err != nil {
			return c.p.Fail("%v", err)
		}
		found = true
	}
	if !found {
		return c.p.Fail("no valid artifacts found to download")
	}
	return 0
}
