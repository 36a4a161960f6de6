package machine

import (
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
)

func TestEveryInstanceProgramHasARow(t *testing.T) {
	for name := range new(Fleet).instancePrograms() {
		if row, _ := software.FindProgram(name); !row.On.Has(software.Instances) {
			t.Errorf("%s needs a row in the software table that puts it on an instance", name)
		}
	}
}
