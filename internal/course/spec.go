package course

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Spec is exercise.hcl: what is done with an answer, and what must then be true.
type Spec struct {
	Heading
	// File is its path from the course's folder.
	File      string
	Setup     Setup
	Scenarios []*Scenario
	Checks    []*Check
	// Locals are named expressions that checks share.
	Locals map[string]hcl.Expression
}

// Setup says how the world is made before the learner's files enter it.
type Setup struct {
	// Run is a script, run among the starter's files with those of before/ laid over them.
	Run string `hcl:"run,optional"`
	// Roots are the folders in which an answer is initialised and validated before any scenario.
	Roots []string `hcl:"roots,optional"`
	// Quiet names the advice rules that do not suit this exercise.
	Quiet []string  `hcl:"no_advice,optional"`
	Range hcl.Range `hcl:",def_range"`
}

// Scenario is a story that is played once for each variant, each time in a fresh world.
type Scenario struct {
	ID string `hcl:"id,label"`
	// Title says in a few words what the story tries.
	Title    string    `hcl:"title,optional"`
	Variants cty.Value `hcl:"variants,optional"`
	// Setup is a script that runs after the exercise's, still before the learner's files enter.
	Setup hcl.Expression `hcl:"setup,optional"`
	Steps []*Step        `hcl:"step,block"`
	Range hcl.Range      `hcl:",def_range"`
}

// Step changes files or values, and then runs a script.
type Step struct {
	ID    string         `hcl:"id,label"`
	Title string         `hcl:"title,optional"`
	Run   hcl.Expression `hcl:"run,optional"`
	// Runbook runs the learner's file of commands in place of Run.
	Runbook bool `hcl:"runbook,optional"`
	// Overlay names a folder under steps/ to lay over the learner's files.
	Overlay string `hcl:"overlay,optional"`
	// Files are laid over the learner's; a null one is deleted.
	Files hcl.Expression `hcl:"files,optional"`
	// Vars set input variables for this step and those after it.
	Vars hcl.Expression `hcl:"vars,optional"`
	// Set rewrites arguments in the learner's files, by address.
	Set hcl.Expression `hcl:"set,optional"`
	// Answers are typed at the script's prompts.
	Answers []string  `hcl:"answers,optional"`
	Range   hcl.Range `hcl:",def_range"`
}

// Check is one goal, and how to tell that it is met.
type Check struct {
	ID        string         `hcl:"id,label"`
	Goal      string         `hcl:"goal"`
	Condition hcl.Expression `hcl:"condition"`
	// At is the address or file that a failure points to, or a list of them to try in turn.
	At      hcl.Expression `hcl:"at,optional"`
	Failure hcl.Expression `hcl:"failure"`
	Hints   []string       `hcl:"hints,optional"`
	Range   hcl.Range      `hcl:",def_range"`
}

// Reserved are the names that a condition can use beside those of scenarios.
var Reserved = []string{"variant", "config", "local"}

// ParseSpec reads a bundle's exercise.hcl. The Spec is never nil.
func ParseSpec(bundle Bundle) (*Spec, []Problem) {
	spec := &Spec{File: path.Join("exercises", bundle.ID, SpecFile), Locals: map[string]hcl.Expression{}}
	var problems []Problem
	spec.Heading, problems = readHeading(spec.File, bundle.Files[SpecFile])
	if problems != nil {
		return spec, problems
	}
	var blocks struct {
		Setup     *Setup      `hcl:"setup,block"`
		Scenarios []*Scenario `hcl:"scenario,block"`
		Checks    []*Check    `hcl:"check,block"`
		Locals    []struct {
			Named map[string]hcl.Expression `hcl:",remain"`
		} `hcl:"locals,block"`
	}
	_, rest := splitSpec(bundle.Files[SpecFile])
	problems = decode(spec.File, rest, &blocks)
	if problems != nil {
		return spec, problems
	}
	spec.Scenarios = blocks.Scenarios
	spec.Checks = blocks.Checks
	for _, locals := range blocks.Locals {
		for name, expression := range locals.Named {
			spec.Locals[name] = expression
		}
	}
	if blocks.Setup != nil {
		spec.Setup = *blocks.Setup
	}
	if spec.Setup.Roots == nil {
		spec.Setup.Roots = []string{"."}
	}
	if spec.Setup.Run == "" && len(Below(bundle.Files, "before")) > 0 {
		spec.Setup.Run = "terraform init && terraform apply -auto-approve"
	}
	return spec, spec.problems(bundle.Files)
}

// Given reports whether the author wrote an optional argument.
func Given(argument hcl.Expression) bool {
	_, written := argument.(hclsyntax.Expression)
	return written
}

// Scenario returns nil for an unknown id.
func (s *Spec) Scenario(id string) *Scenario {
	return find(s.Scenarios, func(scenario *Scenario) bool { return scenario.ID == id })
}

// StepIndex returns -1 for an unknown id.
func (s *Scenario) StepIndex(id string) int {
	return slices.IndexFunc(s.Steps, func(step *Step) bool { return step.ID == id })
}

// Each lists the value of `variant` for each playing of the scenario. There is at least one.
func (s *Scenario) Each() []cty.Value {
	if s.Variants.IsNull() {
		return []cty.Value{cty.EmptyObjectVal}
	}
	return s.Variants.AsValueSlice()
}

// specValidator gathers the faults of a Spec that HCL's own decoding lets through.
type specValidator struct {
	spec     *Spec
	files    Files
	taken    map[blockName]bool
	problems []Problem
}

// blockName must be unique in a Spec. Only a step has a scenario.
type blockName struct{ kind, scenario, id string }

func (s *Spec) problems(files Files) []Problem {
	v := &specValidator{spec: s, files: files, taken: map[blockName]bool{}}
	for _, scenario := range s.Scenarios {
		v.claimName(blockName{kind: "scenario", id: scenario.ID}, scenario.Range)
		v.validateScenario(scenario)
	}
	for _, check := range s.Checks {
		v.claimName(blockName{kind: "check", id: check.ID}, check.Range)
		if !Given(check.Condition) || !Given(check.Failure) {
			v.report(check.Range, "a check needs a condition and a failure message")
		}
	}
	if len(s.Checks) == 0 {
		v.report(hcl.Range{}, "an exercise needs at least one check")
	}
	return v.problems
}

func (v *specValidator) report(at hcl.Range, format string, args ...any) {
	v.problems = append(v.problems, problemf(v.spec.File, at.Start.Line, format, args...))
}

func (v *specValidator) claimName(name blockName, at hcl.Range) {
	if v.taken[name] || !hclsyntax.ValidIdentifier(name.id) {
		v.report(at, "%q needs to be a name that no other %s has, of letters, digits, - and _", name.id, name.kind)
	}
	v.taken[name] = true
}

func (v *specValidator) validateScenario(scenario *Scenario) {
	if slices.Contains(Reserved, scenario.ID) {
		v.report(scenario.Range, "a scenario cannot be named %s", strings.Join(Reserved, ", "))
	}
	if !scenario.Variants.IsNull() && !isObjects(scenario.Variants) {
		v.report(scenario.Range, `variants is a list of objects, such as [{ name = "a" }, { name = "b" }]`)
	}
	for _, step := range scenario.Steps {
		v.claimName(blockName{kind: "step", scenario: scenario.ID, id: step.ID}, step.Range)
		switch {
		case step.Runbook == Given(step.Run):
			v.report(step.Range, "a step has either run or runbook = true")
		case step.Runbook && v.spec.Runbook == "":
			v.report(step.Range, `name the learner's file at the top: runbook = "runbook.sh"`)
		case step.Overlay != "" && len(Below(v.files, "steps/"+step.Overlay)) == 0:
			v.report(step.Range, "there are no files in steps/%s", step.Overlay)
		}
	}
}

func isObjects(list cty.Value) bool {
	if !list.Type().IsTupleType() || list.LengthInt() == 0 {
		return false
	}
	notObject := func(item cty.Value) bool { return item.IsNull() || !item.Type().IsObjectType() }
	return !slices.ContainsFunc(list.AsValueSlice(), notObject)
}
