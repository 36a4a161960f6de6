package grade

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestConstraintFunctions(t *testing.T) {
	for _, c := range []struct {
		function, constraint, version string
		want                          bool
	}{
		{"allows", "~> 1.10", "1.15.5", true},
		{"allows", "~> 1.10", "2.0.0", false},
		{"allows", "~> 1.10.0", "1.11.0", false},
		{"allows", "~> 1", "2.0.0", true},
		{"allows", "", "0.12.0", true},
		{"allows_provider", "~> 6", "7.0.0", false},
		{"allows_provider", ">= 6.14, < 7", "6.14.0", true},
	} {
		got, err := functions[c.function].Call([]cty.Value{cty.StringVal(c.constraint), cty.StringVal(c.version)})
		if err != nil || got.True() != c.want {
			t.Errorf("%s(%q, %q) = %#v, %v; want %v", c.function, c.constraint, c.version, got, err, c.want)
		}
	}
	for _, args := range [][]cty.Value{
		{cty.StringVal("newest"), cty.StringVal("1.0.0")},
		{cty.StringVal(">= 1"), cty.StringVal("newest")},
	} {
		if _, err := functions["allows"].Call(args); err == nil {
			t.Errorf("allows%#v gave no error", args)
		}
	}
}

func TestGotWordsVersionsAndErrors(t *testing.T) {
	type values = map[string]cty.Value
	tally := func(percent, errors values, failed float64) cty.Value {
		return cty.ObjectVal(values{
			"percent":        cty.ObjectVal(percent),
			"errors":         cty.ObjectVal(errors),
			"failed_percent": cty.NumberFloatVal(failed),
		})
	}
	for want, given := range map[string]cty.Value{
		"nothing":     tally(nil, nil, 0),
		"`v1` (100%)": tally(values{"v1": cty.NumberIntVal(100)}, nil, 0),
		"`v1` (66.67%) and the error 502 or 503 (33.33%)": tally(
			values{"v1": cty.NumberFloatVal(66.67)}, values{"503": cty.NumberIntVal(1), "502": cty.NumberIntVal(1)}, 33.33),
	} {
		if words := got(given); words != want {
			t.Errorf("got %q, want %q", words, want)
		}
	}
}
