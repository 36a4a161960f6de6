package lang

import (
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func stringFunctions() table {
	first := param("timestamp_a", cty.String)
	second := param("timestamp_b", cty.String)
	return table{
		"endswith":    predicate("suffix", strings.HasSuffix),
		"replace":     onText(replace, "str", "substr", "replace"),
		"startswith":  startsWith(),
		"strcontains": predicate("substr", strings.Contains),
		"timecmp":     returning(cty.Number, compareTimes, first, second),
	}
}

func predicate(part string, holds func(text, part string) bool) function.Function {
	return returning(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
	}, param("str", cty.String), param(part, cty.String))
}

// startsWith can answer for an unknown string whose start is known, such as "web-${random_pet.a.id}".
func startsWith() function.Function {
	return returning(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		prefix := args[1].AsString()
		if args[0].IsKnown() {
			return cty.BoolVal(strings.HasPrefix(args[0].AsString(), prefix)), nil
		}
		if start := args[0].Range().StringPrefix(); len(start) >= len(prefix) {
			return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	}, function.Parameter{Name: "str", Type: cty.String, AllowUnknown: true}, param("prefix", cty.String))
}

func replace(args ...string) (string, error) {
	text := args[0]
	old := args[1]
	replacement := args[2]
	if len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/' {
		return strings.ReplaceAll(text, old, replacement), nil
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return "", err
	}
	return pattern.ReplaceAllString(text, replacement), nil
}

func compareTimes(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		times[i], err = time.Parse(time.RFC3339, arg.AsString())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "not an RFC 3339 timestamp, such as 2026-01-05T09:00:00Z")
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
