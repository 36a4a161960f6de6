package attrs_test

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

func TestToValue(t *testing.T) {
	cases := []struct {
		name  string
		plain any
		to    cty.Type
		want  cty.Value
	}{
		{"a flag as a string", true, cty.String, cty.StringVal("true")},
		{"a number as a string", 300.0, cty.String, cty.StringVal("300")},
		{"a fraction equals its digits", 0.1, cty.Number, cty.MustParseNumberVal("0.1")},
		{"a string is no number", "1", cty.Number, cty.NullVal(cty.Number)},
		{"a list is no string", []any{"a"}, cty.String, cty.NullVal(cty.String)},
		{"a map is no string", map[string]any{}, cty.String, cty.NullVal(cty.String)},
		{"unknown", attrs.Unknown, cty.Bool, cty.UnknownVal(cty.Bool)},
		{"untyped and unknown", attrs.Unknown, cty.DynamicPseudoType, cty.DynamicVal},
		{"untyped and null", nil, cty.DynamicPseudoType, cty.NullVal(cty.DynamicPseudoType)},
		{
			"untyped, as jsondecode gives it",
			[]any{"a", true, 1.0},
			cty.DynamicPseudoType,
			cty.TupleVal([]cty.Value{cty.StringVal("a"), cty.True, cty.NumberIntVal(1)}),
		},
	}
	for _, c := range cases {
		if got := attrs.ToValue(c.plain, c.to); !got.RawEquals(c.want) {
			t.Errorf("%s: got %#v", c.name, got)
		}
	}
}

func TestEachConversionGivesAMapOfItsOwn(t *testing.T) {
	object := cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal("a")})
	attrs.FromObject(object).Set("name", "b")
	if got := attrs.FromObject(object).String("name"); got != "a" {
		t.Errorf("name is %q", got)
	}
}

func TestFindLeadsThroughEveryBlock(t *testing.T) {
	group := attrs.Map{}
	group.Set("ingress", []attrs.Map{{"cidr_blocks": []string{"a", "b"}}, {}, {"cidr_blocks": "c"}})
	if got := group.Find("ingress.cidr_blocks"); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}
