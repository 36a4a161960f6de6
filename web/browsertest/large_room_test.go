package browsertest

import (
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

// largeCourse has 25 lessons of four exercises, each with the checks "a" and "b".
func largeCourse() *course.Course {
	content := fstest.MapFS{}
	exercises := fstest.MapFS{}
	titles := []string{"Mend a configuration that does not validate", "Ship a new boot script", "Keep the address", "Cut over with no failed request"}
	var lessons []string
	for l := range 25 {
		var ids []string
		for e, title := range titles {
			ids = append(ids, fmt.Sprint("exercise-", l*4+e))
			exercises[ids[e]+"/exercise.hcl"] = &fstest.MapFile{Data: fmt.Appendf(nil, `title = %q
minutes = 10
scenario "s" {
  step "s" { run = "true" }
}
`+strings.Repeat("check %q {\n goal = %q\n condition = true\n failure = \"\"\n}\n", 2), title,
				"a", "It applies", "b", "After a change to `message`, the page shows the new text")}
		}
		lessons = append(lessons, fmt.Sprintf(`"lesson-%d"`, l))
		content[fmt.Sprintf("t/lesson-%d.md", l)] = &fstest.MapFile{
			Data: fmt.Appendf(nil, "---\ntitle: Lesson\nsummary: Words.\nminutes: 5\nexercises: [%s]\n---\n", strings.Join(ids, ", ")),
		}
	}
	content["course.hcl"] = &fstest.MapFile{Data: fmt.Appendf(nil, "format = 1\ntitle = \"Large\"\ntrack \"t\" {\n lessons = [%s]\n}\n", strings.Join(lessons, ", "))}
	return sure(course.Load(course.Source{Content: content, Exercises: exercises}))
}

// fillRoom adds learners who have each passed some way into the course, and are failing the next exercise.
func fillRoom(t testing.TB, config web.Config, learners int) {
	ctx := t.Context()
	room := config.Workshop.Current().ID
	exercises := config.Course().Exercises
	failed := &verdict.Verdict{Status: verdict.Failed, Checks: []verdict.Check{{ID: "a", Passed: true}, {ID: "b"}}}
	var group sync.WaitGroup
	for i := range learners {
		group.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(i)))
			who, _, err := config.Workshop.Enrol(ctx, room, fmt.Sprintf("Learner %03d%s", i, strings.Repeat(" with a long name", i%7/6)))
			sure(0, err)
			reached := 30 + random.IntN(35) + random.IntN(35)
			for _, exercise := range exercises[:reached] {
				if random.IntN(12) > 0 {
					sure(0, config.Store.SetOverride(ctx, who.ID, exercise.ID, store.OverridePassed, "seeded"))
				}
			}
			for range 1 + random.IntN(2) + random.IntN(12)/11*3 {
				sure(config.Store.RecordAttempt(ctx, who.ID, exercises[reached].ID, store.Files{}, failed))
			}
			if i%90 == 45 {
				sure(0, config.Store.RaiseHand(ctx, who.ID, exercises[reached].ID, "The plan is empty, but the page is still the old one."))
			}
		})
	}
	group.Wait()
}

func TestBoardOfALargeRoom(t *testing.T) {
	v, teacher := openVenue(t, Launch(t), largeCourse())
	teacher.Go("about:blank")
	fillRoom(t, v.Config, 300)
	teacher.Go(v.board)
	teacher.Sees("#board-head", "300 learners")
	teacher.Sees("#help li:first-child", "hand up")
	if elements := Eval[int](teacher, `document.querySelectorAll("*").length`); elements > 6000 {
		t.Errorf("the board has %d elements", elements)
	}
	teacher.Audit("teach-board")

	// An update keeps the filter and the focus.
	teacher.Fill("#find", "learner 29")
	sure(v.Workshop.Join(t.Context(), "", v.Workshop.Current().Code, "Learner 299b"))
	teacher.Sees("#learners", "Learner 299b")
	teacher.Until(`document.querySelectorAll("#learners tbody tr:not([hidden])").length == 11 && document.activeElement.id == "find"`)
	teacher.Click("#learners tbody tr:not([hidden]) .strip")
	teacher.Sees("h1", "Learner 290")

	teacher.Go(v.board + "/projector")
	teacher.Audit("teach-projector")
}

// BenchmarkLargeRoom times the server's own share of the requests that a room of 300 repeats.
func BenchmarkLargeRoom(b *testing.B) {
	large := largeCourse()
	db := sure(store.Open(b.TempDir()))
	defer db.Close()
	config := web.Config{Course: func() *course.Course { return large }, Store: db, Workshop: sure(workshop.Open(b.Context(), db))}
	fillRoom(b, config, 300)
	cookies := fmt.Sprintf("tfdojo_staff=%s; tfdojo_learner=%s", sure(db.AcceptInvitation(b.Context(), sure(db.InviteInstructor(b.Context())))),
		sure(config.Workshop.Join(b.Context(), "", config.Workshop.Current().Code, "Timed")).Token)
	server := web.New(config)
	now := time.Now()
	revision := 0
	db.Now = func() time.Time { return now }
	for _, each := range [][3]string{
		{"board", "GET", "/teach"}, {"poll", "GET", "/api/v1/room"}, {"save", "PUT", "/api/v1/exercises/exercise-0/draft"},
	} {
		b.Run(each[0], func(b *testing.B) {
			for b.Loop() {
				now = now.Add(20 * time.Millisecond) // This keeps one learner within their limit.
				body := fmt.Sprintf(`{"revision": %d, "files": {"main.tf": "%[1]d%3000s"}}`, revision, "")
				request := httptest.NewRequest(each[1], each[2], strings.NewReader(body))
				answer := httptest.NewRecorder()
				request.Header = http.Header{"Cookie": {cookies}, "Accept-Encoding": {"gzip"}}
				server.ServeHTTP(answer, request)
				if answer.Code != http.StatusOK {
					b.Fatal(answer.Code, answer.Body)
				}
				if each[1] == http.MethodPut {
					revision++
				}
			}
		})
	}
}
