package command

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const applyOperation = "OperationTypeApply"

func (r *run) destroy(args []string) int { return r.apply(append([]string{"-destroy"}, args...)) }

func (r *run) apply(args []string) int {
	o := r.newOperation()
	approved := o.flags.Bool("auto-approve", false, "Apply without asking.")
	operands, ok := r.parse(o.flags, args, 0, 1)
	switch {
	case !ok:
		return r.usageExit()
	case !o.readOptions():
		return 1
	case len(operands) > 0 && r.record.Command == "destroy":
		return r.fail("Destroy can't be called with a plan file", "A plan made with -destroy is applied like any other:\n  terraform apply %q", operands[0])
	case len(operands) > 0:
		o.destroy = false
		return o.applyFile(operands[0])
	case o.asJSON && !*approved:
		return r.fail("Plan file or auto-approve required", "With -json, Terraform cannot ask for approval. Apply a saved plan, or give -auto-approve.")
	case !o.open():
		return 1
	}
	if exit, handled := o.offerRemotely(Operation{Apply: true, AutoApprove: *approved}); handled {
		return exit
	}
	return o.store.use(o.locking, applyOperation, func() int {
		plan, ok := o.makePlan(true)
		return exitFor(ok && (*approved || !plan.HasChanges() || o.confirm()) && o.carryOut(plan))
	})
}

// refresh is `apply -refresh-only -auto-approve` without the plan's text.
func (r *run) refresh(args []string) int {
	o := r.newOperation()
	if _, ok := r.parse(o.flags, append([]string{"-refresh-only"}, args...), 0, 0); !ok {
		return r.usageExit()
	}
	if !o.readOptions() || !o.open() {
		return 1
	}
	if exit, handled := o.offerRemotely(Operation{Apply: true, AutoApprove: true}); handled {
		return exit
	}
	return o.store.use(o.locking, "OperationTypeRefresh", func() int {
		plan, ok := o.makePlan(false)
		return exitFor(ok && o.carryOut(plan))
	})
}

func (o *operation) confirm() bool {
	where := ""
	if workspace := o.workspace(); workspace != defaultWorkspace {
		where = fmt.Sprintf(" in workspace %q", workspace)
	}
	question := "Do you want to perform these actions" + where + "?"
	cancelled := "Apply"
	description := "Terraform will perform the actions described above.\nOnly 'yes' will be accepted to approve."
	switch o.options.Mode {
	case engine.Destroy:
		question = "Do you really want to destroy all resources" + where + "?"
		cancelled = "Destroy"
		description = "Terraform will destroy all your managed infrastructure, as shown above.\nThere is no undo. Only 'yes' will be accepted to confirm."
	case engine.RefreshOnly:
		question = "Would you like to update the Terraform state" + where + " to reflect these detected changes?"
		description = "Only the state will change, and no real object.\nThere is no undo. Only 'yes' will be accepted to confirm."
	}
	o.printf("\n")
	answer, err := o.ask(question, description)
	switch {
	case errors.Is(err, ErrInterrupted):
		o.fail("error asking for approval: interrupted", "")
	case err != nil:
		o.printf("\n")
		o.fail("error asking for approval: EOF", "Nobody is there to answer. Apply a saved plan, or give -auto-approve.")
	case answer != "yes":
		o.printf("%s cancelled.\n", cancelled)
	}
	return answer == "yes"
}

// carryOut applies a plan and stores the state, even after an error or when the process is stopped.
func (o *operation) carryOut(plan *engine.Plan) bool {
	e := o.newEngine()
	var unsaved *state.State
	e.Progress = func(step engine.Progress) {
		o.view.Progress(step)
		if step.State != nil {
			unsaved = step.State
		}
	}
	defer func() {
		if unsaved != nil {
			o.store.save(unsaved.Clone())
		}
	}()
	o.record.Applied = true
	result, diags := e.Apply(plan)
	unsaved = nil
	o.record.Operations = result.Operations
	if len(plan.Targets) > 0 {
		o.warn("Applied changes may be incomplete", "The plan was made with -target. To see what is left to do, run:\n    terraform plan")
	}
	saved := o.store.save(result.State)
	if !o.report(diags) || !saved {
		return false
	}
	o.flush()
	if o.record.Command != "refresh" {
		o.view.Applied(plan, result, o.destroy)
	}
	o.view.Outputs(result.State.Outputs)
	return true
}

// applyFile applies a saved plan, with the configuration and the backend that it was made from.
func (o *operation) applyFile(name string) int {
	cannotLoad := fmt.Sprintf("Failed to load %q as a plan file", name)
	data, err := o.Files.ReadFile(o.abs(name))
	if err != nil {
		return o.fail(cannotLoad, "%s. The operand of apply is a file written by `terraform plan -out=FILE`.", vfs.Reason(err))
	}
	o.record.SavedPlan = o.abs(name)
	if !IsPlanFile(data) && o.initializedBackend().Type == cloudBackend {
		if !o.open() {
			return 1
		}
		if exit, handled := o.offerRemotely(Operation{Apply: true, PlanFile: data}); handled {
			return exit
		}
	}
	saved, ok := o.readPlan(data, cannotLoad)
	if !ok || !o.checkSaved(saved) {
		return 1
	}
	o.store = o.storeAt(saved.Backend, saved.Workspace)
	if o.store == nil {
		return 1
	}
	return o.store.use(o.locking, applyOperation, func() int {
		switch current := o.store.current; {
		case saved.Lineage != "" && saved.Lineage != current.Lineage:
			return o.fail("Saved plan does not match the given state", "The plan was made from another state: their lineages differ. Plan again here.")
		case saved.Serial != current.Serial:
			return o.fail("Saved plan is stale", "The state has changed since this plan was made, so the plan can no longer be applied. Plan again, and review the new plan.")
		}
		o.view.SavedPlan(saved.Plan)
		return exitFor(o.carryOut(saved.Plan))
	})
}

// checkSaved verifies that a saved plan can be applied in this folder, with the variables given now.
func (o *operation) checkSaved(saved *savedPlan) bool {
	o.cfg = o.record.Config
	if saved.Plan.Errored {
		o.fail("Cannot apply incomplete plan", "Planning failed when this file was written. Mend the error and plan again.")
		return false
	}
	lock, ok := o.installedLock()
	if !ok {
		return false
	}
	if jsonText(lock.Versions(), "") != jsonText(saved.Providers, "") {
		o.fail("Inconsistent dependency lock file", "The plan was made with other provider versions than this folder's lock file selects. "+
			"Apply it with the same lock file, after `terraform init`, or plan again.")
		return false
	}
	return o.report(o.savedVariables(saved.Plan))
}

// savedVariables gives a saved plan its ephemeral values again, and objects to a change in any other.
func (o *operation) savedVariables(plan *engine.Plan) hcl.Diagnostics {
	declared := o.cfg.Root.Variables
	inputs, diags := o.given.parse(declared)
	for _, name := range sortedKeys(declared) {
		input, given := inputs[name]
		switch variable, planned := declared[name], plan.Variables[name]; {
		case variable.Ephemeral && given:
			plan.Variables[name] = input.Value
		case variable.Ephemeral && variable.Required():
			diags = append(diags, config.Errorf(variable.Range, "No value for required variable",
				"The variable %q is ephemeral, so the plan does not hold its value. Give it again to apply.", name)...)
		case given && !o.given[name].automatic && !sameValue(input.Value, planned):
			diags = append(diags, config.Errorf(input.Range, "Can't change variable when applying a saved plan",
				"The plan holds the value that %s had when it was made, and this one differs. To change it, plan again.", name)...)
		}
	}
	return append(diags, o.given.undeclared(declared)...)
}

func sameValue(given, planned cty.Value) bool {
	planned, _ = planned.UnmarkDeep()
	converted, err := convert.Convert(given, planned.Type())
	return err == nil && converted.RawEquals(planned)
}
