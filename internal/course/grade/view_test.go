package grade

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
)

func TestChecksSeeWhichModulesWereInstalled(t *testing.T) {
	module := install.Module{Key: "shop", Source: "acme/shop/aws", Version: "2.4.0", Dir: ".terraform/modules/shop"}
	view := convert(recordView(command.Record{Modules: []install.Module{module}}), wanted{"modules": nil})
	want := cty.TupleVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{
		"key":     cty.StringVal("shop"),
		"source":  cty.StringVal("acme/shop/aws"),
		"version": cty.StringVal("2.4.0"),
		"dir":     cty.StringVal(".terraform/modules/shop"),
	})})
	if got := view.GetAttr("modules"); !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
}
