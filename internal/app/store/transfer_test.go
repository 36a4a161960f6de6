package store

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// exported is a learner's progress file, without what differs from one export or database to the next.
func exported(t testing.TB, s *Store, who Learner) string {
	archive := must(s.Export(t.Context(), who))
	archive.ExportedAt = time.Time{}
	return string(must(json.MarshalIndent(archive, "", " ")))
}

func importText(t testing.TB, s *Store, text string) Imported {
	return must(s.Import(t.Context(), Local, must(ReadArchive(strings.NewReader(text)))))
}

func TestImportMergesAndLosesNeitherSide(t *testing.T) {
	home := open(t)
	away := open(t)
	ctx := t.Context()
	must(home.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("home, earlier")}, ""))
	must(home.RecordAttempt(ctx, Local, "x", mainTF("home"), verdictOf("a")))
	must(away.SaveDraft(ctx, Local, "y", Draft{Files: mainTF("away, earlier")}, ""))
	must(away.RecordAttempt(ctx, Local, "x", mainTF("away"), verdictOf()))
	must(away.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("away, later")}, ""))
	must(home.SaveDraft(ctx, Local, "y", Draft{Files: mainTF("home, later")}, ""))
	check(t, away.MarkRead(ctx, Local, "lesson"))

	file := exported(t, away, Learner{ID: Local})
	same(t, Imported{Drafts: 1, Attempts: 1, Lessons: 1}, importText(t, home, file))
	same(t, Imported{}, importText(t, home, file))

	x := must(home.Draft(ctx, Local, "x"))
	same(t, mainTF("away, later"), x.Files)
	same(t, 2, x.Revision)
	same(t, []string{"import: home, earlier"}, kept(t, home, "x"))
	same(t, mainTF("home, later"), must(home.Draft(ctx, Local, "y")).Files)
	same(t, []string{"import: away, earlier"}, kept(t, home, "y"))
	progress := must(home.ExerciseProgress(ctx, Local, "x"))
	same(t, true, progress.Passed())
	same(t, 2, progress.Attempts)
}

func TestReadArchive(t *testing.T) {
	const head = `{"format": "tfdojo-progress", "version": 1, `
	for _, c := range []struct{ text, want string }{
		{"", "not a tfdojo progress file"},
		{"hello", "not a tfdojo progress file"},
		{`{"version": 1}`, "not a tfdojo progress file"},
		{head + `"exercises": {"x"`, "not a whole one"},
		{`{"format": "tfdojo-progress", "version": 2, "exercises": []}`, "newer tfdojo"},
		{head + `"exercises": {"../x": {}}}`, `exercise "../x" is damaged`},
		{head + `"exercises": {"x": {"attempts": [{"files": {}, "created_at": "2026-01-01T00:00:00Z"}]}}}`, "damaged"},
		{head + `"exercises": {"x": {"progress": {"hints": {"a": -1}}}}}`, "damaged"},
		{head + `"playground": {"draft": {"updated_at": "2026-01-01T00:00:00Z", "files": {"a": "` + big + `"}}}}`, "damaged"},
	} {
		if _, err := ReadArchive(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.70s: got %v, want %q", c.text, err, c.want)
		}
	}
	named := head + `"name": "Zoë"}`
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(named))
	for _, saved := range []string{named, "\uFEFF" + named + "\r\n", utf16} {
		same(t, "Zoë", must(ReadArchive(strings.NewReader(saved))).Name)
	}
}

var big = strings.Repeat("x", 1<<20)

// Any file that is accepted imports without error, adds nothing the second time, and exports as a file that is accepted.
func FuzzImport(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1/progress.json")))
	f.Add([]byte(`{"format":"tfdojo-progress","version":1,"exercises":{"x":{"progress":{"attempts":7,"failing":{"a":-1}}}}}`))
	f.Add([]byte(`{"format":"tfdojo-progress","version":1,` +
		`"playground":{"draft":{"files":{"\u0000":"\ud800"},"updated_at":"1970-01-01T00:00:01.0009Z"}}}`))
	s := open(f)
	room := must(s.CreateRoom(f.Context(), "Room", "CODE"))
	f.Fuzz(func(t *testing.T, file []byte) {
		archive, err := ReadArchive(bytes.NewReader(file))
		if err != nil {
			return
		}
		who := must(s.AddLearner(t.Context(), room.ID, "Learner", "code"))
		defer func() { check(t, s.exec(t.Context(), `DELETE FROM learners WHERE id = ?`, who.ID)) }()
		must(s.Import(t.Context(), who.ID, archive))
		same(t, Imported{}, must(s.Import(t.Context(), who.ID, archive)))
		must(ReadArchive(strings.NewReader(exported(t, s, who))))
	})
}
