package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/course"
)

// Inspection is what an author asks of an exercise.
type Inspection struct {
	// Expressions are evaluated as conditions are. With none, each step is shown with all its output.
	Expressions []string `json:"expressions"`
	// Variant counts from zero.
	Variant int `json:"variant"`
	// Depth is how many levels of a value are written out.
	Depth int `json:"depth"`
}

// Inspect answers an author, in text.
func (e *Exercise) Inspect(files course.Files, asked Inspection) (string, error) {
	answer, err := e.admit(files)
	if err != nil {
		return "", err
	}
	if len(asked.Expressions) == 0 {
		return answer.transcript(asked.Variant)
	}
	seen, err := answer.observe(nil)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, source := range asked.Expressions {
		value, diagnostics := seen.evaluate(source, asked.Variant)
		if diagnostics.HasErrors() {
			return "", fmt.Errorf("%s%w", out.String(), diagnostics[0])
		}
		if len(asked.Expressions) > 1 {
			out.WriteString(source + " = ")
		}
		out.WriteString(outlineValue(value, asked.Depth, "") + "\n")
	}
	return out.String(), nil
}

// evaluate gives the value of an author's expression. One that names no scenario or local sees every scenario's variant.
func (o *observed) evaluate(source string, round int) (cty.Value, hcl.Diagnostics) {
	expression, diagnostics := hclsyntax.ParseExpression([]byte(source), "expression", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return cty.NilVal, diagnostics
	}
	used := usesOf(o.spec, expression)
	namesScenario := slices.ContainsFunc(used.paths, func(path []string) bool { return o.spec.Scenario(path[0]) != nil })
	if len(used.locals) == 0 && !namesScenario {
		used.paths = append(used.paths, scenarioPaths(o.spec)...)
	}
	within := o.scope(used, round)
	value, diagnostics := expression.Value(within.EvalContext)
	if diagnostics.HasErrors() {
		return cty.NilVal, slices.Concat(within.failures, diagnostics)
	}
	return value, nil
}

func scenarioPaths(spec *course.Spec) (paths [][]string) {
	for _, scenario := range spec.Scenarios {
		paths = append(paths, []string{scenario.ID})
	}
	return paths
}

func (a *attempt) transcript(round int) (string, error) {
	var out strings.Builder
	for _, scenario := range a.spec.Scenarios {
		variant := round % len(scenario.Each())
		fmt.Fprintf(&out, "variant = %s\n\n", outlineValue(scenario.Each()[variant], 3, ""))
		run, err := a.begin(scenario, variant)
		if err != nil {
			return "", err
		}
		err = run.play(scenario.Steps, func(done *played) {
			took := done.result.End - done.result.Start
			fmt.Fprintf(&out, "── %s.%s: exit %d after %v\n", scenario.ID, done.step.ID, done.result.Exit, took)
			for _, edit := range done.edits {
				fmt.Fprintf(&out, "# %s\n", edit)
			}
			fmt.Fprintf(&out, "$ %s\n%s\n", done.command, done.result.Output)
		})
		if err != nil {
			return "", fmt.Errorf("%s%w", out.String(), err)
		}
	}
	fmt.Fprintf(&out, "Each SCENARIO.STEP has: %s.\n", strings.Join(StepFields(), ", "))
	out.WriteString("config has: block, blocks, files, provisioners, yaml.\n")
	return out.String(), nil
}

// outlineValue writes a value as HCL, with only a count for what is deeper than depth.
func outlineValue(value cty.Value, depth int, indent string) string {
	value, _ = value.UnmarkDeep()
	if value.IsNull() || !value.CanIterateElements() || value.LengthInt() == 0 {
		return string(hclwrite.TokensForValue(cty.UnknownAsNull(value)).Bytes())
	}
	keyed := value.Type().IsObjectType() || value.Type().IsMapType()
	opening := "["
	closing := "]"
	if keyed {
		opening = "{"
		closing = "}"
	}
	if depth <= 0 {
		return fmt.Sprintf("%s… %d%s", opening, value.LengthInt(), closing)
	}
	text := opening + "\n"
	for key, item := range value.Elements() {
		name := ""
		if keyed {
			name = key.AsString()
			if !hclsyntax.ValidIdentifier(name) {
				name = outlineValue(key, 0, "")
			}
			name += " = "
		}
		text += indent + "  " + name + outlineValue(item, depth-1, indent+"  ") + "\n"
	}
	return text + indent + closing
}
