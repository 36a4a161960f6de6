package folder

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// layOriginals shows the read-only files as grading will have them, whatever has become of the real ones.
func (m *mounted) layOriginals() error {
	for _, name := range slices.Sorted(maps.Keys(m.readOnly)) {
		original := vfs.Change{Name: name, Mode: 0o644, Data: []byte(m.readOnly[name])}
		if m.tree.checksum(name) == checksum(original.Data) {
			continue
		}
		if strings.HasPrefix(m.readOnly[name], "#!") {
			original.Mode = 0o755
		}
		if err := m.world.Disk().Apply(lab.Work, original); err != nil {
			return fmt.Errorf("the exercise's read-only file %s has no place in this folder: %w. "+
				"Move what stands in its way", name, cause(err))
		}
	}
	return nil
}

// locks reports whether name is a read-only file, or a folder that holds one.
func (m *mounted) locks(name string) bool {
	for locked := range m.readOnly {
		if within(name, locked) {
			return true
		}
	}
	return false
}

// tampered names the read-only files that the command changed or removed.
func (m *mounted) tampered() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.readOnly)), func(name string) bool {
		data, err := m.world.Workstation.ReadFile(path.Join(lab.Work, name))
		return err == nil && string(data) == m.readOnly[name]
	})
}
