package folder_test

import (
	"errors"
	"os"
	"runtime"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFolder(t *testing.T) folder.Folder { return folder.Folder{Root: t.TempDir(), Dir: "."} }

func run(t *testing.T, place folder.Folder, script string) *folder.Outcome {
	t.Helper()
	outcome, err := place.Run(folder.Request{Script: lab.Script{Text: script}})
	must(t, err)
	return outcome
}

func TestOfTwoCommandsAtOnceOnlyTheFirstIsKept(t *testing.T) {
	place := newFolder(t)
	first := run(t, place, "echo first >note")
	second := run(t, place, "echo second >note")
	must(t, place.Save(first))
	if err := place.Save(second); !errors.Is(err, folder.ErrChanged) {
		t.Errorf("the second got %v", err)
	}
	if got := run(t, place, "cat note").Output; string(got) != "first\n" {
		t.Errorf("the note is %q", got)
	}
}

func TestALabWithoutItsHomeStillShowsTheFolder(t *testing.T) {
	place := newFolder(t)
	must(t, os.WriteFile(place.Path("note"), []byte("real\n"), 0o644))
	world := lab.New()
	must(t, world.Workstation.RemoveAll(lab.Home))
	encoded, err := world.Encode()
	must(t, err)
	must(t, place.Save(&folder.Outcome{Lab: []byte(`{"world":` + string(encoded) + `}`), Before: run(t, place, "").Before}))
	if got := run(t, place, "touch ~/mine && cat note").Output; string(got) != "real\n" {
		t.Errorf("got %q", got)
	}
}

func TestACopyThatARealFileDisplacesIsBackedUp(t *testing.T) {
	place := newFolder(t)
	must(t, os.Mkdir(place.Path("notes"), 0o755))
	must(t, place.Save(run(t, place, "echo mine >notes/first")))
	must(t, os.Remove(place.Path("notes")))
	must(t, os.WriteFile(place.Path("notes"), nil, 0o644))
	must(t, place.Save(run(t, place, "true")))
	if kept, err := os.ReadFile(place.Path(".tfdojo/replaced/1/notes/first")); string(kept) != "mine\n" {
		t.Errorf("the backup is %q: %v", kept, err)
	}
}

func TestALinkToADeviceOutsideIsListed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a link needs a privilege there")
	}
	place := newFolder(t)
	must(t, os.Symlink(os.DevNull, place.Path("device")))
	if got := run(t, place, "ls").Output; string(got) != "device\n" {
		t.Errorf("got %q", got)
	}
}
