package shell

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/shell/software"
)

func TestTheTableListsTheShellsOwnPrograms(t *testing.T) {
	implemented := slices.Sorted(maps.Keys(ownPrograms()))
	listed := software.Computer{Kind: software.Workstation}.Programs(software.Shell)
	if !slices.Equal(implemented, listed) {
		t.Errorf("the shell has %q, and the software table lists %q", implemented, listed)
	}
}

func TestTheSystemFoldersAreTheDefaultPath(t *testing.T) {
	if joined := strings.Join(systemFolders, ":"); joined != defaultPath {
		t.Errorf("%s is not %s", joined, defaultPath)
	}
}
