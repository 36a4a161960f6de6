package github

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// trigger is an event as a run remembers it.
type trigger struct {
	Name string `json:"name"`
	Ref  string `json:"ref"`
	// SHA is what the run checks out. For a pull request it is a trial merge.
	SHA     string          `json:"sha"`
	Pull    *PullRequest    `json:"pull,omitempty"`
	Inputs  workflow.Object `json:"inputs,omitempty"`
	Payload workflow.Object `json:"payload,omitempty"`
}

// untrusted says that the run is of a fork's code, and so gets no secrets and no right to write.
func (t trigger) untrusted() bool { return t.Name == "pull_request" && t.Pull.Fork }

func (t trigger) refName() string { return strings.SplitN(t.Ref, "/", 3)[2] }

// event is a trigger on its way to the workflows.
type event struct {
	trigger
	filter workflow.Event
	// only, if set, names the one workflow that is meant, and fields are its inputs as typed.
	only   string
	fields map[string]string
}

type parsedFile struct {
	workflow *workflow.Workflow
	findings []Finding
}

// parse reads a workflow file of a commit. The scheduler asks often, so each content is parsed once in a script.
func (g *GitHub) parse(sha, file string) parsedFile {
	blob := g.state.Repository.Tree(sha)[file].Blob
	parsed, known := g.parsed[blob]
	if !known {
		parsed.workflow, parsed.findings = workflow.Parse(string(g.state.Repository.Blobs[blob]))
		g.parsed[blob] = parsed
	}
	return parsed
}

func (g *GitHub) workflowOf(r *run) *workflow.Workflow { return g.parse(r.Source, r.File).workflow }

const maxRuns = 200

// fire starts the workflows that listen for an event, and says why the others did not start.
func (g *GitHub) fire(e event) (started []*run, passedOver []string) {
	g.state.EarlierRuns = len(g.state.Runs)
	for _, file := range slices.DeleteFunc(g.state.Repository.Tree(e.SHA).Names(), func(name string) bool { return !workflow.IsFile(name) }) {
		parsed := g.parse(e.SHA, file)
		if e.only != "" && e.only != file && e.only != path.Base(file) && (parsed.workflow == nil || e.only != parsed.workflow.Name) {
			continue
		}
		cause := e.trigger
		why := ""
		if parsed.workflow != nil {
			if _, chained := parsed.workflow.On["workflow_run"]; chained {
				g.sim.Stop(sim.Halt{Kind: sim.Unsupported, What: "the workflow_run event", File: file, Line: 1})
			}
			why = parsed.workflow.WhyNot(e.filter)
			if why == "" && e.Name == "workflow_dispatch" {
				why = cause.takeInputs(parsed.workflow.On[e.Name].Inputs, e.fields)
			}
		} else if e.Name == "pull_request_target" && e.only == "" {
			continue // The pull_request event has reported the invalid file.
		}
		if why != "" {
			passedOver = append(passedOver, file+" did not start: "+why)
		} else if r := g.start(cause, file); r != nil {
			started = append(started, r)
		}
	}
	return started, passedOver
}

// takeInputs checks a dispatch's fields, and says what is wrong with them.
func (t *trigger) takeInputs(declared map[string]workflow.Input, fields map[string]string) string {
	for _, name := range sortedKeys(fields) {
		if _, ok := declared[name]; !ok {
			return fmt.Sprintf("it has no input %q", name)
		}
	}
	asText := workflow.Object{}
	t.Inputs = workflow.Object{}
	t.Payload = merged(t.Payload, workflow.Object{"inputs": asText})
	for _, name := range sortedKeys(declared) {
		input := declared[name]
		text := cmp.Or(fields[name], input.Default)
		switch {
		case input.Type == "boolean":
			text = cmp.Or(text, "false")
		case text == "" && input.Required:
			return fmt.Sprintf("the required input %q was not given", name)
		case input.Type == "choice" && text != "" && !slices.Contains(input.Options, text):
			return fmt.Sprintf("the input %q must be one of %s", name, strings.Join(input.Options, ", "))
		}
		asText[name] = text
		t.Inputs[name] = text
		if input.Type == "boolean" {
			t.Inputs[name] = text == "true"
		}
	}
	return ""
}

func (g *GitHub) start(cause trigger, file string) *run {
	if len(g.state.Runs) >= maxRuns {
		g.sim.TooLarge("more than %d workflow runs in one lab", maxRuns)
		return nil
	}
	r := &run{Trigger: cause, Source: cause.SHA, Number: 1}
	r.Run = Run{ID: len(g.state.Runs) + 1, Workflow: file, File: file, Event: cause.Name, Branch: cause.refName(), SHA: cause.SHA, Status: Queued}
	if pull := cause.Pull; pull != nil {
		r.PullRequest = pull.Number
		r.Branch = pull.Head
		r.SHA = pull.SHA
	}
	for _, earlier := range g.state.Runs {
		if earlier.File == file {
			r.Number++
		}
	}
	g.state.Runs = append(g.state.Runs, r)
	parsed := g.parse(r.Source, file)
	if parsed.workflow == nil {
		g.refuseFile(r, parsed.findings)
		return r
	}
	r.Workflow = cmp.Or(parsed.workflow.Name, file)
	for _, spec := range parsed.workflow.Jobs {
		j := &job{Job: Job{ID: spec.ID, Name: spec.ID, Line: spec.Line, Status: Pending}}
		if !strings.Contains(spec.Name, "${{") {
			j.Name = cmp.Or(spec.Name, spec.ID)
		}
		for _, need := range spec.Needs {
			j.Needs = append(j.Needs, parsed.workflow.Jobs.Find(need).ID)
		}
		r.Jobs = append(r.Jobs, j)
	}
	g.join(member{run: r}, g.scope(r, nil), parsed.workflow.Concurrency)
	g.advance()
	return r
}

func (g *GitHub) refuseFile(r *run, findings []Finding) {
	r.Status = Completed
	r.Conclusion = Failure
	r.Reason = "Invalid workflow file"
	for _, finding := range findings {
		switch {
		case finding.Rule == workflow.RuleAlias:
			g.sim.Stop(sim.Halt{Kind: sim.Unsupported, What: "a YAML alias in a workflow", File: r.File, Line: finding.Line})
		case finding.Rule == workflow.RuleSize:
			g.sim.Stop(sim.Halt{Kind: sim.OverLimit, What: finding.Message, File: r.File, Line: finding.Line})
		case finding.Severity == "error":
			r.Reason += fmt.Sprintf("\n%s:%d:%d: %s", r.File, finding.Line, finding.Column, finding.Message)
		}
	}
}

// refEvent is an event on a branch or a tag.
func (g *GitHub) refEvent(name string, update git.Update) event {
	repository := &g.state.Repository
	e := event{trigger: trigger{Name: name, Ref: "refs/heads/" + update.Branch, SHA: update.After}}
	if update.Tag != "" {
		e.Ref = "refs/tags/" + update.Tag
	}
	before := update.Before
	if before == "" && update.Branch != git.DefaultBranch {
		before = repository.MergeBase(repository.Branches[git.DefaultBranch], update.After)
	}
	e.filter = workflow.Event{Name: name, Branch: update.Branch, Tag: update.Tag, Changed: git.Changed(repository.Tree(before), repository.Tree(update.After))}
	e.Payload = workflow.Object{"ref": e.Ref}
	if name == "push" {
		e.Payload["before"], e.Payload["after"] = cmp.Or(update.Before, strings.Repeat("0", 40)), update.After
		e.Payload["head_commit"] = workflow.Object{"id": update.After, "message": repository.Commits[update.After].Message}
	}
	return e
}

// pullEvent is an event on a pull request. It is not ok when a conflict keeps it from running.
func (g *GitHub) pullEvent(name, action string, pull PullRequest) (e event, ok bool) {
	repository := &g.state.Repository
	base := repository.Branches[pull.Base]
	pull.Comments = nil
	e.trigger = trigger{Name: name, Ref: "refs/heads/" + pull.Base, SHA: base, Pull: &pull}
	if name == "pull_request" && pull.State != "merged" {
		tree, conflicts := repository.MergeCommits(base, pull.SHA)
		if len(conflicts) > 0 {
			return e, false
		}
		e.Ref = fmt.Sprintf("refs/pull/%d/merge", pull.Number)
		e.SHA = repository.Commit(tree, "Merge "+pull.SHA+" into "+pull.Base, base, pull.SHA).SHA
	}
	e.filter = workflow.Event{Name: name, Action: action, Branch: pull.Base, Changed: pull.Files}
	from := g.name()
	if pull.Fork {
		from = "contributor/" + path.Base(from)
	}
	e.Payload = workflow.Object{"action": action, "number": float64(pull.Number), "pull_request": workflow.Object{
		"number": float64(pull.Number), "title": pull.Title, "body": pull.Body, "html_url": g.pullURL(pull.Number),
		"draft": false, "merged": pull.State == "merged", "labels": []any{}, "user": workflow.Object{"login": pull.author()},
		"head": workflow.Object{"ref": pull.Head, "sha": pull.SHA, "repo": workflow.Object{"full_name": from, "fork": pull.Fork}},
		"base": workflow.Object{"ref": pull.Base, "sha": base, "repo": workflow.Object{"full_name": g.name()}},
	}}
	return e, true
}

func (g *GitHub) pullURL(number int) string { return g.url() + "/pull/" + strconv.Itoa(number) }

// pushed follows an update to a ref. One made with GITHUB_TOKEN starts no workflows.
func (g *GitHub) pushed(update git.Update, startWorkflows bool) {
	e := g.refEvent("push", update)
	fromFork := false
	for i := range g.state.PullRequests {
		if pull := &g.state.PullRequests[i]; pull.State == "open" && pull.Head == update.Branch {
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
		if e, ok := g.pullEvent(name, action, pull); ok && startWorkflows {
			g.fire(e)
		}
	}
	if pull.State == "open" && !pull.Fork {
		g.notify(pull.SHA, hcp.Push{Branch: pull.Base, PullRequest: pull.Number, Changed: pull.Files})
	}
}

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
