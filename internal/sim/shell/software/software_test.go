package software

import "testing"

func TestNoProgramContradictsItself(t *testing.T) {
	for name, program := range programs {
		if program.On.Has(program.NotOn) {
			t.Errorf("%s is both on a computer and not on it", name)
		}
		if program.On == 0 && (program.OnlyThere || program.Group != General) {
			t.Errorf("%s has no model, so it has no group and no computers of its own", name)
		}
		for _, from := range program.From {
			if _, known := packages[from]; !known {
				t.Errorf("%s is from %s, which is no package", name, from)
			}
		}
	}
}

func TestNoPackageContradictsItself(t *testing.T) {
	for name, row := range packages {
		if row.For == 0 || row.For&^Instances != 0 {
			t.Errorf("%s must be for some images, and for nothing else", name)
		}
		if named := row.PreinstalledOn | row.EnabledOn | row.NoCandidateOn; named&^row.For != 0 {
			t.Errorf("%s says something of an image that it is not for", name)
		}
		if row.EnabledOn != 0 && row.Service == "" {
			t.Errorf("%s has no service to enable", name)
		}
	}
}
