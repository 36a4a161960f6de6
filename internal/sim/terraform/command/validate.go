package command

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
)

func (r *run) validate(args []string) int {
	flags := r.flags("query")
	asJSON := flags.Bool("json", false, "Write the result as JSON.")
	noTests := flags.Bool("no-tests", false, "Do not read the test files.")
	testDir := testDirFlag(flags)
	given := variableFlags(flags)
	operands, ok := r.parse(flags, args, 0, 1)
	if !ok {
		return r.usageExit()
	}
	if len(operands) > 0 {
		r.Dir = r.abs(operands[0])
	}
	if *asJSON {
		r.view = r.silentView()
	}
	valid := r.validateFolder(*given, *testDir, !*noTests)
	warned := len(r.warnings) > 0
	r.flush()
	switch {
	case *asJSON:
		r.validationJSON()
	case valid && warned:
		r.printf("\n%s The configuration is valid, but there were some validation warnings as shown above.\n\n", r.paint(render.BoldGreen, "Success!"))
	case valid:
		r.printf("%s The configuration is valid.\n\n", r.paint(render.BoldGreen, "Success!"))
	}
	return exitFor(valid)
}

func (r *run) validateFolder(options []variableOption, testDir string, withTests bool) bool {
	given, ok := r.collectVariables(options, nil)
	if !ok {
		return false
	}
	cfg := r.loadConfig(given)
	if cfg == nil {
		return false
	}
	if !r.checkInstalled(cfg) || !r.report(r.engine(cfg).Validate()) {
		return false
	}
	if withTests {
		_, ok = r.loadTests(testDir)
	}
	return ok
}

func (r *run) validationJSON() {
	described := []render.Diagnostic{}
	errors := 0
	for _, diag := range r.record.Diagnostics {
		described = append(described, r.sources.Describe(diag))
		if diag.Severity == hcl.DiagError {
			errors++
		}
	}
	render.JSON(r.Stdout, struct {
		FormatVersion string              `json:"format_version"`
		Valid         bool                `json:"valid"`
		ErrorCount    int                 `json:"error_count"`
		WarningCount  int                 `json:"warning_count"`
		Diagnostics   []render.Diagnostic `json:"diagnostics"`
	}{"1.0", errors == 0, errors, len(described) - errors, described}, "  ")
}

// checkInstalled verifies that some version of each provider is there, which is all that validate and test ask.
func (r *run) checkInstalled(configs ...*config.Config) bool {
	lock, ok := r.installedLock()
	if !ok {
		return false
	}
	var diags hcl.Diagnostics
	for _, need := range requirements(configs...) {
		if _, locked := lock[need.Source]; !locked {
			diags = append(diags, config.Errorf(hcl.Range{}, "Missing required provider",
				"This configuration needs the provider %s, which is not installed. To install it, run:\n  terraform init", need.Source)...)
		}
	}
	return r.report(diags)
}
