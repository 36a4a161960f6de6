package web_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/web"
	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/browsertest"
)

func TestDraftsLoseNothing(t *testing.T) {
	c := alone(t)
	c.get(greetAPI+"/draft").is(http.StatusOK, `"revision":0`, "goodbye")
	c.save(greetAPI, 0, "first tab").is(http.StatusOK, `"revision":1`)
	c.save(greetAPI, 0, "second tab").is(http.StatusConflict, `"code":"stale"`, `"revision":1`, "first tab")
	c.post(greetAPI+"/reset", nil).is(http.StatusOK, `"revision":2`, "goodbye")

	snapshots := decoded[api.History](c.get(greetAPI + "/history")).Snapshots
	equal(t, 2, len(snapshots))
	c.get(fmt.Sprint(greetAPI, "/snapshots/", snapshots[0].ID)).is(http.StatusOK, "reset", "first tab")
	c.post(fmt.Sprint(greetAPI, "/snapshots/", snapshots[1].ID, "/restore"), nil).is(http.StatusOK, `"revision":3`, "second tab")
	c.get("/api/v1/playground/draft").is(http.StatusOK, "# blank")
}

func TestChecksAreRecordedAndCanBeRestored(t *testing.T) {
	c := alone(t)
	failed := c.greet("hi").is(http.StatusOK, `"status":"failed"`, "It is hi.").lacks("Debriefword")
	c.get(greetAPI + "/debrief").is(http.StatusForbidden)
	c.greet("hello").is(http.StatusOK, `"status":"passed"`, "Debriefword")
	for _, files := range []store.Files{{"main.tf": "hello"}, {"main.tf": ""}, {}, {"../x.tf": ""}} {
		c.post(greetAPI+"/check", api.FilesRequest{Files: files}).is(http.StatusOK).lacks(`"status":"passed"`)
	}
	c.get("/api/v1/progress").is(http.StatusOK, `"greet":{"passed":true,"attempts":6,"solution_seen":false`)
	c.get(greetAPI+"/solution").is(http.StatusOK, "Solutionword")

	attempt := fmt.Sprint(greetAPI, "/attempts/", decoded[api.CheckResult](failed).Attempt)
	c.get(attempt).is(http.StatusOK, "It is hi.")
	equal(t, store.Files{"main.tf": greeting("hi")}, decoded[store.Draft](c.post(attempt+"/restore", nil)).Files)
}

func TestHelpIsSentOnlyWhenAskedFor(t *testing.T) {
	c := alone(t)
	for _, path := range []string{"/exercises/greet", greetAPI + "/hints", "/api/v1/search?q=firsthint+solutionword+debriefword"} {
		c.get(path).is(http.StatusOK).lacks("Firsthint", "Solutionword", "Debriefword")
	}
	c.post(greetAPI+"/hints", `{"check":"greets"}`).is(http.StatusOK, "Firsthint").lacks("Secondhint")
	c.post(greetAPI+"/hints", `{"check":"greets"}`).is(http.StatusOK, "Firsthint", "Secondhint")
	c.post(greetAPI+"/hints", `{"check":"greets"}`).is(http.StatusOK, `"total":2`)
	c.post(greetAPI+"/hints", `{"check":"nope"}`).is(http.StatusNotFound)

	c.get(greetAPI + "/solution").is(http.StatusForbidden).lacks("Solutionword")
	c.post(greetAPI+"/solution", nil).is(http.StatusOK, "Solutionword")
	c.get("/api/v1/progress").is(http.StatusOK, `"passed":false`, `"solution_seen":true`)
}

func TestBadRequestsAreNamed(t *testing.T) {
	c := alone(t)
	many := store.Files{}
	for i := range submission.MaxFiles + 1 {
		many[fmt.Sprint(i, ".tf")] = ""
	}
	for _, bad := range []struct {
		body   any
		status int
		says   string
	}{
		{"hello", 400, "JSON object"},
		{"", 400, "JSON object"},
		{"{}", 400, `needs \"files\"`},
		{`{"files": {"main.tf": 1}}`, 400, "cannot hold a JSON number"},
		{strings.Repeat("[", 100_000), 400, "JSON object"},
		{api.FilesRequest{Files: many}, 413, "the limit is 100"},
		{mainFile(strings.Repeat("#", submission.MaxFileBytes+1)), 413, "KiB for one file"},
		{strings.Repeat(" ", 8<<20), 413, "limit of 2 MiB"},
	} {
		c.post(greetAPI+"/check", bad.body).is(bad.status, bad.says)
		c.send(http.MethodPut, greetAPI+"/draft", bad.body).is(bad.status, bad.says)
	}
	c.get("/api/v1/progress").is(http.StatusOK, `"exercises":{}`)
	c.get("/api/v1/exercises/nope/draft").is(http.StatusNotFound, `"code":"not_found"`)
	c.get(greetAPI + "/attempts/x").is(http.StatusNotFound)
	c.get(greetAPI + "/check").is(http.StatusMethodNotAllowed)
	c.get("/nope").is(http.StatusNotFound, "<h1>Not found</h1>")
}

func TestBusyServerStoresNoVerdict(t *testing.T) {
	c := newCaller(t, browsertest.Serve(t, browsertest.Course(t, serverCourse), func(config *web.Config) {
		config.Pool.Close()
		config.Pool = sure(worker.New(worker.Options{Wait: -time.Second}))
	}))
	busy := c.post(greetAPI+"/check", `{"files":{}}`).is(http.StatusServiceUnavailable, "try again")
	equal(t, "2", busy.header.Get("Retry-After"))
	c.get("/lessons/outputs").is(http.StatusOK, "An output prints a value.", "could not be run just now")
	c.get("/api/v1/progress").is(http.StatusOK, `"exercises":{}`)
}

func TestConsole(t *testing.T) {
	c := alone(t)
	run := func(command string, answers ...string) reply {
		t.Helper()
		body := api.CommandRequest{Command: command, Answers: answers}
		return c.post(greetAPI+"/console", body).is(http.StatusOK).lacks(`"world"`)
	}
	run("terraform apply").is(http.StatusOK, `"needs_input":true`)
	c.get(greetAPI+"/console").is(http.StatusOK, `"history":[]`)
	run("terraform apply", "yes").is(http.StatusOK, "Apply complete").lacks(`"draft"`)
	run("terraform output -raw greeting").is(http.StatusOK, "goodbye")

	run("sed -i s/goodbye/hello/ main.tf").is(http.StatusOK, `"revision":1`)
	c.save(greetAPI, 0, "a tab from before the command").is(http.StatusConflict, "hello")

	c.post(greetAPI+"/step", `{"scenario":"once","step":"read"}`).is(http.StatusOK, "hello")
	run("terraform output -raw greeting").is(http.StatusOK, "goodbye")
	c.post(greetAPI+"/replay", `{"scenario":"once","step":"apply"}`).is(http.StatusOK, "Apply complete")
	run("terraform output -raw greeting").is(http.StatusOK, "hello")
	c.post(greetAPI+"/replay", `{"scenario":"once","step":"nope"}`).is(http.StatusNotFound)

	c.get(greetAPI+"/console").is(http.StatusOK, "sed -i")
	c.send(http.MethodDelete, greetAPI+"/console", nil).is(http.StatusNoContent)
	run("terraform output -raw greeting").lacks("hello")
	c.get(greetAPI+"/draft").is(http.StatusOK, "hello")
}

func TestExampleOpensInThePlayground(t *testing.T) {
	c := alone(t)
	c.save(playgroundAPI, 0, "mine").is(http.StatusOK)
	c.get("/api/v1/lessons/outputs/examples/0").is(http.StatusOK, "from the lesson")
	c.get("/api/v1/lessons/outputs/examples/1").is(http.StatusNotFound)
	c.post("/api/v1/lessons/outputs/examples/0/open", nil).is(http.StatusOK, "from the lesson", "terraform apply")
	says(t, workspace{c, playgroundAPI}.newestSnapshot()["main.tf"], "mine")
}

func TestDownload(t *testing.T) {
	c := alone(t)
	files := store.Files{"main.tf": "\uFEFF# mine\r\n", "given.tf": "tampered", "bin/run.sh": "#!/bin/sh\n"}
	c.send(http.MethodPut, greetAPI+"/draft", store.Draft{Files: files}).is(http.StatusOK)
	body := c.get(greetAPI + "/download").is(http.StatusOK).body
	archive := sure(zip.NewReader(strings.NewReader(body), int64(len(body))))
	equal(t, "# mine\n", string(sure(fs.ReadFile(archive, "main.tf"))))
	equal(t, "# given\n", string(sure(fs.ReadFile(archive, "given.tf"))))
	equal(t, 0o755, sure(fs.Stat(archive, "bin/run.sh")).Mode())
	guide := string(sure(fs.ReadFile(archive, "TFDOJO.md")))
	equal(t, true, strings.Contains(guide, "Make the output greet.") && !strings.Contains(guide, "Debriefword"))

	c.send(http.MethodPut, greetAPI+"/draft", store.Draft{Files: store.Files{"../x": ""}, Revision: 1}).is(http.StatusOK)
	c.get(greetAPI+"/download").is(http.StatusBadRequest, "cannot name a file")
}

func TestSearchFindsEachKind(t *testing.T) {
	c := alone(t)
	c.get("/api/v1/search?q=printing").is(http.StatusOK, `"kind":"lesson"`, `{"text":"prints","match":true}`)
	c.get("/api/v1/search?q=hungr").is(http.StatusOK, `"url":"/exercises/quokka"`)
	c.get("/api/v1/search?q=Error:+Unsupported+argument").is(http.StatusOK, `"kind":"error"`, `"url":"/lessons/outputs"`)
	c.get("/api/v1/search").is(http.StatusOK, `"results":[]`)
}

func TestProgressOutlivesAChangeOfCourse(t *testing.T) {
	served := browsertest.Course(t, serverCourse)
	site := browsertest.Serve(t, nil, func(config *web.Config) {
		current := served
		config.Course = func() *course.Course { return current }
	})
	c := newCaller(t, site)
	restartWith := func(next *course.Course) {
		site.Stop()
		served = next
		site.Start()
	}
	c.save(greetAPI, 0, "my draft").is(http.StatusOK)
	c.greet("hello")

	restartWith(editedCourse(t, "exercises: [greet]", "exercises: []"))
	c.get("/").is(http.StatusOK).lacks("Say hello")
	c.get("/api/v1/export").is(http.StatusOK, "my draft")

	restartWith(editedCourse(t, "Say hello", "Be polite", "goodbye", "farewell", `["outputs", "later"]`, `["later", "outputs"]`))
	c.get(greetAPI+"/draft").is(http.StatusOK, "my draft")
	c.get("/api/v1/progress").is(http.StatusOK, `"greet":{"passed":true`)
	c.get("/api/v1/search?q=polite").is(http.StatusOK, "/exercises/greet")
}

func TestASaveSaysWhoseItIsAndWhatToKeep(t *testing.T) {
	ws := workspace{alone(t), greetAPI}
	ws.edit(course.Files{"main.tf": "first"})
	save := api.SaveRequest{Files: course.Files{"main.tf": "second"}, Revision: 1, Keep: true, Owner: "someone else"}
	ws.send(http.MethodPut, ws.path+"/draft", save).is(http.StatusConflict, `"code":"stale"`, "first")
	save.Owner = fmt.Sprint(store.Local)
	ws.send(http.MethodPut, ws.path+"/draft", save).is(http.StatusOK, `"kept":true`)
	equal(t, "first", ws.newestSnapshot()["main.tf"])
}

func TestAnUnknownIDIsNamedForWhatItIs(t *testing.T) {
	c := alone(t)
	c.get("/lessons/none").is(http.StatusNotFound, "no lesson with that id")
	c.get("/exercises/none").is(http.StatusNotFound, "no exercise with that id")
	c.get("/tracks/none/summary").is(http.StatusNotFound, "no track with that id")
	c.post(playgroundAPI+"/templates/none/open", nil).is(http.StatusNotFound, "no template with that id")
}

func TestSearchFollowsACourseThatIsBeingEdited(t *testing.T) {
	var served atomic.Pointer[course.Course]
	served.Store(editedCourse(t))
	c := newCaller(t, browsertest.Serve(t, nil, func(config *web.Config) { config.Course = served.Load }))
	c.get("/api/v1/search?q=polite").is(http.StatusOK, `"results":[]`)
	served.Store(editedCourse(t, "Say hello", "Be polite"))
	c.get("/api/v1/search?q=polite").is(http.StatusOK, "/exercises/greet")
}
