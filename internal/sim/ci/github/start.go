package github

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
)

type parsedFile struct {
	workflow *workflow.Workflow
	findings []workflow.Finding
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

func (g *GitHub) workflowOf(r *RunState) *workflow.Workflow {
	return g.parse(r.Source, r.File).workflow
}

func (g *GitHub) specOf(r *RunState, j *JobState) *workflow.Job {
	return g.workflowOf(r).Jobs.Find(j.ID)
}

const maxRuns = 200

// fire starts the workflows that listen for an event, and says why the others did not start.
func (g *GitHub) fire(e event) (started []*RunState, notStarted []string) {
	g.state.EarlierRuns = len(g.state.Runs)
	for _, file := range workflowFiles(g.state.Repository.Tree(e.SHA).Names()) {
		parsed := g.parse(e.SHA, file).workflow
		if !e.isFor(file, parsed) {
			continue
		}
		cause, why := g.match(e, file, parsed)
		if why != "" {
			notStarted = append(notStarted, file+" did not start: "+why)
			continue
		}
		if r := g.start(cause, file); r != nil {
			started = append(started, r)
		}
	}
	return started, notStarted
}

// isFor reports whether the event is offered to a workflow. parsed is nil for an invalid file.
func (e event) isFor(file string, parsed *workflow.Workflow) bool {
	if e.only != "" {
		return e.only == file || e.only == path.Base(file) || parsed != nil && e.only == parsed.Name
	}
	// The pull_request event has already reported an invalid file.
	return parsed != nil || e.Name != "pull_request_target"
}

// match returns the trigger for a workflow's run, or says why there is none. An invalid file gets a run, which fails.
func (g *GitHub) match(e event, file string, parsed *workflow.Workflow) (cause Trigger, whyNot string) {
	cause = e.Trigger
	if parsed == nil {
		return cause, ""
	}
	if _, chained := parsed.On["workflow_run"]; chained {
		g.sim.Stop(sim.Halt{Kind: sim.Unsupported, What: "the workflow_run event", File: file, Line: 1})
	}
	whyNot = parsed.WhyNot(e.filter)
	if whyNot == "" && e.Name == "workflow_dispatch" {
		whyNot = cause.takeInputs(parsed.On[e.Name].Inputs, e.fields)
	}
	return cause, whyNot
}

// takeInputs checks a dispatch's fields, and says what is wrong with them.
func (t *Trigger) takeInputs(declared map[string]workflow.Input, fields map[string]string) string {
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

func (g *GitHub) start(cause Trigger, file string) *RunState {
	if len(g.state.Runs) >= maxRuns {
		g.sim.TooLarge("more than %d workflow runs in one lab", maxRuns)
		return nil
	}
	r := &RunState{Trigger: cause, Source: cause.SHA, Number: 1}
	r.Run = Run{
		ID:       len(g.state.Runs) + 1,
		Workflow: file,
		File:     file,
		Event:    cause.Name,
		Branch:   cause.refName(),
		SHA:      cause.SHA,
		Status:   Queued,
	}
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
		j := &JobState{Job: Job{ID: spec.ID, Name: spec.ID, Line: spec.Line, Status: Pending}}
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

func (g *GitHub) refuseFile(r *RunState, findings []workflow.Finding) {
	r.Status = Completed
	r.Conclusion = Failure
	r.Reason = "Invalid workflow file"
	for _, finding := range findings {
		switch {
		case finding.Rule == workflow.RuleAlias:
			g.sim.Stop(sim.Halt{Kind: sim.Unsupported, What: "a YAML alias in a workflow", File: r.File, Line: finding.Line})
		case finding.Rule == workflow.RuleSize:
			g.sim.Stop(sim.Halt{Kind: sim.OverLimit, What: finding.Message, File: r.File, Line: finding.Line})
		case finding.Severity == workflow.SeverityError:
			r.Reason += fmt.Sprintf("\n%s:%d:%d: %s", r.File, finding.Line, finding.Column, finding.Message)
		}
	}
}
