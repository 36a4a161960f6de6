package tfe

import (
	"slices"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

func TestUnmodelledArgumentsAreInTheSchema(t *testing.T) {
	for typeName, arguments := range unmodelled {
		names := written().Schema(provider.Resource, typeName).Names()
		for _, argument := range arguments {
			if !slices.Contains(names, argument) {
				t.Errorf("%s has no argument %q", typeName, argument)
			}
		}
	}
}
