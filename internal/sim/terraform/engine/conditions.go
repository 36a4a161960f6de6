package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// rule says how a kind of condition is reported.
type rule struct {
	summary string
	warn    bool
	// blame is where a failure is shown, if not at the condition.
	blame hcl.Range
}

// conditions evaluates custom conditions, notes how they came out, and reports whether the walk may go on.
func (w *walker) conditions(at place, conditions []*config.Condition, object *checkedObject, rule rule) bool {
	return every(conditions, func(condition *config.Condition) bool {
		status, message, diags := w.condition(at, condition, rule)
		if status == state.Fail {
			object.Failures = append(object.Failures, message)
		}
		object.statuses = append(object.statuses, status)
		for _, diag := range diags {
			if diag.Summary == rule.summary {
				diag.Extra = Failure{Object: object.Address, Block: object.block}
			}
		}
		return w.report(diags)
	})
}

func (w *walker) condition(at place, condition *config.Condition, rule rule) (state.CheckStatus, string, hcl.Diagnostics) {
	ctx, diags := w.context(at, conditionReferences([]*config.Condition{condition}))
	if diags.HasErrors() {
		return state.Error, "", diags
	}
	result, diags := condition.Condition.Value(ctx)
	if lang.Reword(diags).HasErrors() {
		return state.Error, "", diags
	}
	result, _ = result.Unmark()
	result, err := convert.Convert(result, cty.Bool)
	if err != nil || result.IsNull() {
		summary := "Invalid condition result"
		if rule.blame.Filename != "" {
			summary = "Invalid variable validation result"
		}
		return state.Error, "", config.Errorf(condition.Condition.Range(), summary, "A condition must give true or false.")
	}
	message, diags := errorMessage(condition.ErrorMessage, ctx)
	switch {
	case diags.HasErrors():
		return state.Error, "", diags
	// Only a variable's validation can fail before there is a plan.
	case !result.IsKnown() || w.phase == validating && rule.blame.Filename == "":
		return state.Unknown, "", nil
	case result.True():
		return state.Pass, "", nil
	}
	failure := &hcl.Diagnostic{
		Severity: hcl.DiagError, Summary: rule.summary, Detail: message,
		Subject: condition.Condition.Range().Ptr(), Expression: condition.Condition, EvalContext: ctx,
	}
	if rule.warn {
		failure.Severity = hcl.DiagWarning
	}
	if rule.blame.Filename != "" {
		failure.Subject = &rule.blame
		failure.Detail += "\n\nThis was checked by the validation rule at " + condition.Range.String() + "."
	}
	return state.Fail, message, append(diags, failure)
}

func errorMessage(expr hcl.Expression, ctx *hcl.EvalContext) (string, hcl.Diagnostics) {
	const fallback = "The condition is false, and its error message cannot be shown."
	value, diags := expr.Value(ctx)
	if lang.Reword(diags).HasErrors() {
		return fallback, diags
	}
	value, err := convert.Convert(value, cty.String)
	switch {
	case err != nil || value.IsNull():
		return fallback, config.Errorf(expr.Range(), "Invalid error message", "error_message must be a string.")
	case value.IsMarked():
		return fallback, config.Warnf(expr.Range(), "Error message refers to sensitive values", "The message would give a secret away, so it is hidden. Take the sensitive value out of it.")
	case !value.IsKnown():
		return fallback, nil
	}
	return strings.TrimSpace(value.AsString()), nil
}

func (w *walker) checkBlock(n *node, in *module, block *config.Check) bool {
	object := w.checks.object(n, in.addr.Join(n.local))
	return every(block.Asserts, func(assert *config.Condition) bool {
		ok := w.conditions(place{module: in, check: block.Name}, []*config.Condition{assert}, object, rule{summary: "Check block assertion failed", warn: true})
		if w.phase == planning && object.statuses[len(object.statuses)-1] == state.Unknown {
			diags := config.Warnf(assert.Condition.Range(), "Check block assertion known after apply", "This condition needs a value that the plan does not have. It is checked at the end of the apply.")
			diags[0].Extra = Failure{Object: object.Address, Block: object.block}
			w.report(diags)
		}
		return ok
	})
}

// checkResults are by the node of each block that has conditions.
type checkResults map[*node]*checkedBlock

type checkedBlock struct {
	kind       string
	conditions int
	reached    bool
	objects    map[string]*checkedObject
}

type checkedObject struct {
	state.CheckObject
	block    string
	statuses []state.CheckStatus
}

func newCheckResults(g *graph) checkResults {
	results := checkResults{}
	for _, n := range g.order {
		var checked checkedBlock
		switch block := n.block.(type) {
		case *config.Variable:
			checked.kind = "var"
			checked.conditions = len(block.Validations)
		case *config.Output:
			checked.kind = "output"
			checked.conditions = len(block.Preconditions)
		case *config.Check:
			checked.kind = "check"
			checked.conditions = len(block.Asserts)
		case *config.Resource:
			checked.kind = "resource"
			checked.conditions = len(block.Preconditions) + len(block.Postconditions)
		}
		if checked.conditions > 0 {
			results[n] = &checkedBlock{kind: checked.kind, conditions: checked.conditions, objects: map[string]*checkedObject{}}
		}
	}
	return results
}

func (r checkResults) reached(n *node) {
	if block := r[n]; block != nil {
		block.reached = true
	}
}

// object is where one instance's results go. It is nil if the block has no conditions.
func (r checkResults) object(n *node, address string) *checkedObject {
	block := r[n]
	if block == nil {
		return nil
	}
	if block.objects[address] == nil {
		block.objects[address] = &checkedObject{CheckObject: state.CheckObject{Address: address}, block: n.module.Path.Join(n.local)}
	}
	return block.objects[address]
}

func (r checkResults) list() []state.Check {
	var checks []state.Check
	for n, block := range r {
		check := state.Check{Kind: block.kind, Address: n.module.Path.Join(n.local)}
		var statuses []state.CheckStatus
		for _, address := range slices.Sorted(maps.Keys(block.objects)) {
			object := block.objects[address]
			object.Status = worst(object.statuses, len(object.statuses) >= block.conditions)
			check.Objects = append(check.Objects, object.CheckObject)
			statuses = append(statuses, object.Status)
		}
		check.Status = worst(statuses, block.reached)
		checks = append(checks, check)
	}
	slices.SortFunc(checks, func(a, b state.Check) int { return strings.Compare(a.Address, b.Address) })
	return checks
}

func worst(statuses []state.CheckStatus, complete bool) state.CheckStatus {
	for _, status := range []state.CheckStatus{state.Error, state.Fail, state.Unknown} {
		if slices.Contains(statuses, status) {
			return status
		}
	}
	if !complete {
		return state.Unknown
	}
	return state.Pass
}
