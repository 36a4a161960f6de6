package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/browsertest"
)

func TestNoStarterGetsAdviceBeforeItsHints(t *testing.T) {
	builtin := sure(course.Load(course.Builtin()))
	c := newCaller(t, browsertest.Serve(t, builtin, nil))
	for _, exercise := range builtin.Exercises {
		route := "/api/v1/exercises/" + exercise.ID + "/check"
		graded := decoded[verdict.Verdict](c.post(route, api.FilesRequest{Files: exercise.Starter()}).is(http.StatusOK))
		if len(graded.Advice) > 0 {
			t.Errorf("%s: with every hint closed, the starter is told %q", exercise.ID, graded.Advice[0].Message)
		}
	}
}

func TestPassGetsItsAdvice(t *testing.T) {
	untyped := greeting("hello") + "variable \"spare\" {\n  default = 1\n}\n"
	alone(t).post(greetAPI+"/check", mainFile(untyped)).is(http.StatusOK, `"status":"passed"`, `"id":"variable-without-type"`)
}

func TestVerdictsLinkOnlyToReleasedLessons(t *testing.T) {
	site := newWorkshopSite(t, nil)
	room := site.Workshop.Current()
	instructor := site.instructor()
	learner := site.join(room, "Learner")
	instructor.post(boardOf(room)+"/agenda/ready", "agenda=short").is(http.StatusSeeOther)
	unclosed := mainFile("locals {\n")
	untyped := mainFile(greeting("hello") + "variable \"spare\" {\n  default = 1\n}\n")
	learner.post(greetAPI+"/check", unclosed).is(http.StatusOK, "Unclosed configuration block").lacks(`"lesson"`)
	learner.post(greetAPI+"/check", untyped).is(http.StatusOK, "variable-without-type").lacks(`"lesson"`)

	instructor.post(boardOf(room)+"/agenda/steps/2", "lesson=later&action=release").is(http.StatusSeeOther)
	learner.post(greetAPI+"/check", unclosed).is(http.StatusOK, `"lesson":"later"`)
	learner.post(greetAPI+"/check", untyped).is(http.StatusOK, `"lesson":"later"`)
}

func TestImportsRefuseTextThatIsNotUnicode(t *testing.T) {
	site := newWorkshopSite(t, nil)
	home := alone(t)
	home.save(greetAPI, 0, "café")
	exported := home.get("/api/v1/export").body
	const place = "exercises/greet/draft/files/main.tf"
	instructor := site.instructor()
	board := boardOf(site.Workshop.Current())
	for _, damage := range []string{"\xe9", `\ud800`} {
		damaged := strings.Replace(exported, "é", damage, 1)
		home.post("/api/v1/import", damaged).is(http.StatusBadRequest, "not UTF-8", place)
		instructor.upload(board+"/import", "Newcomer.json", damaged).
			is(http.StatusOK, "Newcomer.json", "not imported", "not UTF-8", place)
	}
	instructor.upload(board+"/import", "Newcomer\xe9.json", exported).is(http.StatusOK, "not imported", "Rename the file")
	instructor.get(board).is(http.StatusOK).lacks("Newcomer")
}

func TestSearchFindsEachTermByItsStart(t *testing.T) {
	builtin := sure(course.Load(course.Builtin()))
	c := newCaller(t, browsertest.Serve(t, builtin, nil))
	for _, term := range builtin.Glossary() {
		name := course.Plain(term.Name)
		for _, typed := range []string{name, name[:len(name)-1]} {
			c.get("/api/v1/search?q="+url.QueryEscape(typed)).is(http.StatusOK, `"/glossary#`+term.ID+`"`)
		}
	}
	c.get("/api/v1/search?q=create_before_d").is(http.StatusOK, `"/lessons/what-replacement-costs"`)
}
