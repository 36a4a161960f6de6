package grade

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/outline"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// fields is a part of a view. A value that is a function is called only if a check refers to it.
// docs/authoring.md describes every field.
type fields = map[string]any

var worldViews = sync.OnceValue(lab.Views)

type commandView struct {
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	Output  string `json:"output"`
}

// view must be converted before the next step changes the world.
func (p *played) view() fields {
	result := p.result
	view := fields{
		"ok":           result.Exit == 0,
		"exit":         result.Exit,
		"start":        result.Start,
		"end":          result.End,
		"seconds":      result.End - result.Start,
		"commands":     p.commands,
		"stdout":       result.Stdout,
		"stderr":       result.Stderr,
		"output":       result.Output,
		"events":       result.Events,
		"changes":      func() any { return changesOf(result) },
		"provisioners": func() any { return provisionersOf(result.Events) },
		"terraform": func() any {
			runs := make([]fields, len(result.Terraform))
			for index, record := range result.Terraform {
				runs[index] = recordView(record)
			}
			return runs
		},
	}
	maps.Copy(view, terraformView(result.Terraform))
	maps.Copy(view, stateView(p.state))
	for _, name := range worldViews() {
		view[name] = func() any { return p.world.View(name) }
	}
	return view
}

// StepFields names what a condition can see of each step.
func StepFields() []string {
	empty := played{scenarioState: &scenarioState{}}
	return slices.Sorted(maps.Keys(empty.view()))
}

// terraformView is what one run of terraform, or several taken together, reported and did.
func terraformView(records []command.Record) fields {
	diagnostics := func() []verdict.Diagnostic { return diagnosticsOf(lab.Result{Terraform: records}) }
	headings := func(severity string) (found []string) {
		for _, diagnostic := range diagnostics() {
			if diagnostic.Severity == severity {
				found = append(found, diagnostic.Summary)
			}
		}
		return found
	}
	var last *engine.Plan
	var prompts []string
	var tests []command.TestResult
	for _, record := range records {
		last = cmp.Or(record.Plan, last)
		prompts = append(prompts, record.Prompts...)
		tests = append(tests, record.Tests...)
	}
	return fields{
		"diagnostics": diagnostics, "prompts": prompts, "tests": tests,
		"errors":   func() any { return headings("error") },
		"warnings": func() any { return headings("warning") },
		"plan":     func() any { return planView(last) },
		"action":   func() any { return actionsOf(records) },
		"applied":  func() any { return appliedBy(records) },
	}
}

func recordView(record command.Record) fields {
	view := terraformView([]command.Record{record})
	maps.Copy(view, fields{
		"command": record.Command, "args": record.Args, "exit": record.Exit, "backend": record.Backend,
		"dir":        cmp.Or(strings.TrimPrefix(strings.TrimPrefix(record.Dir, lab.Work), "/"), "."),
		"saved_plan": strings.TrimPrefix(record.SavedPlan, lab.Work+"/"),
		"installed":  record.Installed, "modules": modulesView(record.Modules), "unformatted": record.Unformatted,
	})
	return view
}

func modulesView(modules []install.Module) (views []fields) {
	for _, module := range modules {
		views = append(views, fields{"key": module.Key, "source": module.Source, "version": module.Version, "dir": module.Dir})
	}
	return views
}

func provisionersOf(events []sim.Event) (runs []fields) {
	for _, event := range events {
		if event.Kind != engine.EventProvision {
			continue
		}
		kind, destroy := strings.CutSuffix(event.Detail, " (destroy)")
		run := fields{
			"address": event.Address,
			"kind":    kind,
			"when":    "create",
			"failed":  event.Failed,
			"start":   event.Start,
			"end":     event.End,
		}
		if destroy {
			run["when"] = "destroy"
		}
		runs = append(runs, run)
	}
	return runs
}

func planView(plan *engine.Plan) any {
	if plan == nil {
		return nil
	}
	counts := plan.Counts()
	resources := fields{}
	drift := fields{}
	outputs := fields{}
	for _, change := range plan.Changes {
		if change.Deposed == "" {
			resources[change.Addr.String()] = func() any { return changeView(change) }
		}
	}
	for _, change := range plan.Drift {
		if change.Action != engine.NoOp {
			drift[change.Addr.String()] = string(change.Action)
		}
	}
	for _, output := range plan.Outputs {
		outputs[output.Name] = fields{"action": string(output.Action), "after": output.After, "sensitive": output.Sensitive}
	}
	return fields{
		"empty": !plan.HasChanges() && !plan.Errored, "errored": plan.Errored,
		"add": counts.Add, "change": counts.Change, "destroy": counts.Destroy, "import": counts.Import, "forget": counts.Forget,
		"resources": resources, "drift": drift, "outputs": outputs, "checks": plan.Checks,
	}
}

func changeView(change *engine.Change) fields {
	view := fields{
		"action": actionName(change.Action), "reason": string(change.Reason), "create_first": change.Action == engine.CreateThenDelete,
		"before": change.Before, "after": change.After, "moved_from": "", "import_id": change.ImportID,
		"changed": func() any { return changedAttributes(change.Before, change.After) },
		"forced_by": func() (names []string) {
			for _, path := range change.ReplacePaths {
				if first, named := path[0].(cty.GetAttrStep); named {
					names = append(names, first.Name)
				}
			}
			return names
		},
	}
	if change.Moved() {
		view["moved_from"] = change.Previous.String()
	}
	return view
}

// changedAttributes leaves out those that are known only after apply.
func changedAttributes(before, after cty.Value) (names []string) {
	before, _ = before.UnmarkDeep()
	after, _ = after.UnmarkDeep()
	if before.IsNull() || after.IsNull() {
		return nil
	}
	for name, value := range after.Elements() {
		if value.IsKnown() && !value.RawEquals(before.GetAttr(name.AsString())) {
			names = append(names, name.AsString())
		}
	}
	return names
}

func stateView(current *state.State) fields {
	if current == nil {
		current = state.New()
	}
	return fields{
		"state": func() any {
			objects := map[string]json.RawMessage{}
			for address, instance := range current.Instances {
				if instance.Current != nil {
					objects[address.String()] = instance.Current.Attributes
				}
			}
			return objects
		},
		"tainted": func() (addresses []string) {
			for _, address := range current.Addresses() {
				if object := current.Object(address, ""); object != nil && object.Tainted {
					addresses = append(addresses, address.String())
				}
			}
			return addresses
		},
		"outputs": func() any {
			values := fields{}
			for name, output := range current.Outputs {
				values[name] = output.Value
			}
			return values
		},
		"sensitive_outputs": func() any {
			names := slices.Sorted(maps.Keys(current.Outputs))
			return slices.DeleteFunc(names, func(name string) bool { return !current.Outputs[name].Sensitive })
		},
	}
}

func configView(answer course.Files, structure *outline.Outline) fields {
	return fields{
		"files": slices.Sorted(maps.Keys(answer)), "blocks": structure.Blocks, "block": structure.ByAddress(),
		"provisioners": structure.Provisioners,
		"yaml": func() any {
			documents := fields{}
			for _, document := range structure.YAML() {
				var decoded any
				if document.Root.Decode(&decoded) == nil {
					documents[document.File] = decoded
				}
			}
			return documents
		},
	}
}

func diagnosticsOf(result lab.Result) (all []verdict.Diagnostic) {
	for _, record := range result.Terraform {
		for _, source := range record.Diagnostics {
			diagnostic := verdict.Diagnostic{Severity: "warning", Summary: source.Summary, Detail: source.Detail}
			if source.Severity == hcl.DiagError {
				diagnostic.Severity = "error"
			}
			if source.Subject != nil && source.Subject.Filename != "" {
				diagnostic.File = inWork(record.Dir, source.Subject.Filename)
				diagnostic.Line = source.Subject.Start.Line
			}
			all = append(all, diagnostic)
		}
	}
	return all
}
