package guest

import (
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
)

func TestEveryProgramHasARow(t *testing.T) {
	for name := range programs {
		if row, _ := software.FindProgram(name); !row.On.Has(software.Instances) {
			t.Errorf("%s needs a row in the software table that puts it on an instance", name)
		}
	}
}

func TestEveryPackageWithFilesHasARow(t *testing.T) {
	for name := range setUps {
		if _, known := software.FindPackage(name); !known {
			t.Errorf("%s needs a row in the software table", name)
		}
	}
}
