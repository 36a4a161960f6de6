// Package runner describes the throwaway computers on which CI jobs and remote runs execute
// Terraform, and sums up what Terraform did there.
package runner

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Computer is what a job or a run asks of the lab.
type Computer struct {
	Name  string
	Files *vfs.FS
	// Offline says that no public registry can be reached.
	Offline bool
	// Backend, if set, holds the state whatever the configuration says.
	Backend command.Backend
	// Observe is told of each run of terraform.
	Observe func(Outcome)
}

// NewHost installs the lab's programs on a computer.
type NewHost func(Computer) *shell.Host

// Outcome is one run of terraform.
type Outcome struct {
	Command string
	Args    []string
	Dir     string
	Exit    int
	// Errors holds the heading of each error.
	Errors []string
	// Planned and Applied give the action for each resource address that changes:
	// "create", "update", "replace", "delete" or "forget".
	Planned, Applied map[string]string
	// Fingerprints are equal for two plans of an address only if they would do the same.
	Fingerprints map[string]string
}

// OutcomeOf sums up a record.
func OutcomeOf(record command.Record) Outcome {
	outcome := Outcome{
		Command:      record.Command,
		Args:         record.Args,
		Dir:          record.Dir,
		Exit:         record.Exit,
		Planned:      map[string]string{},
		Applied:      map[string]string{},
		Fingerprints: map[string]string{},
	}
	for _, diagnostic := range record.Diagnostics {
		if diagnostic.Severity == hcl.DiagError {
			outcome.Errors = append(outcome.Errors, diagnostic.Summary)
		}
	}
	if record.Plan == nil {
		return outcome
	}
	for _, change := range record.Plan.Changes {
		address := change.Addr.String()
		action := string(change.Action)
		if change.Action == engine.NoOp || change.Action == engine.Read {
			continue
		}
		if change.Action.IsReplace() {
			action = "replace"
		}
		outcome.Planned[address] = action
		outcome.Fingerprints[address] = change.Fingerprint()
	}
	for _, operation := range record.Operations {
		if address := operation.Addr.String(); !operation.Failed && outcome.Planned[address] != "" {
			outcome.Applied[address] = outcome.Planned[address]
		}
	}
	return outcome
}
