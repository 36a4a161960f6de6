package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/dev/fixture"
)

// openAt opens dir with a clock that moves a second at each reading.
func openAt(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	var mu sync.Mutex
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	s.Now = func() time.Time {
		mu.Lock()
		defer mu.Unlock()
		now = now.Add(time.Second)
		return now
	}
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func open(t testing.TB) *Store { return openAt(t, t.TempDir()) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(verdict.Check{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func mainTF(text string) Files { return Files{"main.tf": text} }

// verdictOf has the checks "a" and "b", and fails those named.
func verdictOf(failed ...string) *verdict.Verdict {
	v := &verdict.Verdict{Status: verdict.Passed, Diagnostics: []verdict.Diagnostic{}, Advice: []verdict.Advice{}}
	for _, id := range []string{"a", "b"} {
		passed := !strings.Contains(strings.Join(failed, ""), id)
		v.Checks = append(v.Checks, verdict.Check{ID: id, Goal: "Goal " + id, Passed: passed})
		if !passed {
			v.Status = verdict.Failed
		}
	}
	return v
}

func TestDataFolderMayHaveAnyName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my données #1 100%")
	must(openAt(t, dir).SaveDraft(t.Context(), Local, "x", Draft{Files: mainTF("a")}, ""))
	must(os.Stat(filepath.Join(dir, FileName)))
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	s := must(Open(dir))
	check(t, s.exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`))
	check(t, s.Close())
	before := must(os.ReadFile(filepath.Join(dir, FileName)))

	if _, err := Open(dir); !errors.Is(err, ErrNewer) {
		t.Fatalf("got %v, want ErrNewer", err)
	}
	if !bytes.Equal(before, must(os.ReadFile(filepath.Join(dir, FileName)))) {
		t.Error("the file was changed")
	}
}

func TestFileThatIsNoDatabaseIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	text := []byte(strings.Repeat("hello\n", 200))
	check(t, os.WriteFile(path, text, 0o600))
	if _, err := Open(filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), "not a database") {
		t.Errorf("got %v", err)
	}
	same(t, text, must(os.ReadFile(path)))
}

func TestFullDiskLosesNothingAndRecovers(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	saved := must(s.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("small")}, ""))
	must(s.writer.db.Exec(`PRAGMA max_page_count = 1`))

	large := Draft{Files: mainTF(strings.Repeat("x", 100_000)), Revision: saved.Revision}
	if _, err := s.SaveDraft(ctx, Local, "x", large, ""); !errors.Is(err, ErrDiskFull) {
		t.Fatalf("got %v, want ErrDiskFull", err)
	}
	same(t, saved, must(s.Draft(ctx, Local, "x")))

	must(s.writer.db.Exec(`PRAGMA max_page_count = 1000000`))
	same(t, large.Files, must(s.SaveDraft(ctx, Local, "x", large, "")).Files)
}

func TestFailedWriteTakesNoOtherWithIt(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	room := must(s.CreateRoom(ctx, "Room", "CODE"))
	var group sync.WaitGroup
	for i := range 100 {
		group.Go(func() {
			// Two want each name, and they tend to share a commit.
			if _, err := s.AddLearner(ctx, room.ID, fmt.Sprint(i/2), fmt.Sprint(i)); err != nil && !errors.Is(err, ErrTaken) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	same(t, 50, must(s.CountLearners(ctx, room.ID)))
}

func TestBackupNeverOverwrites(t *testing.T) {
	dir := t.TempDir()
	openAt(t, dir)
	if err := Backup(t.Context(), dir, filepath.Join(dir, FileName)); !errors.Is(err, os.ErrExist) {
		t.Errorf("got %v", err)
	}
}

func TestFilesHoldNoTokenAndNothingOfADeletedRoom(t *testing.T) {
	dir := t.TempDir()
	ctx := t.Context()
	s := openAt(t, dir)
	onDisk := func(text string) bool {
		for _, name := range fixture.Glob(t, filepath.Join(dir, FileName+"*")) {
			if bytes.Contains(must(os.ReadFile(name)), []byte(text)) {
				return true
			}
		}
		return false
	}
	room := must(s.CreateRoom(ctx, "Room", "CODE"))
	who := must(s.AddLearner(ctx, room.ID, "private-name", "RECOVERYCODE"))
	token := must(s.StartSession(ctx, Session{RoleLearner, room.ID, who.ID}))
	for _, secret := range []string{token, "RECOVERYCODE", must(s.InviteInstructor(ctx)), must(s.InviteAssistant(ctx, room.ID))} {
		if onDisk(secret) {
			t.Errorf("%s is stored as it is", secret)
		}
	}
	must(s.SaveDraft(ctx, who.ID, "x", Draft{Files: mainTF("private-draft")}, ""))
	must(s.ReplaceDraft(ctx, who.ID, "x", mainTF("private-later"), nil, Reset))
	must(s.RecordAttempt(ctx, who.ID, "x", mainTF("private-attempt"), verdictOf()))
	must(s.SaveLab(ctx, who.ID, "x", Lab{World: []byte("private-world")}, LabEdit{}))
	check(t, s.AddNote(ctx, who.ID, "private-note"))
	same(t, true, onDisk("private-"))

	check(t, s.DeleteRoom(ctx, room.ID))
	same(t, false, onDisk("private-"))
	if _, err := s.Session(ctx, token); !errors.Is(err, ErrNotFound) {
		t.Errorf("the session outlived its room: %v", err)
	}
}

func TestInvitationWorksOnce(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	earlier := must(s.InviteInstructor(ctx))
	later := must(s.InviteInstructor(ctx))
	token := must(s.AcceptInvitation(ctx, later))
	for _, spent := range []string{earlier, later, ""} {
		if _, err := s.AcceptInvitation(ctx, spent); !errors.Is(err, ErrNotFound) {
			t.Errorf("got %v", err)
		}
	}
	must(s.InviteInstructor(ctx))
	same(t, Session{Role: RoleInstructor, Learner: Local}, must(s.Session(ctx, token)))
}
