package browsertest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web"
)

const largeExercise = `title = %q
minutes = 10
scenario "s" {
  step "s" { run = "true" }
}
check "a" {
  goal      = "It applies"
  condition = true
  failure   = ""
}
check "b" {
  goal      = "After a change to ` + "`message`" + `, the page shows the new text"
  condition = true
  failure   = ""
}
`

const largeLesson = `---
title: Lesson
summary: Words.
minutes: 5
exercises: [%s]
---
`

const largeIndex = `format = 1
title  = "Large"
track "t" {
  lessons = [%s]
}
`

// largeCourse has 25 lessons of four exercises, each with the checks "a" and "b".
func largeCourse() *course.Course {
	content := fstest.MapFS{}
	exercises := fstest.MapFS{}
	titles := []string{
		"Mend a configuration that does not validate",
		"Ship a new boot script",
		"Keep the address",
		"Cut over with no failed request",
	}
	var lessons []string
	for lesson := range 25 {
		var ids []string
		for _, title := range titles {
			id := fmt.Sprint("exercise-", len(exercises))
			ids = append(ids, id)
			exercises[id+"/exercise.hcl"] = &fstest.MapFile{Data: fmt.Appendf(nil, largeExercise, title)}
		}
		id := fmt.Sprint("lesson-", lesson)
		lessons = append(lessons, quote(id))
		content["t/"+id+".md"] = &fstest.MapFile{Data: fmt.Appendf(nil, largeLesson, strings.Join(ids, ", "))}
	}
	content["course.hcl"] = &fstest.MapFile{Data: fmt.Appendf(nil, largeIndex, strings.Join(lessons, ", "))}
	return sure(course.Load(course.Source{Content: content, Exercises: exercises}))
}

// fillRoom adds learners who have each passed some way into the course, and are failing the next exercise.
func fillRoom(t testing.TB, config web.Config, learners int) {
	var group sync.WaitGroup
	for number := range learners {
		group.Go(func() {
			if err := addLearner(t.Context(), config, number); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func addLearner(ctx context.Context, config web.Config, number int) error {
	random := rand.New(rand.NewPCG(1, uint64(number)))
	name := fmt.Sprintf("Learner %03d", number)
	if number%7 == 6 {
		name += " with a long name"
	}
	learner, _, err := config.Workshop.Enrol(ctx, config.Workshop.Current().ID, name)
	if err != nil {
		return err
	}
	exercises := config.Course().Exercises
	reached := 30 + random.IntN(35) + random.IntN(35)
	for _, exercise := range exercises[:reached] {
		if skipped := random.IntN(12) == 0; skipped {
			continue
		}
		if err := config.Store.SetOverride(ctx, learner.ID, exercise.ID, store.OverridePassed, "seeded"); err != nil {
			return err
		}
	}
	failures := 1 + random.IntN(2)
	if stuck := random.IntN(12) == 11; stuck {
		failures += 3
	}
	failed := &verdict.Verdict{Status: verdict.Failed, Checks: []verdict.Check{{ID: "a", Passed: true}, {ID: "b"}}}
	for range failures {
		if _, err := config.Store.RecordAttempt(ctx, learner.ID, exercises[reached].ID, store.Files{}, failed); err != nil {
			return err
		}
	}
	if number%90 != 45 {
		return nil
	}
	return config.Store.RaiseHand(ctx, learner.ID, exercises[reached].ID, "The plan is empty, but the page is still the old one.")
}

func TestBoardOfALargeRoom(t *testing.T) {
	site, teacher := openWorkshop(t, Launch(t), largeCourse())
	teacher.Go("about:blank")
	fillRoom(t, site.Config, 300)
	teacher.Go(site.board)
	teacher.Sees("#board-head", "300 learners")
	teacher.Sees("#help li:first-child", "hand up")
	if elements := Eval[int](teacher, `document.querySelectorAll("*").length`); elements > 6000 {
		t.Errorf("the board has %d elements", elements)
	}
	teacher.Audit("teach-board")

	// An update keeps the filter and the focus.
	teacher.Fill("#find", "learner 29")
	sure(site.Workshop.Join(t.Context(), "", site.Workshop.Current().Code, "Learner 299b"))
	teacher.Sees("#learners", "Learner 299b")
	teacher.Until(`document.querySelectorAll("#learners tbody tr:not([hidden])").length == 11 && document.activeElement.id == "find"`)
	teacher.Hover("#learners tbody tr:not([hidden]) .cells", "")
	teacher.Sees(`.card[title^="5"]`, "Learner 290") // The middle column is the 50th or the 51st.
	teacher.Click("#learners tbody tr:not([hidden]) .cells")
	teacher.Sees("h1", "Learner 290")

	teacher.Go(site.board + "/projector")
	teacher.Audit("teach-projector")
}

// BenchmarkLargeRoom times the server's own share of the requests that a room of 300 repeats.
func BenchmarkLargeRoom(b *testing.B) {
	large := largeCourse()
	db := sure(store.Open(b.TempDir()))
	defer db.Close()
	config := web.Config{Course: func() *course.Course { return large }, Store: db, Workshop: sure(workshop.Open(b.Context(), db))}
	fillRoom(b, config, 300)
	invitation := sure(db.InviteInstructor(b.Context()))
	staffToken := sure(db.AcceptInvitation(b.Context(), invitation))
	joined := sure(config.Workshop.Join(b.Context(), "", config.Workshop.Current().Code, "Timed"))
	cookies := fmt.Sprintf("tfdojo_staff=%s; tfdojo_learner=%s", staffToken, joined.Token)
	server := web.New(config)
	now := time.Now()
	revision := 0
	db.Now = func() time.Time { return now }
	for _, each := range []struct{ name, method, path string }{
		{"board", http.MethodGet, "/teach"},
		{"poll", http.MethodGet, "/api/v1/room"},
		{"save", http.MethodPut, "/api/v1/exercises/exercise-0/draft"},
	} {
		b.Run(each.name, func(b *testing.B) {
			for b.Loop() {
				now = now.Add(20 * time.Millisecond) // This keeps one learner within their limit.
				body := fmt.Sprintf(`{"revision": %d, "files": {"main.tf": "%[1]d%3000s"}}`, revision, "")
				request := httptest.NewRequest(each.method, each.path, strings.NewReader(body))
				answer := httptest.NewRecorder()
				request.Header = http.Header{"Cookie": {cookies}, "Accept-Encoding": {"gzip"}}
				server.ServeHTTP(answer, request)
				if answer.Code != http.StatusOK {
					b.Fatal(answer.Code, answer.Body)
				}
				if each.method == http.MethodPut {
					revision++
				}
			}
		})
	}
}
