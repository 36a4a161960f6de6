package lab

import (
	"maps"
	"slices"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/programs/tools"
	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
)

func TestEveryModelHasARow(t *testing.T) {
	models := map[software.Group][]string{
		software.General: slices.Sorted(maps.Keys(New().connect(Script{}).commands)),
		software.Tool:    tools.Names(),
	}
	for group, names := range models {
		for _, name := range names {
			if row, _ := software.FindProgram(name); row.On == 0 || row.Group != group {
				t.Errorf("%s needs a row in the software table that puts it on a computer, in its group", name)
			}
		}
	}
}
