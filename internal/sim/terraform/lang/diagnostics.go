package lang

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"
)

// Suggest is ` Did you mean "name"?` for the nearest of the names, or empty if none is near.
func Suggest(given string, names iter.Seq[string]) string {
	best := ""
	distance := max(3, len(given)/4)
	for _, name := range slices.Sorted(names) {
		if d := levenshtein.Distance(given, name, nil); d < distance {
			best = name
			distance = d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", best)
}

// Reword mends, in place, what HCL says of function calls. It shows a library function's Go stack, and
// suggests a name only from the innermost context, and by chance.
func Reword(diags hcl.Diagnostics) hcl.Diagnostics {
	details := map[string]string{} // one bad name in a loop is reported thousands of times
	for _, diag := range diags {
		if unknown, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallUnknownDiagExtra](diag); ok {
			name := unknown.CalledFunctionNamespace() + unknown.CalledFunctionName()
			if details[name] == "" {
				advice := Suggest(name, maps.Keys(inScope(diag.EvalContext)))
				details[name] = fmt.Sprintf("There is no function named %q.%s", name, advice)
			}
			diag.Detail = details[name]
		} else if call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
			if _, panicked := errors.AsType[function.PanicError](call.FunctionCallError()); panicked {
				diag.Detail = fmt.Sprintf(
					"The function %q cannot work with these arguments. Check their types and ranges.",
					call.CalledFunctionName())
			}
		}
	}
	return diags
}

func inScope(ctx *hcl.EvalContext) table {
	if ctx == nil {
		return table{}
	}
	all := inScope(ctx.Parent())
	maps.Copy(all, ctx.Functions)
	return all
}
