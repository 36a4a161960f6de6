package flyway

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// scan lists the migrations: the versioned in order, then the repeatable.
func scan(p *shell.Process, locations string) ([]machine.Migration, error) {
	var found []machine.Migration
	for location := range strings.SplitSeq(locations, ",") {
		files, err := p.Files().Tree(p.Abs(strings.TrimPrefix(location, "filesystem:")))
		if err != nil {
			p.Errorf("WARNING: Skipping the location %s: %s", location, vfs.Reason(err))
		}
		for name, content := range files {
			if migration, ok := parseMigration(path.Base(name), content); ok {
				found = append(found, migration)
			}
		}
	}
	slices.SortFunc(found, func(a, b machine.Migration) int {
		return cmp.Or(compareVersions(a, b), cmp.Compare(a.File, b.File))
	})
	for i := 1; i < len(found); i++ {
		if found[i].Version != "" && compareVersions(found[i-1], found[i]) == 0 {
			return nil, fmt.Errorf("found more than one migration with version %s", found[i].Version)
		}
	}
	return found, nil
}

var withoutLineEnds = strings.NewReplacer("\r", "", "\n", "")

// parseMigration takes a versioned file, such as V1_2__users.sql, or a repeatable one, such as R__views.sql.
func parseMigration(file, content string) (machine.Migration, bool) {
	prefix, _, described := strings.Cut(file, "__")
	versioned := strings.HasPrefix(prefix, "V") && prefix != "V"
	if !described || path.Ext(file) != ".sql" || !versioned && prefix != "R" {
		return machine.Migration{}, false
	}
	checksum := crc32.ChecksumIEEE([]byte(withoutLineEnds.Replace(content)))
	migration := machine.Migration{File: file, Checksum: checksum}
	if versioned {
		migration.Version = strings.ReplaceAll(prefix[1:], "_", ".")
	}
	return migration, true
}

// compareVersions goes number by number. A repeatable migration, which has no version, comes last.
func compareVersions(a, b machine.Migration) int {
	if a.Version == "" || b.Version == "" {
		return cmp.Compare(len(b.Version), len(a.Version))
	}
	return slices.CompareFunc(strings.Split(a.Version, "."), strings.Split(b.Version, "."), func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	})
}

// pendingMigrations returns what is still to apply, or why the files and the history disagree.
func pendingMigrations(applied, found []machine.Migration) (pending []machine.Migration, err error) {
	for _, migration := range found {
		versionApplied := slices.ContainsFunc(applied, func(m machine.Migration) bool { return m.Version == migration.Version })
		overtaken := slices.ContainsFunc(applied, func(m machine.Migration) bool {
			return m.Version != "" && compareVersions(m, migration) > 0
		})
		switch {
		case slices.Contains(applied, migration):
		case migration.Version != "" && versionApplied:
			return nil, fmt.Errorf("validation failed: migration checksum mismatch for version %s. "+
				"An applied file must not change; add a new one", migration.Version)
		case migration.Version != "" && overtaken:
			return nil, fmt.Errorf("validation failed: version %s is older than one that is already applied", migration.Version)
		default:
			pending = append(pending, migration)
		}
	}
	return pending, nil
}
