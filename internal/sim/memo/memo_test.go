package memo

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestATableKeepsWhatIsStillAskedFor(t *testing.T) {
	table := New[int, int](3)
	for key := range 20 {
		table.Put(key, 1, key)
		if _, found := table.Find(0, 1); !found {
			t.Fatalf("the key in use went at %d", key)
		}
	}
	if _, found := table.Find(1, 1); found {
		t.Error("an unused key outlived the budget")
	}
	Forget()
	if got := table.Get(0, 1, func() int { return 7 }); got != 7 {
		t.Errorf("after Forget: got %d", got)
	}
}

// This also fails if a new cty lays its values out differently.
func TestOnlyTheVerySameObjectIsIdentical(t *testing.T) {
	build := func() cty.Value { return cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("a")}) }
	object := build()
	if !Identical(object, cty.TupleVal([]cty.Value{object}).Index(cty.Zero)) {
		t.Error("an object differs from itself")
	}
	if Identical(object, build()) {
		t.Error("two objects are identical")
	}
	for _, other := range []cty.Value{object.Mark("sensitive"), cty.NullVal(object.Type()), cty.UnknownVal(object.Type()), cty.True, cty.NilVal} {
		if Identical(other, other) || Identical(object, other) {
			t.Errorf("%#v has an identity", other)
		}
	}
}
