package command

import (
	"flag"
	"fmt"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
)

// exitChanges is what -detailed-exitcode gives for a plan that would do something.
const exitChanges = 2

// operation is a plan, apply, destroy or refresh in progress.
type operation struct {
	*run
	flags                         *flag.FlagSet
	destroy, refreshOnly, refresh bool
	asJSON                        bool
	parallelism                   int
	targets, replace              *[]string
	variables                     *[]variableOption
	locking                       *locking

	options engine.PlanOptions
	given   assignments
	cfg     *config.Config
	store   *store
	lock    install.Lock
}

func (r *run) newOperation(unsimulated ...string) *operation {
	flags := r.flags(append(append(unsimulated, "invoke", "allow-deferral"), legacyState...)...)
	o := &operation{run: r, flags: flags, variables: variableFlags(flags), locking: lockFlags(flags)}
	flags.BoolVar(&o.destroy, "destroy", false, "Destroy everything in the state.")
	flags.BoolVar(&o.refreshOnly, "refresh-only", false, "Only record what changed outside Terraform.")
	flags.BoolVar(&o.refresh, "refresh", true, "Trust the state, and do not read the real objects.")
	flags.BoolVar(&o.asJSON, "json", false, "Write a line of JSON for each step.")
	flags.IntVar(&o.parallelism, "parallelism", 10, "Run at most `N` operations at once.")
	o.targets = repeated(flags, "target", "Consider only this `ADDRESS` and what it depends on.")
	o.replace = repeated(flags, "replace", "Replace the object at this `ADDRESS`.")
	r.inputFlag(flags)
	return o
}

// readOptions checks the planning options, and collects the variables.
func (o *operation) readOptions() bool {
	if o.asJSON {
		o.streamJSON()
	}
	o.options.SkipRefresh = !o.refresh
	switch {
	case o.destroy && o.refreshOnly:
		o.fail("Incompatible plan mode options", "Give -destroy or -refresh-only, not both.")
	case o.refreshOnly && !o.refresh:
		o.fail("Incompatible refresh options", "With -refresh=false, a refresh-only plan would have nothing to do.")
	case (o.destroy || o.refreshOnly) && len(*o.replace) > 0:
		o.fail("Unsupported plan mode", "-replace works only in a normal plan.")
	case o.parallelism < 0:
		o.fail("Invalid parallelism value", "-parallelism cannot be negative.")
	case o.destroy:
		o.options.Mode = engine.Destroy
	case o.refreshOnly:
		o.options.Mode = engine.RefreshOnly
	}
	for _, text := range *o.targets {
		target, err := addr.ParseTarget(text)
		o.options.Targets = append(o.options.Targets, target)
		if err != nil {
			o.fail(fmt.Sprintf("Invalid target %q", text), "%s", err)
		}
	}
	for _, text := range *o.replace {
		instance, err := addr.ParseInstance(text)
		o.options.Replace = append(o.options.Replace, instance)
		if err != nil {
			o.fail(fmt.Sprintf("Invalid force-replace address %q", text), "%s", err)
		} else if instance.Mode == addr.Data {
			o.fail(fmt.Sprintf("Invalid force-replace address %q", text), "A data source is only read, so it cannot be replaced.")
		}
	}
	if o.record.Diagnostics.HasErrors() {
		return false
	}
	// In Terraform 1.15.5, plan and refresh report a variables file that they cannot read, and go on without it.
	var ok bool
	o.given, ok = o.collectVariables(*o.variables, nil)
	return ok || o.Sim.Halted() == nil && (o.record.Command == "plan" || o.record.Command == "refresh")
}

// open loads the configuration and connects to its backend.
func (o *operation) open() bool {
	o.cfg = o.loadConfig(o.given)
	if o.cfg == nil {
		return false
	}
	if isEmpty(o.cfg) && !o.destroy {
		o.fail("No configuration files", "This folder has no .tf files. Write one, or change to the folder that has them. "+
			"To destroy everything in the state, run `terraform destroy`.")
		return false
	}
	o.store = o.openStore(o.cfg)
	return o.store != nil
}

// offerRemotely lets a backend that runs operations elsewhere take this one.
func (o *operation) offerRemotely(offer Operation) (exit int, handled bool) {
	remote, ok := o.store.backend.(Remote)
	if !ok {
		return 0, false
	}
	if _, diags := o.given.parse(o.cfg.Root.Variables); !o.report(diags) {
		return 1, true
	}
	offer.Destroy = o.destroy
	offer.Input = o.input
	offer.Ask = o.ask
	offer.PlanArgs = o.planArgs()
	exit, handled, diags := remote.Operate(offer)
	if !o.report(diags) {
		return 1, true
	}
	return exit, handled
}

func (o *operation) planArgs() []string {
	var args []string
	if o.options.Mode != engine.Normal {
		args = append(args, "-"+string(o.options.Mode))
	}
	if !o.refresh {
		args = append(args, "-refresh=false")
	}
	for _, target := range *o.targets {
		args = append(args, "-target="+target)
	}
	for _, instance := range *o.replace {
		args = append(args, "-replace="+instance)
	}
	for _, name := range sortedKeys(o.given) {
		one := o.given[name]
		variable := o.cfg.Root.Variables[name]
		switch {
		case variable == nil && one.origin != fromOption:
			continue
		case one.origin != fromFile:
		case one.Value.Type() == cty.String && !one.Value.IsNull():
			one.text = one.Value.AsString()
		default:
			one.text = string(hclwrite.TokensForValue(one.Value).Bytes())
		}
		args = append(args, "-var="+name+"="+one.text)
	}
	return args
}

func (o *operation) newEngine() *engine.Engine {
	e := o.engine(o.cfg)
	e.Parallelism = o.parallelism
	e.Progress = o.view.Progress
	return e
}

// makePlan validates, plans and shows the plan. It is nil if planning did not begin.
func (o *operation) makePlan(show bool) (plan *engine.Plan, ok bool) {
	o.lock, ok = o.checkProviders(o.cfg, o.store.current)
	if !ok {
		return nil, false
	}
	e := o.newEngine()
	o.options.Variables, ok = o.inputs(o.cfg, o.given)
	if !ok || !o.report(e.Validate()) {
		return nil, false
	}
	plan, diags := e.Plan(o.store.current, o.options)
	o.record.Plan = plan
	if show {
		o.view.Plan(plan, o.Providers)
	}
	if len(plan.Targets) > 0 {
		o.warn("Resource targeting is in effect", "With -target, this plan may leave out changes that the configuration calls for. "+
			"Keep the option for recovering from mistakes, and follow it with a full plan.")
	}
	ok = o.report(diags)
	o.flush()
	return plan, ok
}

func (r *run) plan(args []string) int {
	o := r.newOperation("generate-config-out")
	out := o.flags.String("out", "", "Save the plan in this `FILE`, to apply later.")
	detailed := o.flags.Bool("detailed-exitcode", false, "Exit 0 with no changes, 2 with changes, and 1 on an error.")
	if _, ok := r.parse(o.flags, args, 0, 0); !ok {
		return r.usageExit()
	}
	if !o.readOptions() || !o.open() {
		return 1
	}
	offer := Operation{DetailedExitCode: *detailed}
	if *out != "" {
		offer.Out = r.abs(*out)
	}
	if exit, handled := o.offerRemotely(offer); handled {
		return exit
	}
	return o.store.use(o.locking, "OperationTypePlan", func() int {
		plan, ok := o.makePlan(true)
		if plan != nil && *out != "" {
			ok = o.savePlan(plan, offer.Out) && ok
		}
		if !ok || !plan.HasChanges() {
			return exitFor(ok)
		}
		o.nextStep(*out)
		if *detailed {
			return exitChanges
		}
		return 0
	})
}

func (o *operation) nextStep(out string) {
	rule := o.human.Style.Rule()
	switch {
	case o.inAutomation():
	case out == "":
		o.view.Advice(rule + "\n" + render.Wrap(`Note: You didn't use the -out option to save this plan, so Terraform can't guarantee to take exactly these actions if you run "terraform apply" now.`) + "\n")
	default:
		o.view.Advice(rule + "\nSaved the plan to: " + out + "\n\nTo perform exactly these actions, run the following command to apply:\n    terraform apply " + strconv.Quote(out) + "\n")
	}
}
