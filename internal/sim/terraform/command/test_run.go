package command

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/testfile"
)

// fileRun is one test file in progress. Its states are in memory, apart from the real one.
type fileRun struct {
	*testSuite
	file *testfile.File
	// states are in the order of the last run that applied to each.
	states []testState
	// outputs has those of each run that has ended, by its name.
	outputs map[string]cty.Value
	// shown is what -verbose prints for the current run.
	shown string
}

// testState is what the runs with one state key have made, and how to destroy it.
type testState struct {
	key    string
	state  *state.State
	engine *engine.Engine
	inputs map[string]engine.Input
}

func (t *testSuite) runFile(file *testfile.File) string {
	f := &fileRun{testSuite: t, file: file, outputs: map[string]cty.Value{}}
	t.reportProgress(testProgress{file: file.Name, phase: testStarting})
	overall := testPass
	for _, block := range file.Runs {
		status := testSkip
		var diags hcl.Diagnostics
		f.shown = ""
		// A failed assertion lets the next run go ahead. Any other error leaves nothing to build on.
		if overall != testError && t.Sim.Halted() == nil {
			t.reportProgress(testProgress{file: file.Name, run: block.Name, phase: testStarting})
			status, diags = f.runBlock(block)
		}
		t.reportProgress(testProgress{file: file.Name, run: block.Name, phase: testComplete, status: status})
		t.view.Advice(f.shown)
		t.report(diags)
		t.flush()
		t.record.Tests = append(t.record.Tests, TestResult{File: file.Name, Run: block.Name, Status: status})
		overall = worse(overall, status)
	}
	t.reportProgress(testProgress{file: file.Name, phase: testTeardown})
	for _, made := range slices.Backward(f.states) {
		destroyed := f.destroy(made)
		if !destroyed {
			overall = testError
		}
	}
	t.reportProgress(testProgress{file: file.Name, phase: testComplete, status: overall})
	return overall
}

func (f *fileRun) destroy(made testState) bool {
	if len(made.state.Instances) == 0 || f.Sim.Halted() != nil {
		return true
	}
	plan, diags := made.engine.Plan(made.state, engine.PlanOptions{Mode: engine.Destroy, Variables: made.inputs})
	left := made.state
	if !diags.HasErrors() {
		var result *engine.Result
		result, diags = made.engine.Apply(plan)
		left = result.State
	}
	if !diags.HasErrors() {
		return true
	}
	f.report(diags)
	f.errorf("\nTerraform left the following resources in state after executing %s, "+
		"and they need to be cleaned up manually:\n", f.file.Name)
	for _, at := range left.Addresses() {
		f.errorf("  - %s\n", at)
	}
	return false
}

func (f *fileRun) runBlock(block *testfile.Run) (string, hcl.Diagnostics) {
	cfg, mocks, diags := f.file.Configure(f.modules[block.Module], block)
	if diags.HasErrors() {
		return testError, diags
	}
	e := f.engine(cfg)
	e.Mocks = mocks
	options := block.Options
	inputs, variables, diags := f.variables(block, cfg)
	diags = append(diags, e.Validate()...)
	if diags.HasErrors() {
		return testError, diags
	}
	options.Variables = inputs
	scope, more := f.execute(block, e, options)
	diags = append(diags, more...)
	if diags.HasErrors() {
		return testError, diags
	}
	if scope == nil {
		return testPass, diags
	}
	f.outputs[block.Name] = cty.ObjectVal(scope.Outputs())
	extra := map[string]cty.Value{
		"output": f.outputs[block.Name],
		"run":    cty.ObjectVal(f.outputs),
		"var":    cty.ObjectVal(variables),
	}
	status := testPass
	for _, condition := range block.Asserts {
		outcome, more := assert(scope, condition, extra)
		status = worse(status, outcome)
		diags = append(diags, more...)
	}
	return status, diags
}

// execute plans, and applies unless the run only plans. The failures that the run expects are taken out.
func (f *fileRun) execute(block *testfile.Run, e *engine.Engine, options engine.PlanOptions) (*engine.Scope, hcl.Diagnostics) {
	at := slices.IndexFunc(f.states, func(d testState) bool { return d.key == block.StateKey })
	var previous *state.State
	if at >= 0 {
		previous = f.states[at].state
	}
	plan, diags := e.Plan(previous, options)
	if block.PlanOnly {
		if f.verbose {
			f.shown = render.Plan(plan, f.Providers, f.human.Style) + "\n"
		}
		return plan.Scope, withoutExpected(block.Expected, diags)
	}
	if diags.HasErrors() {
		if len(block.Expected) > 0 && !withoutExpected(block.Expected, diags).HasErrors() {
			diags = append(diags, config.Warnf(hcl.Range{}, "Expected failure while planning",
				"The failure was expected, but it stopped the apply that this run asks for. Give the run `command = plan`.")...)
		}
		return nil, diags
	}
	result, diags := e.Apply(plan)
	if at >= 0 {
		f.states = slices.Delete(f.states, at, at+1)
	}
	f.states = append(f.states, testState{key: block.StateKey, state: result.State, engine: e, inputs: options.Variables})
	if f.verbose {
		text, _ := render.State(result.State, f.Providers)
		f.shown = "\n" + text + "\n"
	}
	return result.Scope, withoutExpected(block.Expected, diags)
}

// variables gives the inputs of a run's module, and every variable that its assertions can name.
// The run's own values win over the file's, and those over the command line's.
func (f *fileRun) variables(block *testfile.Run, cfg *config.Config) (map[string]engine.Input, map[string]cty.Value, hcl.Diagnostics) {
	declared := cfg.Root.Variables
	inputs, diags := f.given.parse(declared)
	values := f.given.constants()
	for name, input := range inputs {
		values[name] = input.Value
	}
	functions := lang.Context(lang.Host{Sim: f.Sim, Files: f.Files, Dir: f.Dir, Applying: true, PlanTime: f.Sim.Now()})
	evaluate := func(attribute *hcl.Attribute) (cty.Value, hcl.Diagnostics) {
		ctx := functions.NewChild()
		ctx.Variables = map[string]cty.Value{"var": cty.ObjectVal(values), "run": cty.ObjectVal(f.outputs)}
		return attribute.Expr.Value(ctx)
	}
	set := func(attribute *hcl.Attribute, value cty.Value, faults hcl.Diagnostics) {
		if declared[attribute.Name] != nil {
			inputs[attribute.Name] = engine.Input{Value: value, Range: attribute.Expr.Range()}
		}
		values[attribute.Name] = value
		diags = append(diags, lang.Reword(faults)...)
	}
	for _, attribute := range config.SortedAttributes(f.file.Variables) {
		value, faults := evaluate(attribute)
		if faults.HasErrors() && declared[attribute.Name] == nil {
			continue // it may refer to a later run, and this one has no need of it
		}
		set(attribute, value, faults)
	}
	for _, attribute := range config.SortedAttributes(block.Variables) {
		value, faults := evaluate(attribute)
		if name := attribute.Name; declared[name] == nil && !mentioned(name, block) {
			diags = append(diags, config.Warnf(attribute.NameRange, "Value for undeclared variable",
				"The module under test declares no variable %q.%s", name, lang.Suggest(name, maps.Keys(declared)))...)
		}
		set(attribute, value, faults)
	}
	return inputs, values, diags
}

// mentioned reports whether an assertion refers to a variable.
func mentioned(name string, block *testfile.Run) bool {
	for _, assertion := range block.Asserts {
		for _, use := range assertion.Condition.Variables() {
			if slices.Equal(objectOf(use), []string{"var", name}) {
				return true
			}
		}
	}
	return false
}
