package grade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// scope is what expressions see for one variant.
type scope struct {
	*hcl.EvalContext
	// failures say why locals have no value.
	failures hcl.Diagnostics
}

// localKey is all that a local's value depends on, so that checks can share it.
type localKey struct {
	name, variantsOf string
	round            int
}

type localValue struct {
	value    cty.Value
	failures hcl.Diagnostics
}

// rounds is how often something must be evaluated to meet every variant that it refers to.
func (o *observed) rounds(used *uses) int {
	rounds := 1
	for _, scenario := range o.spec.Scenarios {
		if used.steps(scenario) != nil {
			rounds = max(rounds, len(o.playings[scenario]))
		}
	}
	return rounds
}

func (o *observed) scope(used *uses, round int) scope {
	values := map[string]cty.Value{"config": o.config, "local": cty.EmptyObjectVal}
	variant := map[string]cty.Value{}
	key := localKey{round: round}
	for _, scenario := range o.spec.Scenarios {
		index := round % len(o.playings[scenario])
		values[scenario.ID] = cty.ObjectVal(o.playings[scenario][index].views)
		own := scenario.Each()[index]
		if used.steps(scenario) != nil || len(o.spec.Scenarios) == 1 {
			maps.Copy(variant, own.AsValueMap())
			key.variantsOf += scenario.ID + " "
		}
	}
	values["variant"] = cty.ObjectVal(variant)
	found := scope{EvalContext: &hcl.EvalContext{Variables: values, Functions: functions}}
	locals := map[string]cty.Value{}
	for _, name := range used.locals {
		key.name = name
		local, known := o.locals[key]
		if !known {
			local.value, local.failures = o.spec.Locals[name].Value(found.EvalContext)
			o.locals[key] = local
		}
		found.failures = append(found.failures, local.failures...)
		if !local.failures.HasErrors() {
			locals[name] = local.value
			values["local"] = cty.ObjectVal(locals)
		}
	}
	return found
}

// value evaluates an expression, and says why if it has no value of that type.
func (s scope) value(expression hcl.Expression, want cty.Type) (cty.Value, *hcl.Diagnostic) {
	value, diagnostics := expression.Value(s.EvalContext)
	if diagnostics.HasErrors() {
		return value, slices.Concat(s.failures, diagnostics)[0]
	}
	value, err := ctyconvert.Convert(value, want)
	if err != nil || value.IsNull() || !value.IsWhollyKnown() {
		detail := "The result is not a " + want.FriendlyName() + "."
		return value, &hcl.Diagnostic{Summary: "Wrong type", Detail: detail, Subject: expression.Range().Ptr()}
	}
	value, _ = value.UnmarkDeep()
	return value, nil
}

// judgement is a check's result, with the first round of variants in which it failed.
type judgement struct {
	verdict.Check
	round int
}

func (o *observed) judge(index int) judgement {
	source := o.spec.Checks[index]
	check := judgement{Check: verdict.Check{ID: source.ID, Goal: source.Goal, Passed: true}}
	for round := range o.rounds(o.decides[index]) {
		within := o.scope(o.explains[index], round)
		met, unevaluated := within.value(source.Condition, cty.Bool)
		if unevaluated == nil && met.True() {
			continue
		}
		check.Passed = false
		check.round = round
		check.Step = o.lastStep(o.decides[index], round)
		check.File, check.Line = o.locate(within, source.At)
		message, unworded := within.value(source.Failure, cty.String)
		if unworded == nil {
			check.Message = strings.Join(strings.Fields(message.AsString()), " ")
		}
		if reason := cmp.Or(unevaluated, unworded); reason != nil {
			check.Fault = course.ProblemsOf(o.spec.File, hcl.Diagnostics{reason})[0].Error()
			if unworded != nil {
				check.Message = o.fallbackMessage(o.decides[index], round, reason)
			}
		}
		break
	}
	return check
}

func (o *observed) lastStep(used *uses, round int) (last *verdict.StepRef) {
	for _, scenario := range o.spec.Scenarios {
		if steps := used.steps(scenario); steps != nil {
			last = &verdict.StepRef{Scenario: scenario.ID, Variant: round % len(o.playings[scenario]), Step: steps[len(steps)-1]}
		}
	}
	return last
}

// Unchecked starts a message that is not the author's own.
const Unchecked = "This could not be checked: "

// fallbackMessage stands in for a failure message that cannot be evaluated, mostly because a step failed or
// something has been renamed.
func (o *observed) fallbackMessage(used *uses, round int, reason *hcl.Diagnostic) string {
	if last := o.lastStep(used, round); last != nil {
		scenario := o.spec.Scenario(last.Scenario)
		kept := o.playings[scenario][last.Variant]
		for _, step := range slices.Backward(kept.steps[:scenario.StepIndex(last.Step)+1]) {
			if errors := kept.errors[step.ID]; len(errors) > 0 && step.Exit != 0 {
				return fmt.Sprintf(Unchecked+"the step `%s` failed with `%s`.", step.ID, errors[0].Summary)
			}
		}
	}
	if reason.Subject != nil && (reason.Summary == "Invalid index" || reason.Summary == "Unsupported attribute") {
		step := string(reason.Subject.SliceBytes([]byte(o.files[course.SpecFile])))
		named := strings.HasPrefix(step, ".") || strings.HasPrefix(step, `["`)
		if named && !strings.Contains(step, "${") {
			missing := strings.TrimSuffix(strings.TrimLeft(step, `.["`), `"]`)
			return fmt.Sprintf(Unchecked+"it needs `%s`, and there is none. Keep the names that the task gives.",
				strings.ReplaceAll(missing, `\"`, `"`))
		}
	}
	return Unchecked + "something that it looks at was never made. See what each step did."
}

// locate takes the first of the places that exists, or else the nearest thing to one.
func (o *observed) locate(within scope, at hcl.Expression) (file string, line int) {
	places, notList := within.value(at, cty.List(cty.String))
	if notList != nil {
		places = cty.EmptyTupleVal
		if one, notString := within.value(at, cty.String); notString == nil {
			places = cty.TupleVal([]cty.Value{one})
		}
	}
	for _, place := range places.Elements() {
		if place.IsNull() {
			continue
		}
		name, number, exact := o.structure.Locate(place.AsString())
		if exact {
			return name, number
		}
		if file == "" {
			file = name
			line = number
		}
	}
	if file != "" {
		return file, line
	}
	names := append([]string{o.spec.Runbook}, course.Names(o.answer)...)
	for _, name := range names {
		if _, exists := o.answer[name]; exists && !o.spec.Locks(name) {
			return name, 1
		}
	}
	return "", 0
}
