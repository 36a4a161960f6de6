//go:build unix

package upgrade

import (
	"path/filepath"
	"testing"
)

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	return tfdojo(t, dir, "sh", "-c", script)
}

func TestAFolderKeepsItsStateAndItsServer(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		dir := r.unpack(t, folderZip)
		says(t, tfdojo(t, dir, "tf", "plan"), "No changes.")
		same(t, sh(t, dir, visitPage), "First\n")

		writeFile(t, filepath.Join(dir, "message.txt"), "Second\n")
		says(t, tfdojo(t, dir, "tf", "apply", "-auto-approve"), "1 added, 0 changed, 1 destroyed")
		same(t, sh(t, dir, visitPage), "Second\n")
	})
}

func TestAFolderAppliesItsSavedPlan(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		dir := r.unpack(t, folderZip)
		before := tfdojo(t, dir, "tf", "output", "-raw", "id")
		says(t, tfdojo(t, dir, "tf", "apply", "tfplan"), "1 added, 0 changed, 1 destroyed")
		after := tfdojo(t, dir, "tf", "output", "-raw", "id")
		same(t, sh(t, dir, "cat hosts.txt"), before+"\n"+after+"\n")
	})
}

func TestAFolderKeepsItsLabCopiesApartFromRealFiles(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		dir := r.unpack(t, folderZip)
		notes := filepath.Join(dir, "notes.txt")
		same(t, sh(t, dir, "cat notes.txt"), "Written in an editor.\nAdded in the lab.\n")
		same(t, sh(t, dir, "echo *.txt"), "hosts.txt message.txt notes.txt\n")
		same(t, readFile(t, notes), "Written in an editor.\n")
		same(t, readFile(t, filepath.Join(dir, "old.txt")), "Removed in the lab only.\n")

		writeFile(t, notes, "Edited again.\n")
		same(t, sh(t, dir, "cat notes.txt"), "Edited again.\n")
	})
}
