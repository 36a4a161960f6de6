package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var fixtureSettings = Settings{
	Agenda: []Step{{Lesson: "lesson", Exercises: []string{"done", "begun"}, Note: "Ask.", Released: true}, {Title: "Break", Minutes: 15}},
	Notes:  "Notes.", WithholdSolutions: true, Announcement: "Hello.", Shown: 4,
	TimerLabel: "Break", TimerEndsAt: time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC),
}

// testdata/v1 has a row in every table of the first schema, and must never be written again.
// Its labs hold no real world: package upgrade has those.
func TestTheFirstSchemaOpensWhole(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	file := string(must(os.ReadFile(filepath.Join(dir, "progress.json"))))
	s := openAt(t, dir)
	same(t, must(ReadArchive(strings.NewReader(file))), must(ReadArchive(strings.NewReader(exported(t, s, Learner{ID: Local})))))
	checkFixtureRoom(t, s)

	fresh := open(t)
	same(t, Imported{Drafts: 2, Attempts: 3, Lessons: 1}, importText(t, fresh, file))
	same(t, must(s.Progress(t.Context(), Local)), must(fresh.Progress(t.Context(), Local)))
	same(t, []string{"reset: # first try\r\n"}, kept(t, fresh, "done"))
}

func checkFixtureRoom(t *testing.T, s *Store) {
	ctx := t.Context()
	room := must(s.Rooms(ctx))[0]
	same(t, Room{1, "Fixture room", "BCD234", RoomClosed, room.CreatedAt, fixtureSettings}, room)
	member := must(s.LearnerByRecoveryCode(ctx, "RECOVERYCODE"))
	same(t, "Learner 学习者", member.Name)
	same(t, "Why?", member.Hand.Message)
	same(t, Session{RoleLearner, room.ID, member.ID}, must(s.Session(ctx, "TOKEN")))
	same(t, "Read the plan.", must(s.Notes(ctx, member.ID))[0].Text)
	same(t, 3, len(must(s.RoomProgress(ctx, room.ID))))
	same(t, mainTF("# wrong"), must(s.RoomAttempt(ctx, room.ID, room.Shown)).Files)
	lab := must(s.Lab(ctx, member.ID, Playground))
	same(t, []Command{{Command: "false", Output: "output\n", Exit: 1}}, lab.History)
}
