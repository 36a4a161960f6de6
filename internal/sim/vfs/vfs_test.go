package vfs_test

import (
	"errors"
	"io/fs"
	"maps"
	"testing"
	"testing/fstest"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantTree(t *testing.T, disk *vfs.FS, dir string, want map[string]string) {
	t.Helper()
	if got, err := disk.Tree(dir); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestClonesChangeApart(t *testing.T) {
	disk := vfs.New()
	must(t, disk.Put("/log", "a"), disk.AppendFile("/log", []byte("b")))
	twin := disk.Clone()
	must(t, twin.AppendFile("/log", []byte("twin")), disk.AppendFile("/log", []byte("own")), twin.Put("/new", ""))
	wantTree(t, disk, "/", map[string]string{"log": "abown"})
	wantTree(t, twin, "/", map[string]string{"log": "abtwin", "new": ""})
}

func TestOwnersModesAndLinksSurviveASnapshot(t *testing.T) {
	disk := vfs.New()
	must(t, disk.Put("/a/key", "k"), disk.Chmod("/a/key", 0o600), disk.Chown("/a/key", "ada"), disk.Symlink("a", "/link"))
	restored := vfs.Restore(disk.Snapshot())
	wantTree(t, restored.As("ada"), "/link", map[string]string{"key": "k"})
	if _, err := restored.As("bob").ReadFile("/link/key"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("another user got %v", err)
	}
}

func TestRefusals(t *testing.T) {
	disk := vfs.New()
	must(t, disk.Put("/a/file", ""), disk.Symlink("loop", "/loop"))
	for want, err := range map[string]error{
		"No space left on device":           disk.WriteFile("/big", make([]byte, vfs.MaxBytes+1), 0o644),
		"Too many levels of symbolic links": disk.Access("/loop", 0),
		"Not a directory":                   disk.Mkdir("/a/file/b", 0o755),
		"Invalid argument":                  disk.Rename("/a", "/a/b"),
		"Permission denied":                 disk.RemoveAll("/"),
	} {
		if err == nil || vfs.Reason(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// source makes a map a tree to mount.
type source fstest.MapFS

func (s source) Read(name string) ([]byte, error) { return fstest.MapFS(s).ReadFile(name) }

func (s source) List(dir string) ([]vfs.Entry, error) {
	found, err := fstest.MapFS(s).ReadDir(dir)
	var entries []vfs.Entry
	for _, entry := range found {
		entries = append(entries, vfs.Entry{Name: entry.Name(), Mode: entry.Type() | 0o700})
	}
	return entries, err
}

func TestAMountedFileTakesNoRoomUntilItIsChanged(t *testing.T) {
	disk := vfs.New()
	must(t, disk.Mkdir("/m", 0o755), disk.Mount("/m", source{"big": {Data: make([]byte, vfs.MaxBytes+1)}}))
	if data, err := disk.ReadFile("/m/big"); len(data) != vfs.MaxBytes+1 {
		t.Errorf("read %d bytes: %v", len(data), err)
	}
	if err := disk.AppendFile("/m/big", []byte("x")); !errors.Is(err, vfs.ErrFull) {
		t.Errorf("appending gave %v", err)
	}
	must(t, disk.Put("/other", "there is room"))
}

func TestChangesRebuildAMount(t *testing.T) {
	tree := source{"kept": {Data: []byte("1")}, "edited": {}, "old/moved": {Data: []byte("2")}}
	mount := func() *vfs.FS {
		disk := vfs.New()
		must(t, disk.Mkdir("/m", 0o755), disk.Mount("/m", tree))
		return disk
	}
	disk := mount()
	again := mount()
	must(t, disk.AppendFile("/m/edited", []byte("3")), disk.Rename("/m/old", "/m/new"))
	for _, change := range disk.Changes("/m") {
		if change.Name == "kept" {
			t.Error("an untouched file counts as changed")
		}
		must(t, again.Apply("/m", change))
	}
	wantTree(t, again, "/m", map[string]string{"kept": "1", "edited": "3", "new/moved": "2"})
}

func TestAnInfoServesAsADirEntry(t *testing.T) {
	disk := vfs.New()
	must(t, disk.Put("/note", "four"))
	entries, err := disk.ReadDir("/")
	must(t, err)
	info, err := fs.DirEntry(entries[0]).Info()
	must(t, err)
	if info.Name() != "note" || info.Size() != 4 || !info.ModTime().Equal(sim.Epoch) || info.Sys() != nil {
		t.Errorf("got %+v", info)
	}
}

func TestARestoredDiskIsWholeEvenPastTheLimit(t *testing.T) {
	root := vfs.New().Snapshot()
	root.Children = map[string]vfs.File{"big": {Mode: 0o644, Data: make([]byte, vfs.MaxBytes+1)}}
	disk := vfs.Restore(root)
	if err := disk.Put("/more", "x"); !errors.Is(err, vfs.ErrFull) {
		t.Errorf("writing gave %v", err)
	}
	must(t, disk.Rename("/big", "/moved"), disk.RemoveAll("/moved"), disk.Put("/more", "x"))
}
