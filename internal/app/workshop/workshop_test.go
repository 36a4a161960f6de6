package workshop

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// testCourse has the lessons "one" (exercises x, a stretch, and y) and "two" (z, which takes 20 minutes).
func testCourse() *course.Course {
	file := func(format string, args ...any) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, format, args...)}
	}
	const lesson = "---\ntitle: Lesson\nsummary: Words.\nminutes: 10\nexercises: [%s]\n---\n"
	const exercise = `title = "Exercise"
%s
scenario "s" {
  step "s" { run = "true" }
}
check "a" {
  goal      = "Goal a"
  condition = true
  failure   = ""
}
`
	return must(course.Load(course.Source{
		Content: fstest.MapFS{
			"course.hcl": file("format = 1\ntitle = \"Test\"\ntrack \"t\" {\n  lessons = [\"one\", \"two\"]\n}\n"),
			"t/one.md":   file(lesson, "x, stretch, y"), "t/two.md": file(lesson, "z"),
		},
		Exercises: fstest.MapFS{
			"x/exercise.hcl": file(exercise, "minutes = 5"), "stretch/exercise.hcl": file(exercise, "minutes = 5\nstretch = true"),
			"y/exercise.hcl": file(exercise, "minutes = 5"), "z/exercise.hcl": file(exercise, "minutes = 20"),
		},
	}))
}

// openWorkshop returns a workshop whose clock moves only when the test moves it.
func openWorkshop(t *testing.T) (*Workshop, *time.Time) {
	db := must(store.Open(t.TempDir()))
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	t.Cleanup(func() { must(0, db.Close()) })
	db.Now = func() time.Time { return now }
	return must(Open(t.Context(), db)), &now
}

func TestNames(t *testing.T) {
	for typed, want := range map[string]string{
		"  Zoe\u0308 \t Ng\n": "Zoë Ng", "李小龍": "李小龍", "می\u200cرا": "می\u200cرا", "🦊": "🦊", "a\u202eb\u200b\x00": "ab", "a\u00a0b": "a b",
		"": "", " \u200b\u200d ": "", strings.Repeat("é", MaxName): strings.Repeat("é", MaxName), strings.Repeat("é", MaxName+1): "",
	} {
		if got, err := cleanName(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestCodeIgnoresHowItIsTyped(t *testing.T) {
	for _, typed := range []string{"BCD234", " bcd 234\n", "bCd-234", "ｂｃｄ　２３４"} {
		same(t, "BCD234", cleanCode(typed))
	}
}

func TestGuessesComeBack(t *testing.T) {
	w, now := openWorkshop(t)
	for range guessBurst {
		_, _ = w.Join(t.Context(), "address", "wrong", "Name")
	}
	if _, err := w.Join(t.Context(), "address", w.Current().Code, "Name"); !errors.Is(err, errGuessing) {
		t.Errorf("got %v", err)
	}
	*now = now.Add(time.Second)
	must(w.Join(t.Context(), "address", w.Current().Code, "Name"))
}

func TestRestartKeepsTheRoomUnlessItIsArchived(t *testing.T) {
	w, _ := openWorkshop(t)
	for _, status := range []store.RoomStatus{store.RoomOpen, store.RoomClosed, store.RoomArchived} {
		first := w.Rooms()[0]
		must(0, w.Change(t.Context(), first.ID, func(r *store.Room) error { r.Status = status; return nil }))
		same(t, status != store.RoomArchived, must(Open(t.Context(), w.store)).Current().Code == first.Code)
	}
}

func TestStuckAreListedMostUrgentFirst(t *testing.T) {
	w, now := openWorkshop(t)
	ctx := t.Context()
	room := w.Current()
	join := func(name string) store.LearnerID { return must(w.Join(ctx, "", room.Code, name)).Learner.ID }
	try := func(who store.LearnerID, exercise string, status verdict.Status, times int) {
		for range times {
			graded := &verdict.Verdict{Status: status, Checks: []verdict.Check{{ID: "a", Passed: status == verdict.Passed}}}
			must(w.store.RecordAttempt(ctx, who, exercise, store.Files{}, graded))
		}
	}
	try(join("went home"), "x", verdict.Failed, 9)
	back := join("back from lunch")
	try(back, "x", verdict.Failed, 1)
	*now = now.Add(time.Hour)

	staring := join("staring at the starter")
	patient := join("on a long exercise")
	must(0, w.store.RaiseHand(ctx, join("z first hand"), "", ""))
	for range 11 {
		w.See(staring, "x")
		w.See(patient, "z")
		*now = now.Add(time.Minute)
	}
	w.See(staring, "x")
	w.See(patient, "z")
	w.See(back, "x")
	must(0, w.store.RaiseHand(ctx, join("a second hand"), "", ""))
	try(join("failed twice"), "x", verdict.Failed, 2)
	try(join("invalid thrice"), "x", verdict.Invalid, 3)
	try(join("failed often"), "x", verdict.Failed, 6)
	movedOn := join("moved on and passed")
	try(movedOn, "x", verdict.Failed, 5)
	*now = now.Add(time.Second)
	try(movedOn, "y", verdict.Passed, 1)

	class := must(w.Class(ctx, room, testCourse()))
	var got []string
	for _, stuck := range class.Stuck() {
		got = append(got, fmt.Sprint(stuck.Name, ": ", *stuck.Trouble))
	}
	same(t, []string{
		"z first hand: { 0 0s}", "a second hand: { 0 0s}", "failed often: {Goal a 6 0s}", "staring at the starter: { 0 11m1s}",
		"invalid thrice: {The files are valid 3 0s}",
	}, got)
	x := class.Exercises[0]
	tally := fmt.Sprintf("%d passed, %d trying, %d failing %s", x.Passed, x.Trying, x.Failing, x.Goal)
	same(t, "0 passed, 6 trying, 5 failing Goal a", tally)
	same(t, 1, class.Exercises[2].Passed)
}

func TestAgendas(t *testing.T) {
	current := testCourse()
	steps := ReadySteps(current, course.Agenda{Steps: []course.AgendaStep{
		{Title: "Welcome", Minutes: 10}, {Lesson: "one", Exercises: 2, Note: "Ask."},
	}})
	same(t, []store.Step{
		{Title: "Welcome", Minutes: 10},
		{Lesson: "one", Exercises: []string{"x", "y"}, Note: "Ask.", Released: true},
	}, steps)
	same(t, 30, Resolve(current, steps).Minutes())

	same(t, []store.Step{
		steps[0], {Lesson: "one", Note: "Ask.", Released: true}, {Lesson: "two", Exercises: []string{"z"}},
	}, Choose(current, steps, []string{"one", "nope"}, []string{"z"}))
	same(t, nil, Choose(current, steps, nil, nil))
}

func TestBuiltInAgendasNameRealLessons(t *testing.T) {
	agendas, problems := must(course.Load(course.Builtin())).Agendas()
	same(t, nil, problems)
	same(t, 2, len(agendas))
}

func TestSpreadsheetCellsAreNeverFormulas(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)",
		"\t=1": "'\t=1", "＝1": "'＝1", "a;=1": "a;'=1", "a\n=1": "a\n'=1",
		"Anne-Marie": "Anne-Marie", "a=b": "a=b",
	} {
		same(t, want, asText(cell))
	}
}
