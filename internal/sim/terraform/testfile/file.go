// Package testfile reads the .tftest.hcl files of `terraform test`.
package testfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

// File is one test file.
type File struct {
	Name      string
	Variables hcl.Attributes
	// Providers has the provider blocks, and an empty one for each of Mocks.
	Providers map[config.ProviderRef]*config.Provider
	Mocks     map[config.ProviderRef]*engine.MockProvider
	Overrides []engine.Override
	Runs      []*Run
}

// Run is a run block.
type Run struct {
	Name string
	// PlanOnly is `command = plan`.
	PlanOnly  bool
	Options   engine.PlanOptions
	Variables hcl.Attributes
	// Module is the local path of the module to run in place of the one under test, or "".
	Module string
	// StateKey tells which runs share a state.
	StateKey string
	// Providers maps the module's providers to the file's. It is nil if they keep their names.
	Providers map[config.ProviderRef]config.ProviderRef
	Asserts   []*config.Condition
	// Expected are the objects whose custom conditions must fail.
	Expected  []Expectation
	Overrides []engine.Override
	Range     hcl.Range
}

// Expectation is an entry of expect_failures.
type Expectation struct {
	Address string
	Range   hcl.Range
}

// Reader gives the parsed files in a folder whose names pass the test, by their path from the root module.
type Reader func(dir string, wanted func(name string) bool) (map[string]*hcl.File, hcl.Diagnostics)

// IsTest reports whether a file's name is that of a test file.
func IsTest(name string) bool {
	return strings.HasSuffix(name, ".tftest.hcl") || strings.HasSuffix(name, ".tftest.json")
}

// Load reads the test files in each of dirs, in the order of their names.
func Load(read Reader, dirs ...string) ([]*File, hcl.Diagnostics) {
	d := &decoder{read: read}
	parsed := map[string]*hcl.File{}
	for _, dir := range dirs {
		found, diags := read(dir, IsTest)
		if d.add(diags) {
			maps.Copy(parsed, found)
		}
	}
	var files []*File
	for _, name := range slices.Sorted(maps.Keys(parsed)) {
		files = append(files, d.file(name, parsed[name].Body))
	}
	return files, d.diags
}

type decoder struct {
	read  Reader
	diags hcl.Diagnostics
}

func (d *decoder) add(diags hcl.Diagnostics) bool {
	d.diags = append(d.diags, diags...)
	return !diags.HasErrors()
}

// content reads a block. In names, "x!" is a required argument, "x{}" a block and "x{name}" a block with a label.
func (d *decoder) content(body hcl.Body, names string) *hcl.BodyContent {
	schema := &hcl.BodySchema{}
	for name := range strings.FieldsSeq(names) {
		if kind, label, isBlock := strings.Cut(strings.TrimSuffix(name, "}"), "{"); isBlock {
			schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: kind, LabelNames: strings.Fields(label)})
		} else {
			bare, required := strings.CutSuffix(name, "!")
			schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: bare, Required: required})
		}
	}
	content, diags := body.Content(schema)
	slices.SortFunc(diags, config.CompareDiagnostics)
	d.add(diags)
	return content
}

func (d *decoder) literal(content *hcl.BodyContent, name string, into any) {
	if attribute := content.Attributes[name]; attribute != nil {
		d.add(gohcl.DecodeExpression(attribute.Expr, nil, into))
	}
}

// keyword reads an argument that is one of two bare words, and reports whether it is the second.
func (d *decoder) keyword(content *hcl.BodyContent, name, usual, other string) bool {
	attribute := content.Attributes[name]
	if attribute == nil {
		return false
	}
	word := hcl.ExprAsKeyword(attribute.Expr)
	if word != usual && word != other {
		d.add(config.Errorf(attribute.Expr.Range(), `Invalid "`+name+`" keyword`, "Write %s or %s, without quotes.", usual, other))
	}
	return word == other
}

func (d *decoder) traversals(content *hcl.BodyContent, name string) []hcl.Traversal {
	if content.Attributes[name] == nil {
		return nil
	}
	exprs, diags := hcl.ExprList(content.Attributes[name].Expr)
	d.add(diags)
	var all []hcl.Traversal
	for _, expr := range exprs {
		if traversal, diags := hcl.AbsTraversalForExpr(expr); d.add(diags) {
			all = append(all, traversal)
		}
	}
	return all
}

func (d *decoder) target(traversal hcl.Traversal) addr.Target {
	target, diags := addr.TargetFrom(traversal)
	d.add(diags)
	return target
}

func (d *decoder) variables(block *hcl.Block, earlier hcl.Attributes) hcl.Attributes {
	if earlier != nil {
		d.add(config.Errorf(block.DefRange, `Multiple "variables" blocks`, "Put the values in one variables block."))
	}
	attributes, diags := block.Body.JustAttributes()
	d.add(diags)
	return attributes
}

const overrideBlocks = " override_resource{} override_data{} override_module{}"

func (d *decoder) file(name string, body hcl.Body) *File {
	file := &File{Name: name, Providers: map[config.ProviderRef]*config.Provider{}, Mocks: map[config.ProviderRef]*engine.MockProvider{}}
	for _, block := range d.content(body, "run{name} variables{} variable{name} provider{name} mock_provider{name} test{}"+overrideBlocks).Blocks {
		switch block.Type {
		case "run":
			if slices.ContainsFunc(file.Runs, func(other *Run) bool { return other.Name == block.Labels[0] }) {
				d.add(config.Errorf(block.DefRange, `Duplicate "run" block names`, "This file already has a run named %q.", block.Labels[0]))
			}
			file.Runs = append(file.Runs, d.run(block))
		case "variables":
			file.Variables = d.variables(block, file.Variables)
		case "variable":
			d.add(config.NotSimulated(block.DefRange, "a variable block in a test file"))
		case "provider", "mock_provider":
			d.provider(file, block)
		case "test":
			d.sequential(d.content(block.Body, "parallel"))
		default:
			file.Overrides = append(file.Overrides, d.override(block, false))
		}
	}
	return file
}

func (d *decoder) sequential(content *hcl.BodyContent) {
	parallel := false
	d.literal(content, "parallel", &parallel)
	if parallel {
		d.add(config.NotSimulated(content.Attributes["parallel"].Range, "parallel test runs"))
	}
}

func (d *decoder) run(block *hcl.Block) *Run {
	run := &Run{Name: block.Labels[0], Range: block.DefRange}
	if !hclsyntax.ValidIdentifier(run.Name) {
		d.add(config.Errorf(block.LabelRanges[0], "Invalid run block name", "A name starts with a letter or underscore, and has only letters, digits, underscores and dashes."))
	}
	content := d.content(block.Body, "command providers expect_failures state_key parallel plan_options{} assert{} variables{} module{}"+overrideBlocks)
	run.PlanOnly = d.keyword(content, "command", "apply", "plan")
	d.sequential(content)
	for _, inner := range content.Blocks {
		switch inner.Type {
		case "plan_options":
			run.Options = d.planOptions(inner)
		case "assert":
			if parts := d.content(inner.Body, "condition! error_message!").Attributes; len(parts) == 2 {
				run.Asserts = append(run.Asserts, d.assert(parts["condition"].Expr, parts["error_message"].Expr, inner.DefRange))
			}
		case "variables":
			run.Variables = d.variables(inner, run.Variables)
		case "module":
			d.literal(d.content(inner.Body, "source! version"), "source", &run.Module)
			run.StateKey = run.Module
			if run.Module != "" && !strings.HasPrefix(run.Module, "./") && !strings.HasPrefix(run.Module, "../") {
				d.add(config.NotSimulated(inner.DefRange, "a remote module in a run block"))
			}
		default:
			run.Overrides = append(run.Overrides, d.override(inner, false))
		}
	}
	d.literal(content, "state_key", &run.StateKey)
	for _, traversal := range d.traversals(content, "expect_failures") {
		run.Expected = append(run.Expected, d.expectation(traversal))
	}
	if passed := content.Attributes["providers"]; passed != nil {
		run.Providers = d.providerMap(passed.Expr)
	}
	return run
}

func (d *decoder) assert(condition, message hcl.Expression, at hcl.Range) *config.Condition {
	if len(condition.Variables()) == 0 {
		d.add(config.Errorf(condition.Range(), "Invalid assert expression", "This condition refers to nothing in the configuration, so it tests nothing."))
	}
	return &config.Condition{Condition: condition, ErrorMessage: message, Range: at}
}

func (d *decoder) expectation(traversal hcl.Traversal) Expectation {
	target, diags := addr.TargetFrom(traversal)
	if diags.HasErrors() || target.IsModule() || target.Module != addr.Root || target.Type == "local" {
		d.add(config.Errorf(traversal.SourceRange(), "Invalid `expect_failures` reference",
			"Only a variable, output, resource, data source or check block of the module under test has conditions that can fail."))
	}
	return Expectation{target.String(), traversal.SourceRange()}
}

func (d *decoder) planOptions(block *hcl.Block) engine.PlanOptions {
	content := d.content(block.Body, "mode refresh replace target")
	var options engine.PlanOptions
	if d.keyword(content, "mode", "normal", "refresh-only") {
		options.Mode = engine.RefreshOnly
	}
	refresh := true
	d.literal(content, "refresh", &refresh)
	options.SkipRefresh = !refresh
	for _, traversal := range d.traversals(content, "target") {
		options.Targets = append(options.Targets, d.target(traversal))
	}
	for _, traversal := range d.traversals(content, "replace") {
		options.Replace = append(options.Replace, d.target(traversal).Instance)
	}
	return options
}
