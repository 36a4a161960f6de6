package engine_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

// Approving a plan that forgets an object must not cover one that destroys it.
func TestEachActionHasItsOwnFingerprint(t *testing.T) {
	object := cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("a")})
	seen := map[string]engine.Action{}
	for _, action := range []engine.Action{
		engine.Forget, engine.Delete, engine.Update, engine.DeleteThenCreate, engine.CreateThenDelete,
	} {
		change := &engine.Change{Action: action, Before: object, After: cty.NullVal(object.Type())}
		fingerprint := change.Fingerprint()
		if earlier, taken := seen[fingerprint]; taken {
			t.Errorf("%s looks like %s", action, earlier)
		}
		seen[fingerprint] = action
	}
}
