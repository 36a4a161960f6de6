package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/web"
)

func TestEveryRouteAnswersEachVisitorAsListed(t *testing.T) {
	downloads := t.TempDir()
	if err := os.WriteFile(filepath.Join(downloads, "tfdojo.zip"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	v := newVenue(t, func(config *web.Config) { config.Downloads = downloads })
	otherRoom := v.Workshop.Current()
	v.instructor().post(boardOf(otherRoom)+"/agenda", "lesson=later").is(http.StatusSeeOther)

	var listed []string
	for line := range strings.Lines(string(sure(os.ReadFile("testdata/server/routes.txt")))) {
		row := strings.Fields(line)
		if len(row) == 0 || row[0] == "#" {
			continue
		}
		method := row[0]
		pattern := row[1]
		want := row[2:7]
		body := strings.Join(row[7:], "")
		listed = append(listed, method+" "+pattern)

		// Each route gets a room of its own, since some change it.
		room := sure(v.Workshop.CreateRoom(t.Context(), "Room"))
		learner := v.join(room, "Learner")
		instructor := v.instructor()
		instructor.post(boardOf(room)+"/agenda", "exercise=greet").is(http.StatusSeeOther)
		path := fillIn(t, v, pattern, learner)
		var got []string
		for _, visitor := range []*caller{v.stranger(), learner.caller, v.join(otherRoom, line[:1]+fmt.Sprint(room.ID)).caller, v.assistant(room), instructor} {
			answer := visitor.send(method, path, body)
			got = append(got, fmt.Sprint(answer.status))
			if policy := answer.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s %s has the policy %q", method, pattern, policy)
			}
		}
		if !slices.Equal(want, got) {
			t.Errorf("%s %s answers %v, want %v", method, pattern, got, want)
		}
		if strings.Contains(pattern, ":room") {
			v.assistant(otherRoom).send(method, path, body).is(http.StatusForbidden)
		}
		if strings.Contains(pattern, ":learner") {
			v.instructor().send(method, strings.Replace(path, boardOf(room), boardOf(otherRoom), 1), body).is(http.StatusNotFound)
		}
	}
	equal(t, slices.Sorted(slices.Values(web.Routes())), slices.Sorted(slices.Values(listed)))
}

// fillIn gives the learner a pass and a snapshot, and returns a path to what is theirs.
func fillIn(t *testing.T, v *venue, pattern string, learner pupil) string {
	ctx := t.Context()
	workspace := "greet"
	if strings.Contains(pattern, "playground") {
		workspace = store.Playground
	}
	n := sure(v.Store.RecordAttempt(ctx, learner.id, "greet", store.Files{}, &verdict.Verdict{Status: verdict.Passed})).ID
	sure(v.Store.ReplaceDraft(ctx, learner.id, workspace, store.Files{"a.tf": ""}, nil, store.Reset))
	sure(v.Store.ReplaceDraft(ctx, learner.id, workspace, store.Files{"main.tf": greeting("x")}, nil, store.Reset))
	if strings.Contains(pattern, "snapshots") {
		n = sure(v.Store.Snapshots(ctx, learner.id, workspace))[0].ID
	}
	board, _, _ := strings.Cut(learner.page, "/learners")
	return strings.NewReplacer(
		"/teach/rooms/:room", board, ":learner", fmt.Sprint(learner.id), ":step", "0", ":template", "blank",
		"static/:name", "static/site.css", "downloads/:name", "downloads/tfdojo.zip", "examples/:n", "examples/0", ":n", fmt.Sprint(n),
		"exercises/:id", "exercises/greet", "lessons/:id", "lessons/outputs", "tracks/:id", "tracks/basics",
	).Replace(pattern)
}

func TestSingleLearnerAnswersOnlyToLoopbackNames(t *testing.T) {
	c := alone(t)
	for host, want := range map[string]int{
		"localhost:1": 200, "LOCALHOST.": 200, "app.localhost": 200, "127.0.0.2": 200, "[::1]:80": 200, "dojo.test": 200,
		"example.test": 403, "localhost.example.test": 403, "192.0.2.1": 403,
	} {
		c.header.Set("Host", host)
		if got := c.get("/api/v1/progress").status; got != want {
			t.Errorf("%s got %d, want %d", host, got, want)
		}
	}
	c.header.Del("Host")
	c.get("/teach").is(http.StatusNotFound, "--workshop")
	c.post("/api/v1/join", "{}").is(http.StatusNotFound, "--workshop")
}

func TestCrossSiteWritesAreRefused(t *testing.T) {
	c := alone(t)
	c.header.Set("Origin", "http://example.test")
	c.save(greetAPI, 0, "theirs").is(http.StatusForbidden)
	c.header.Set("Origin", c.base)
	c.save(greetAPI, 0, "ours").is(http.StatusOK)
}

func TestBehindAProxy(t *testing.T) {
	v := newVenue(t, func(config *web.Config) { config.PublicURL = sure(url.Parse("https://dojo.example.test")) })
	c := v.stranger()
	c.header.Set("Origin", "https://dojo.example.test")
	for _, cookie := range c.post("/join", "name=A&code="+v.Workshop.Current().Code).is(http.StatusSeeOther).header.Values("Set-Cookie") {
		if !strings.HasSuffix(cookie, "HttpOnly; Secure; SameSite=Lax") {
			t.Errorf("cookie %q", cookie)
		}
	}
}

func TestSessionsAreNotInterchangeable(t *testing.T) {
	v := newVenue(t, nil)
	room := v.Workshop.Current()
	learner := v.join(room, "Learner")
	for _, cookie := range learner.client.Jar.Cookies(sure(url.Parse(learner.base))) {
		c := v.stranger()
		c.header.Set("Cookie", "tfdojo_staff="+cookie.Value)
		c.get("/teach").is(http.StatusUnauthorized)
	}

	// An instructor who tries the room as a learner is still the instructor.
	instructor := v.instructor()
	instructor.post("/join", "name=Trial&code="+room.Code).is(http.StatusSeeOther)
	instructor.get("/teach").is(http.StatusOK, "Trial")
}

func TestUnreleasedAndWithheldReachNoLearner(t *testing.T) {
	v := newVenue(t, nil)
	room := v.Workshop.Current()
	instructor := v.instructor()
	learner := v.join(room, "Learner")
	learner.get("/api/v1/search?q=quokka").is(http.StatusOK, "Feed the quokka")
	learner.post(greetAPI+"/solution", nil).is(http.StatusOK, "Solutionword")

	instructor.post(boardOf(room)+"/agenda/ready", "agenda=short").is(http.StatusSeeOther)
	instructor.post(boardOf(room)+"/solutions", "solutions=withhold").is(http.StatusSeeOther)
	for _, path := range []string{
		"/", "/progress", "/glossary", "/tracks/basics/summary", "/lessons/outputs", "/exercises/greet", "/search?q=hungry+float+adrift",
		"/api/v1/search?q=quokka+zeppelin+solutionword", "/api/v1/room", "/api/v1/export", greetAPI + "/draft", greetAPI + "/hints",
	} {
		learner.get(path).is(http.StatusOK).lacks("quokka", "zeppelin", "Solutionword", "Take a vote")
	}
	learner.get("/api/v1/exercises/quokka/download").is(http.StatusForbidden)
	learner.get(greetAPI+"/solution").is(http.StatusForbidden, "withholding")
	learner.post(greetAPI+"/solution", nil).is(http.StatusForbidden, "withholding")

	instructor.post(boardOf(room)+"/agenda/steps/2", "lesson=outputs&action=release").is(http.StatusConflict)
	instructor.post(boardOf(room)+"/agenda/steps/2", "lesson=later&action=release").is(http.StatusSeeOther)
	learner.get("/exercises/quokka").is(http.StatusOK, "hungry")
}
