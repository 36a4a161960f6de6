// Package engine validates a configuration, plans it against a state, and applies the plan.
//
// Validating and planning are one walk over the configuration's blocks in dependency order. Applying
// walks the plan's operations instead, which overlap on the simulated clock. A mistake in the learner's
// files is a diagnostic; whatever is not simulated or too large also halts the Sim.
package engine

import (
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Engine runs one configuration, which must have loaded without errors. Validate needs only Sim,
// Files, Dir, Config and Providers. No call affects the next.
type Engine struct {
	Sim   *sim.Sim
	Files *vfs.FS
	// Dir is the working folder, where the root module is.
	Dir string
	// StartDir is path.cwd: where terraform was started, before -chdir. Empty means Dir.
	StartDir string
	// Vars is the environment of the terraform process.
	Vars map[string]string
	// Workspace is terraform.workspace. Empty means "default".
	Workspace string

	Config       *config.Config
	Providers    provider.Registry
	Provisioners Provisioners
	// Locked gives the version that the lock file selects for each provider, by source.
	Locked map[string]string
	// Parallelism is how many operations may overlap. Zero means ten.
	Parallelism int
	// Progress, if set, is told of each step as it happens.
	Progress func(Progress)
	// Mocks, if set, stand in for providers, resources and modules during `terraform test`.
	Mocks *Mocks

	graph *graph
}

// Input is a value given for a root variable, before it is converted to the variable's type.
type Input struct {
	Value cty.Value
	// Range is where it was given, if that was in a file.
	Range hcl.Range
	// Source names any other origin as a phrase, such as `-var="size=..."` or "TF_VAR_size".
	Source string
}

// Mode is the goal of a plan.
type Mode string

// The planning modes.
const (
	Normal      Mode = ""
	Destroy     Mode = "destroy"
	RefreshOnly Mode = "refresh-only"
)

// PlanOptions are the planning flags.
type PlanOptions struct {
	Mode Mode
	// Variables are by name. Those that are not declared are ignored; a missing required one is an error.
	Variables   map[string]Input
	Targets     []addr.Target
	Replace     []addr.Instance
	SkipRefresh bool
}

// Result is what an apply did, whether or not it failed.
type Result struct {
	// State must be stored even after an error.
	State *state.State
	// Operations lists what was started, in that order.
	Operations []Operation
	// Scope evaluates expressions against the new state.
	Scope *Scope
}

// Operation is one create, update, delete or read that an apply started.
type Operation struct {
	Addr    addr.Instance
	Deposed string
	Action  Action
	// Failed is also true when the object was made and a provisioner failed.
	Failed     bool
	Start, End time.Duration
}

// Stage is what a Progress reports.
type Stage int

// The stages. Reading a data source is an operation whose Action is Read, during a plan as well.
const (
	RefreshStart Stage = iota
	RefreshDone
	ImportStart
	ImportDone
	OperationStart
	// OperationWaiting comes every ten simulated seconds: "Still creating...".
	OperationWaiting
	OperationDone
	OperationFailed
	ProvisionStart
	ProvisionOutput
	ProvisionDone
	ProvisionFailed
)

// Progress is one step of a plan or an apply.
type Progress struct {
	Stage   Stage
	Addr    addr.Instance
	Deposed string
	// Action is Create, Update, Delete or Read: a replacement is two operations.
	Action Action
	// ID is the object's id attribute if it is known and not sensitive, or the id being imported.
	ID      string
	Elapsed time.Duration
	// Provisioner is the provisioner's type, and Output one line that it printed.
	Provisioner, Output string
	// State, at the end of an apply's operation and the start of a provisioner, is the state so far. It is valid only during the call.
	State *state.State
}

// The kinds of the events that the engine emits, besides one for each Operation, whose kind is its Action.
const (
	// EventProvision spans one provisioner. Its Detail is the type, followed by " (destroy)" at destroy time.
	EventProvision = "provision"
	EventImport    = "import"
	EventForget    = "forget"
)

// Provisioners runs local-exec, remote-exec and file.
type Provisioners interface {
	// Provision sleeps for as long as the work takes. The error's text is shown to the learner.
	Provision(run Provision) error
}

// Provision is one run of a provisioner. Its values are valid, wholly known and unmarked.
type Provision struct {
	Type    string
	Address string
	// Destroy is `when = destroy`.
	Destroy bool
	// Config has every argument of the provisioner, null where unset.
	Config cty.Value
	// Connection has every argument of a connection block, null where unset: no defaults are filled in.
	// It is itself null if there is no block.
	Connection cty.Value
	// Dir and Vars are the working folder and environment of the terraform process.
	Dir  string
	Vars map[string]string
	// Output takes each line of the log, without its newline. The engine hides it when it must.
	Output func(line string)
}

// Mocks are the mock_provider and override blocks in force for one test run.
type Mocks struct {
	// Providers are the root module's provider configurations that are mocked.
	Providers map[config.ProviderRef]*MockProvider
	// Overrides are override_resource, override_data and override_module blocks. The first that matches wins.
	Overrides []Override
}

// MockProvider is a mock_provider block.
type MockProvider struct {
	// Resources and Data are the mock_resource and mock_data blocks, by type. Their Target is unused.
	Resources, Data map[string]Override
	// DuringPlan is `override_during = plan`, for types with no entry.
	DuringPlan bool
	// Overrides apply only to what this provider manages.
	Overrides []Override
}

// Override gives values for a resource's computed attributes, or for a module's outputs.
type Override struct {
	Target addr.Target
	// Values is an object, or cty.NilVal for none.
	Values     cty.Value
	DuringPlan bool
	Range      hcl.Range
}

// Failure is the Extra of a diagnostic that reports a failed validation, precondition, postcondition or assertion.
type Failure struct {
	// Object is the instance whose condition failed, and Block its address without keys, as in a state.Check.
	Object, Block string
}

// Address is the instance whose condition failed.
func (f Failure) Address() string { return f.Object }
