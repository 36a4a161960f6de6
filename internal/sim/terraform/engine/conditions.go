package engine

import (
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
	// subject is where a failure is shown, if not at the condition.
	subject hcl.Range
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
	diags = lang.Reword(diags)
	if diags.HasErrors() {
		return state.Error, "", diags
	}
	result, _ = result.Unmark()
	result, err := convert.Convert(result, cty.Bool)
	if err != nil || result.IsNull() {
		summary := "Invalid condition result"
		if rule.subject.Filename != "" {
			summary = "Invalid variable validation result"
		}
		return state.Error, "", config.Errorf(condition.Condition.Range(), summary,
			"A condition must give true or false.")
	}
	message, diags := errorMessage(condition.ErrorMessage, ctx)
	switch {
	case diags.HasErrors():
		return state.Error, "", diags
	// Only a variable's validation can fail before there is a plan.
	case !result.IsKnown() || w.phase == validating && rule.subject.Filename == "":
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
	if rule.subject.Filename != "" {
		failure.Subject = &rule.subject
		failure.Detail += "\n\nThis was checked by the validation rule at " + condition.Range.String() + "."
	}
	return state.Fail, message, append(diags, failure)
}

func errorMessage(expr hcl.Expression, ctx *hcl.EvalContext) (string, hcl.Diagnostics) {
	const fallback = "The condition is false, and its error message cannot be shown."
	value, diags := expr.Value(ctx)
	diags = lang.Reword(diags)
	if diags.HasErrors() {
		return fallback, diags
	}
	value, err := convert.Convert(value, cty.String)
	switch {
	case err != nil || value.IsNull():
		return fallback, config.Errorf(expr.Range(), "Invalid error message", "error_message must be a string.")
	case value.IsMarked():
		return fallback, config.Warnf(expr.Range(), "Error message refers to sensitive values",
			"The message would give a secret away, so it is hidden. Take the sensitive value out of it.")
	case !value.IsKnown():
		return fallback, nil
	}
	return strings.TrimSpace(value.AsString()), nil
}

func (w *walker) checkBlock(n *node, in *module, block *config.Check) bool {
	object := w.checks.object(n, in.addr.Join(n.local))
	at := place{module: in, check: block.Name}
	assertion := rule{summary: "Check block assertion failed", warn: true}
	return every(block.Asserts, func(assert *config.Condition) bool {
		ok := w.conditions(at, []*config.Condition{assert}, object, assertion)
		if w.phase == planning && object.statuses[len(object.statuses)-1] == state.Unknown {
			diags := config.Warnf(assert.Condition.Range(), "Check block assertion known after apply",
				"This condition needs a value that the plan does not have. It is checked at the end of the apply.")
			diags[0].Extra = Failure{Object: object.Address, Block: object.block}
			w.report(diags)
		}
		return ok
	})
}

// Failure is the Extra of a diagnostic that reports a failed validation, precondition, postcondition or assertion.
type Failure struct {
	// Object is the instance whose condition failed, and Block its address without keys, as in a state.Check.
	Object, Block string
}

// Address is the instance whose condition failed.
func (f Failure) Address() string { return f.Object }
