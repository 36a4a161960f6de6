package github

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

func (c *cliCall) dispatch() int {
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
	started, notStarted := c.fire(e)
	if len(started) == 0 {
		return c.p.Fail("%s", cmp.Or(strings.Join(notStarted, "; "), "could not find any workflows named "+e.only))
	}
	c.p.Printf("%s/actions/runs/%d\n", c.url(), started[0].ID)
	return 0
}

// withRun finds the run that the operand names, or else the newest.
func withRun(act func(*cliCall, *RunState) int) func(*cliCall) int {
	return func(c *cliCall) int {
		r := c.findRun(cmp.Or(c.operand(), strconv.Itoa(len(c.state.Runs))))
		if r == nil {
			return c.p.Fail("found no such run; `gh run list` shows them")
		}
		return act(c, r)
	}
}

// record holds the fields that --json can name.
func (r *RunState) record() map[string]any {
	jobs := []map[string]any{}
	for _, j := range r.Jobs {
		jobs = append(jobs, map[string]any{"name": j.Name, "status": j.Status, "conclusion": j.Conclusion})
	}
	return map[string]any{
		"databaseId":   r.ID,
		"number":       r.Number,
		"name":         r.Workflow,
		"workflowName": r.Workflow,
		"event":        r.Event,
		"headBranch":   r.Branch,
		"headSha":      r.SHA,
		"status":       r.Status,
		"conclusion":   r.Conclusion,
		"jobs":         jobs,
	}
}

const defaultRunLimit = 20

func (c *cliCall) listRuns() int {
	limit, _ := strconv.Atoi(c.Value("L"))
	if limit <= 0 {
		limit = defaultRunLimit
	}
	first := max(len(c.state.Runs)-limit, 0)
	var records []map[string]any
	for _, r := range slices.Backward(c.state.Runs[first:]) {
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

func (c *cliCall) viewRun(r *RunState) int {
	if c.Has("json") {
		return c.printJSON([]map[string]any{r.record()}, true)
	}
	withLog := func(_ *JobState, step Step) bool {
		return c.Has("log") || c.Has("log-failed") && step.Outcome == Failure
	}
	report(c.p.Stdout, r, withLog, func(*JobState) bool { return false }) // The real gh shows no summaries.
	if c.Has("exit-status") && r.Conclusion == Failure {
		return 1
	}
	return 0
}

func (c *cliCall) watchRun(r *RunState) int {
	if !c.wait() {
		return 1
	}
	return c.viewRun(r)
}

func (c *cliCall) cancelRun(r *RunState) int {
	if r.Status == Completed {
		return c.p.Fail("Cannot cancel a workflow run that is completed")
	}
	c.cancel(member{run: r}, "The run was cancelled by "+learner+".")
	c.advance()
	return 0
}

func (c *cliCall) rerun(r *RunState) int {
	if r.Status != Completed {
		return c.p.Fail("run %d cannot be rerun; it has not completed", r.ID)
	}
	c.start(r.Trigger, r.File)
	return 0
}

func (c *cliCall) downloadRun(r *RunState) int {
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
