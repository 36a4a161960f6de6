//go:build unix

package upgrade

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// release is a folder of testdata. Its trees are zipped, since git would ignore a .tfdojo folder.
type release string

const firstRelease release = "c687944"

const (
	dataZip      = "data.zip"
	consolesFile = "consoles.json"
	exportFile   = "progress.json"
	workshopZip  = "workshop.zip"
	keysFile     = "workshop.json"
	folderZip    = "folder.zip"
	registryZip  = "registry.zip"
	startedZip   = "started.zip"
	planZip      = "plan.zip"
)

// roomKeys is what the people in the room hold.
type roomKeys struct {
	Code          string            `json:"code"`
	Instructor    map[string]string `json:"instructor_cookies"`
	AssistantLink string            `json:"assistant_link"`
	Learner1      map[string]string `json:"learner_1_cookies"`
	Learner2      string            `json:"learner_2_recovery_code"`
}

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Parallel()
	entries, err := os.ReadDir("testdata")
	check(t, err)
	if len(entries) == 0 {
		t.Fatal("testdata holds no release")
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) { test(t, release(entry.Name())) })
	}
}

func (r release) path(name string) string { return filepath.Join("testdata", string(r), name) }

// needs skips the test for a release that was recorded before the recipe made this file.
func (r release) needs(t *testing.T, name string) {
	t.Helper()
	if _, err := os.Stat(r.path(name)); errors.Is(err, fs.ErrNotExist) && r == firstRelease {
		t.Skipf("%s has no %s", r, name)
	}
}

func (r release) read(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, r.path(name))
}

// unpack returns a copy of a tree, for the test to change.
func (r release) unpack(t *testing.T, name string) string {
	t.Helper()
	archive, err := zip.OpenReader(r.path(name))
	check(t, err)
	defer archive.Close()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, archive))
	return dir
}

func (r release) pack(t *testing.T, name, dir string) {
	t.Helper()
	file, err := os.Create(r.path(name))
	check(t, err)
	archive := zip.NewWriter(file)
	check(t, archive.AddFS(os.DirFS(dir)))
	check(t, archive.Close())
	check(t, file.Close())
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o644))
}
