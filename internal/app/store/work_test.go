package store

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// kept lists a workspace's snapshots as "reason: text", newest first.
func kept(t *testing.T, s *Store, workspace string) []string {
	var texts []string
	for _, brief := range must(s.Snapshots(t.Context(), Local, workspace)) {
		whole := must(s.Snapshot(t.Context(), Local, workspace, brief.ID))
		texts = append(texts, fmt.Sprintf("%s: %s", whole.Reason, whole.Files["main.tf"]))
	}
	return texts
}

func TestStaleSaveKeepsBothTexts(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	same(t, Draft{}, must(s.Draft(ctx, Local, "x")))
	first := must(s.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("first tab")}, ""))
	same(t, 1, first.Revision)
	same(t, first, must(s.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("first tab")}, "")))

	for range 2 {
		newer, err := s.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("second tab")}, "")
		if !errors.Is(err, ErrStale) {
			t.Fatalf("got %v, want ErrStale", err)
		}
		same(t, first, newer)
	}
	must(s.ReplaceDraft(ctx, Local, "x", mainTF("starter"), nil, Reset))
	same(t, []string{"reset: first tab", "conflict: second tab"}, kept(t, s, "x"))
}

func TestWipingAFileKeepsItsText(t *testing.T) {
	const work = "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\nf = 6\ng = 7\nh = 8\n"
	for name, c := range map[string]struct {
		edit Files
		want []string
	}{
		"typed over": {mainTF("x"), []string{"replaced: " + work}},
		"no files":   {Files{}, []string{"replaced: " + work}},
		"cut in two": {mainTF(work[:len(work)/2]), nil},
		"formatted":  {mainTF(strings.ReplaceAll(work, " = ", "   = ")), nil},
		"renamed":    {Files{"other.tf": work}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			must(s.SaveDraft(t.Context(), Local, "x", Draft{Files: mainTF(work)}, ""))
			must(s.SaveDraft(t.Context(), Local, "x", Draft{Files: c.edit, Revision: 1}, ""))
			same(t, c.want, kept(t, s, "x"))
		})
	}
}

func TestExamplesDoNotPushWorkOutOfTheHistory(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	must(s.SaveDraft(ctx, Local, Playground, Draft{Files: mainTF("my project")}, ""))
	var opened Draft
	for i := range MaxSnapshots + 1 {
		opened = must(s.StartOver(ctx, Local, Playground, mainTF(fmt.Sprint("example ", i)), nil)).Draft
	}
	must(s.SaveDraft(ctx, Local, Playground, Draft{Files: mainTF("an example, edited"), Revision: opened.Revision}, ""))
	must(s.StartOver(ctx, Local, Playground, mainTF("a template"), nil))
	same(t, []string{"replaced: an example, edited", "replaced: my project"}, kept(t, s, Playground))

	home := open(t)
	importText(t, home, exported(t, s, Learner{ID: Local}))
	same(t, mainTF("a template"), must(home.Draft(ctx, Local, Playground)).Files)
}

func TestOneOfManySavesWinsAndNoneIsLost(t *testing.T) {
	s := open(t)
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			_, err := s.SaveDraft(t.Context(), Local, "x", Draft{Files: mainTF(fmt.Sprint(i))}, "")
			if err != nil && !errors.Is(err, ErrStale) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	same(t, 1, must(s.Draft(t.Context(), Local, "x")).Revision)
	same(t, 19, len(kept(t, s, "x")))
}

func TestProgressFollowsAttempts(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	after := func(v *verdict.Verdict) Progress {
		must(s.RecordAttempt(ctx, Local, "x", mainTF(""), v))
		return must(s.ExerciseProgress(ctx, Local, "x"))
	}
	same(t, map[string]int{"invalid": 1}, after(&verdict.Verdict{Status: verdict.Invalid}).Failing)
	after(verdictOf("a", "b"))
	advanced := after(verdictOf("b"))
	stalled := after(verdictOf("b"))
	same(t, map[string]int{"b": 3}, stalled.Failing)
	same(t, advanced.ActiveAt, stalled.AdvancedAt)
	same(t, false, stalled.Passed())

	after(verdictOf())
	last := after(verdictOf("a"))
	same(t, true, last.Passed())
	same(t, 6, last.Attempts)

	check(t, s.SetOverride(ctx, Local, "x", OverrideFailed, "copied"))
	same(t, false, after(verdictOf()).Passed())
}

func TestHistoryIsBoundedButKeepsTheFirstPass(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	must(s.RecordAttempt(ctx, Local, "x", mainTF("oldest"), verdictOf("a")))
	pass := must(s.RecordAttempt(ctx, Local, "x", mainTF("pass"), verdictOf()))
	var group sync.WaitGroup
	for i := range MaxAttempts + 5 {
		group.Go(func() { must(s.RecordAttempt(ctx, Local, "x", mainTF(""), verdictOf("a"))) })
		if i < MaxSnapshots+5 {
			group.Go(func() { must(s.ReplaceDraft(ctx, Local, "x", mainTF(fmt.Sprint(i)), nil, Restore)) })
		}
	}
	group.Wait()
	attempts := must(s.Attempts(ctx, Local, "x"))
	same(t, MaxAttempts+1, len(attempts))
	same(t, pass.ID, attempts[MaxAttempts].ID)
	same(t, MaxAttempts+7, must(s.ExerciseProgress(ctx, Local, "x")).Attempts)
	same(t, MaxSnapshots, len(kept(t, s, "x")))

	for range 3 {
		must(s.RecordAttempt(ctx, Local, "large", mainTF(strings.Repeat("x", MaxAttemptBytes*2/5)), verdictOf("a")))
	}
	same(t, 2, len(must(s.Attempts(ctx, Local, "large"))))
}

func TestLab(t *testing.T) {
	s := open(t)
	ctx := t.Context()
	typed := must(s.SaveDraft(ctx, Local, "x", Draft{Files: mainTF("typed")}, ""))
	edit := LabEdit{Draft: &Draft{Files: mainTF("by sed"), Revision: typed.Revision}}
	draft := must(s.SaveLab(ctx, Local, "x", Lab{World: []byte("one")}, edit))
	same(t, 2, draft.Revision)

	if _, err := s.SaveLab(ctx, Local, "x", Lab{World: []byte("from another tab")}, LabEdit{}); !errors.Is(err, ErrStale) {
		t.Errorf("got %v, want ErrStale", err)
	}
	lab := must(s.Lab(ctx, Local, "x"))
	same(t, "one", string(lab.World))

	// The learner went on typing while this command ran.
	for range MaxConsoleCommands + 1 {
		lab.History = append(lab.History, Command{Command: "ls", Output: strings.Repeat("a line\n", 1000)})
	}
	same(t, draft, must(s.SaveLab(ctx, Local, "x", lab, LabEdit{Draft: &Draft{Files: mainTF("late"), Revision: typed.Revision}})))
	same(t, []string{"conflict: late", "console: typed"}, kept(t, s, "x"))
	history := must(s.Lab(ctx, Local, "x")).History
	same(t, MaxConsoleCommands, len(history))
	same(t, Command{Command: "ls"}, history[0])
	same(t, lab.History[0], history[len(history)-1])

	check(t, s.ResetLab(ctx, Local, "x"))
	same(t, Lab{Revision: 3}, must(s.Lab(ctx, Local, "x")))
}

func TestAFloodLeavesEarlierOutput(t *testing.T) {
	history := History{{Output: "earlier\n"}, {Output: strings.Repeat("y\n", MaxConsoleOutput)}}.trimmed()
	same(t, "earlier\n", history[0].Output)
	same(t, true, strings.HasPrefix(history[1].Output, cutNote+"y\n") && len(history[1].Output) <= MaxCommandOutput)
}

func TestTrimmedHistoryKnowsItsFiles(t *testing.T) {
	var history History
	for range MaxConsoleCommands + 5 {
		history = history.Add(Command{Files: mainTF("same")})
	}
	same(t, Files(nil), history[1].Files)
	same(t, mainTF("same"), history.trimmed().FilesAt(0))
}

func TestSearch(t *testing.T) {
	index := must(NewIndex([]Document{
		{Kind: "lesson", Title: "Templates", URL: "/a", Text: "Changing user_data <b> replaces nothing. Café."},
		{Kind: "lesson", Title: "Changing user data", URL: "/b", Text: "The instance stops and starts."},
		{Kind: "error", Title: "Cycle", URL: "/c"},
		{Kind: "exercise", Title: "Groups", URL: "/d", Text: "The error names a cycle of groups."},
	}))
	defer index.Close()
	for typed, want := range map[string]string{
		"user_data": "/b/a", "REPLACED": "/a", "insta": "/b", "cafe": "/a", "x.y, x.b": "/a",
		"│ Error: Cycle": "/c/d", "Error: Cycle: groups.one, groups.two": "/c/d", "cycle": "/c/d", "bicycle": "",
		"": "", `"`: "", `title:x OR NEAR(* ^`: "", "_": "", "'; DROP TABLE documents; --": "",
	} {
		got := ""
		for _, result := range must(index.Search(t.Context(), typed, nil)) {
			got += result.URL
		}
		if got != want {
			t.Errorf("%q finds %q, want %q", typed, got, want)
		}
	}
	results := must(index.Search(t.Context(), "user", []string{"/b"}))
	same(t, 1, len(results))
	same(t, []Fragment{{"Changing ", false}, {"user", true}, {"_data <b> replaces nothing. Café.", false}}, results[0].Snippet)
}
