package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web"
	"github.com/tfdojo/tfdojo/web/teach"
)

// workshopSite is a site in workshop mode. Config is that of its latest start.
type workshopSite struct {
	*Site
	web.Config
	board string
}

// openWorkshop returns a new site, and its instructor's tab on the board.
func openWorkshop(t *testing.T, browser *Browser, served *course.Course) (*workshopSite, *Tab) {
	site := &workshopSite{}
	site.Site = Serve(t, served, func(config *web.Config) {
		config.Workshop = sure(workshop.Open(t.Context(), config.Store))
		site.Config = *config
	})
	site.board = fmt.Sprint(site.URL, "/teach/rooms/", site.Workshop.Current().ID)
	invitation := sure(site.Store.InviteInstructor(t.Context()))
	return site, browser.Open(teach.EnterURL(site.URL, invitation))
}

func TestWorkshopInBrowsersThroughARestart(t *testing.T) {
	browser := Launch(t)
	site, teacher := openWorkshop(t, browser, Course(t, "../testdata/server/course.txtar"))
	teacher.Until("!isSecureContext")
	board := site.board
	code := teacher.Text("#board-head .room-code")
	teacher.ClickText("nav a", "Agenda")
	teacher.Click("[name=agenda][value=short]")
	teacher.Sees("#agenda-total", "35 min")
	teacher.Audit("teach-agenda")
	teacher.Go(board)

	var learners []*Tab
	var recovery string
	for i, name := range []string{"Learner One", "学习者", "<img src=x onerror=alert(1)>"} {
		tab := browser.OpenApart(site.URL)
		tab.Fill("[name=code]", strings.ToLower(code[:3]+" "+code[3:]))
		tab.Fill("[name=name]", name)
		if i == 0 {
			tab.Audit("join")
		}
		tab.ClickText("button", "Join")
		tab.Sees("h1", name)
		recovery = tab.Text("#recovery-code")
		if i == 0 {
			tab.Audit("me")
		}
		tab.Go(site.URL + "/exercises/greet")
		learners = append(learners, tab)
		teacher.Sees("#learners", name)
	}
	quick := learners[0]
	stuck := learners[1]
	roaming := learners[2]

	quick.Fill(editor, greeting("hello"))
	quick.check("passed")
	teacher.Sees("#exercises", "1 passed")
	stuck.Fill(editor, greeting("hi"))
	stuck.check("failed")
	stuck.Click("#hand")
	stuck.Fill("#hand-message", "Why is hi wrong?")
	stuck.ClickText("dialog button", "Raise my hand")
	teacher.Sees("#help", "Why is hi wrong?")
	teacher.Sees("#exercises", "1 failing greeting is hello")

	// The server goes away while one learner is typing.
	site.Stop()
	roaming.Fill(editor, "# typed while the server was down")
	roaming.Sees("#room", recovery)
	teacher.Sees("#offline", "cannot be reached")
	site.Start()
	teacher.Lacks("#offline")
	teacher.Sees("#exercises", "1 passed")
	roaming.Sees(saved, "")

	teacher.ClickText("#help a", "学习者")
	teacher.Sees("#files", `"hi"`)
	teacher.Audit("teach-learner")
	teacher.Click("#show")
	teacher.Sees("#verdict", "Take off the projector")
	teacher.Fill("[name=text]", "Read the second goal.")
	teacher.Click("#send-note")
	stuck.Sees("#room", "Read the second goal.")
	stuck.Sees("#hand", "Raise hand")

	teacher.Go(board)
	teacher.Fill("[name=text]", "Coffee is here.")
	teacher.Click("#announce")
	teacher.Sees("[name=clear]", "Clear")
	teacher.Click("#start-timer")
	teacher.Sees("#board-head time", ":")
	teacher.Click("#release-next")
	for _, text := range []string{"Coffee is here.", "The next lesson is released."} {
		stuck.Sees("#room", text)
	}
	stuck.Sees("#room time", ":")
	stuck.Audit("room-bar")
	teacher.Go(board + "/projector")
	teacher.Sees(".shown", `"hi"`)
	teacher.Until(`!document.body.textContent.includes("学习者")`)
	teacher.Audit("teach-projector-answer")

	// The laptop has a new address, which to a browser is another site.
	roaming.Go(strings.Replace(site.URL, Host, "127.0.0.1", 1) + "/exercises/greet")
	roaming.Fill("[name=recovery_code]", recovery)
	roaming.ClickText("button", "Get my work back")
	roaming.Click(`a[href="/exercises/greet"]`)
	roaming.Sees(editor, "typed while the server was down")

	teacher.Go(board + "/report")
	teacher.Sees("table", "Learner One\t1 of 2")
	teacher.Audit("teach-report")
	for _, page := range []string{board + "/settings", site.URL + "/teach/rooms"} {
		teacher.Go(page)
		teacher.Audit("teach-" + page[strings.LastIndex(page, "/")+1:])
	}
}

func TestInstructorsForms(t *testing.T) {
	browser := Launch(t)
	site, teacher := openWorkshop(t, browser, Course(t, "../testdata/server/course.txtar"))
	teacher.Go(site.board + "/agenda")
	teacher.Click("#choices summary")
	teacher.Click("[name=lesson][value=outputs]")
	teacher.Sees("#chosen", "1 lesson and 1 exercise: 10 minutes")
	teacher.Click("[name=lesson][value=outputs]")
	teacher.Sees("#chosen", "0 lessons and 0 exercises")
	teacher.Click("[name=exercise][value=greet]")
	teacher.Sees("#chosen", "1 lesson and 1 exercise: 10 minutes")
	teacher.Audit("teach-choices")
	teacher.Click("#save-choices")
	teacher.Sees("#step-0", "released")

	teacher.Go(site.board + "/settings")
	teacher.Click("#invite")
	teacher.Sees("#secret", "token=")
	teacher.Audit("teach-secret")
	browser.OpenApart(teacher.Text("#secret")).Sees("#pace", "Now: Outputs")

	// The file claims a pass that its answer does not earn.
	file := filepath.Join(t.TempDir(), "Newcomer.json")
	must(t, os.WriteFile(file, []byte(`{"format": "tfdojo-progress", "version": 1, "exercises": {"greet": {"attempts": [
		{"created_at": "2026-03-02T09:00:00Z", "files": {"main.tf": ""}, "verdict": {"status": "passed"}}]}}}`), 0o600))
	teacher.Go(site.board + "/settings")
	teacher.Upload("[type=file]", file)
	teacher.ClickText("button", "Import")
	teacher.Sees("td", "Newcomer")
	teacher.Audit("teach-import")
	teacher.ClickText("a", "report page")
	teacher.Sees("td", "1 of 1")
	teacher.Click("#regrade button")
	teacher.Sees("td", "loses the pass")
	teacher.Audit("teach-regrade")
	teacher.Click("[name=preview]")
	teacher.Sees("td", "0 of 1")
}

func TestTabLeftOpenCannotOverwriteTheNextLearnersWork(t *testing.T) {
	browser := Launch(t)
	site, teacher := openWorkshop(t, browser, Course(t, "../testdata/server/course.txtar"))
	code := teacher.Text("#board-head .room-code")
	// Both drafts end at revision 1.
	begin := func(name string) *Tab {
		tab := browser.Open(site.URL + "/join?code=" + code)
		tab.Fill("[name=name]", name)
		tab.ClickText("button", "Join")
		tab.Sees("h1", name)
		tab.Go(site.URL + "/exercises/greet")
		tab.Fill(editor, greeting(name))
		tab.Sees(saved, "")
		return tab
	}
	left := begin("First")
	next := begin("Second")
	left.Fill(editor, greeting("First again"))
	left.Sees("#save-notice", "Newer work was saved")
	next.wantSavedDraft("greet", greeting("Second"))

	left.Click("#load-newer")
	left.Sees(editor, "Second")
	left.Fill(editor, greeting("Second again"))
	left.Sees(saved, "")
	next.wantSavedDraft("greet", greeting("Second again"))
}

func TestALearnerDismissesMessagesAndIsToldOfRemoval(t *testing.T) {
	browser := Launch(t)
	site, teacher := openWorkshop(t, browser, Course(t, "../testdata/server/course.txtar"))
	room := site.Workshop.Current()
	teacher.Go(site.board + "/agenda")
	teacher.Click("[name=agenda][value=short]")
	teacher.Sees("#agenda-total", "")
	learner := browser.OpenApart(site.URL + "/join?code=" + room.Code)
	learner.Fill("[name=name]", "Learner")
	learner.ClickText("button", "Join")
	learner.Sees(".room-name", "Learner")

	teacher.Go(site.board)
	teacher.Click("#release-next")
	learner.Sees("#room", "The next lesson is released.")
	learner.ClickText("#room button", "Dismiss")
	learner.Lacks("#room .notice")

	must(t, site.Workshop.DeleteRoom(t.Context(), room.ID))
	learner.Sees("#room", "You are signed out.")
}
