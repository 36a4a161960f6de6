package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// View reports a command's course, as text or as the stream of -json.
type View interface {
	Diagnostics(diags hcl.Diagnostics)
	// Plan shows a plan that was just made, and SavedPlan one that is about to be applied.
	Plan(plan *engine.Plan, providers provider.Registry)
	SavedPlan(plan *engine.Plan)
	Progress(step engine.Progress)
	// Applied sums up an apply that succeeded.
	Applied(plan *engine.Plan, result *engine.Result, destroy bool)
	Outputs(outputs map[string]state.Output)
	// Message is a line from init, with the code that the stream gives it.
	Message(code, text string)
	// Advice is text that only a person needs.
	Advice(text string)
}

// Human is the View for people.
type Human struct {
	Stdout, Stderr io.Writer
	Style          Style
	Sources        Sources
	// Quiet leaves out plans and progress.
	Quiet bool
	// CompactWarnings shows only the headings of warnings, when there is no error.
	CompactWarnings bool
}

// Diagnostics writes errors to Stderr and warnings to Stdout. Warnings with one heading are shown once.
func (h *Human) Diagnostics(diags hcl.Diagnostics) {
	similar := map[string]int{}
	for _, diag := range diags {
		if diag.Severity == hcl.DiagWarning && diag.Subject != nil {
			similar[diag.Summary]++
		}
	}
	compact := h.CompactWarnings && len(diags) > 0 && !diags.HasErrors()
	if compact {
		fmt.Fprint(h.Stdout, "\nWarnings:\n\n")
		defer fmt.Fprint(h.Stdout, "\nTo see the full warning notes, run Terraform without -compact-warnings.\n")
	}
	for _, diag := range warningsFirst(diags) {
		d := h.Sources.Describe(diag)
		if diag.Severity == hcl.DiagError {
			fmt.Fprint(h.Stderr, d.Text(h.Style))
			continue
		}
		if others := similar[diag.Summary] - 1; diag.Subject != nil {
			similar[diag.Summary] = 0
			if others < 0 {
				continue
			} else if others > 0 {
				d.Detail += fmt.Sprintf("\n\n(and %d more similar %s elsewhere)", others, plural(others, "warning"))
			}
		}
		switch {
		case !compact:
			fmt.Fprint(h.Stdout, d.Text(h.Style))
		case d.Range == nil:
			fmt.Fprintf(h.Stdout, "- %s\n", d.Summary)
		default:
			fmt.Fprintf(h.Stdout, "- %s\n  on %s line %d\n", d.Summary, d.Range.Filename, d.Range.Start.Line)
		}
	}
}

// Plan writes the plan's text.
func (h *Human) Plan(plan *engine.Plan, providers provider.Registry) {
	if !h.Quiet {
		io.WriteString(h.Stdout, Plan(plan, providers, h.Style))
	}
}

// SavedPlan writes nothing: the plan was read when it was made.
func (h *Human) SavedPlan(*engine.Plan) {}

// Progress writes a line for each step that a person would look for.
func (h *Human) Progress(step engine.Progress) {
	switch {
	case h.Quiet:
	case step.Stage == engine.ProvisionOutput:
		fmt.Fprintln(h.Stdout, h.Style.Paint(Bold, fmt.Sprintf("%s (%s):", step.Addr, step.Provisioner)), step.Output)
	case step.Stage != engine.RefreshDone && step.Stage != engine.OperationFailed && step.Stage < engine.ProvisionDone:
		fmt.Fprintln(h.Stdout, h.Style.Paint(Bold, progressLine(step)))
	}
}

// Applied writes the closing line of an apply.
func (h *Human) Applied(plan *engine.Plan, result *engine.Result, destroy bool) {
	fmt.Fprintf(h.Stdout, "\n%s\n", h.Style.Paint(BoldGreen, applySummary(applied(plan, result), destroy)))
}

// Outputs writes the root module's outputs, if there are any.
func (h *Human) Outputs(outputs map[string]state.Output) {
	if len(outputs) > 0 {
		fmt.Fprintf(h.Stdout, "\n%s\n\n%s", h.Style.Paint(BoldGreen, "Outputs:"), Outputs(outputs))
	}
}

// Message writes a line. One with no code is an item of a list.
func (h *Human) Message(code, text string) {
	if code == "" {
		text = "- " + text
	}
	fmt.Fprintln(h.Stdout, text)
}

// Advice writes text as it is.
func (h *Human) Advice(text string) { io.WriteString(h.Stdout, text) }

// Outputs lists outputs as `terraform output` does.
func Outputs(outputs map[string]state.Output) string {
	var text strings.Builder
	for _, name := range sortedKeys(outputs) {
		value := "<sensitive>"
		if !outputs[name].Sensitive {
			value = Value(outputs[name].Value)
		}
		fmt.Fprintf(&text, "%s = %s\n", name, value)
	}
	return text.String()
}

func applied(plan *engine.Plan, result *engine.Result) engine.Counts {
	counts := engine.Counts{Import: plan.Counts().Import}
	for _, operation := range result.Operations {
		switch {
		case operation.Addr.Mode == addr.Data:
		case operation.Action == engine.Create:
			counts.Add++
		case operation.Action == engine.Update:
			counts.Change++
		case operation.Action == engine.Delete:
			counts.Destroy++
		}
	}
	return counts
}

func applySummary(counts engine.Counts, destroy bool) string {
	if destroy {
		return fmt.Sprintf("Destroy complete! Resources: %d destroyed.", counts.Destroy)
	}
	imports := ""
	if counts.Import > 0 {
		imports = fmt.Sprintf("%d imported, ", counts.Import)
	}
	return fmt.Sprintf("Apply complete! Resources: %s%d added, %d changed, %d destroyed.", imports, counts.Add, counts.Change, counts.Destroy)
}

// wording gives the verb and the noun with which progress speaks of an action.
func wording(action engine.Action) (doing, deed string) {
	switch action {
	case engine.Create:
		return "Creating", "Creation"
	case engine.Update:
		return "Modifying", "Modifications"
	case engine.Delete:
		return "Destroying", "Destruction"
	}
	return "Reading", "Read"
}

func progressLine(step engine.Progress) string {
	subject := step.Addr.String()
	id := ""
	if step.Deposed != "" {
		subject += " (deposed object " + step.Deposed + ")"
	}
	if step.ID != "" && (step.Stage != engine.OperationDone || step.Action != engine.Delete) {
		id = " [id=" + step.ID + "]"
	}
	doing, deed := wording(step.Action)
	elapsed := step.Elapsed.Round(time.Second)
	text := ""
	switch step.Stage {
	case engine.RefreshStart:
		text = "Refreshing state..." + id
	case engine.RefreshDone:
		text = "Refresh complete" + id
	case engine.ImportStart:
		text = "Importing..." + id
	case engine.ImportDone:
		text = "Import complete" + id
	case engine.OperationStart:
		text = doing + "..." + id
	case engine.OperationWaiting:
		if id != "" {
			id = "id=" + step.ID + ", "
		}
		text = fmt.Sprintf("Still %s... [%s%02dm%02ds elapsed]", strings.ToLower(doing), id, elapsed/time.Minute, elapsed%time.Minute/time.Second)
	case engine.OperationDone:
		text = fmt.Sprintf("%s complete after %s%s", deed, elapsed, id)
	case engine.OperationFailed:
		text = fmt.Sprintf("%s errored after %s", deed, elapsed)
	case engine.ProvisionStart:
		text = "Provisioning with '" + step.Provisioner + "'..."
	case engine.ProvisionOutput:
		text = "(" + step.Provisioner + "): " + step.Output
	case engine.ProvisionDone:
		text = "(" + step.Provisioner + ") Provisioning complete"
	case engine.ProvisionFailed:
		text = "(" + step.Provisioner + ") Provisioning errored"
	}
	return subject + ": " + text
}
