package web_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web"
	"github.com/tfdojo/tfdojo/web/api"
)

// stopClock keeps the limiters from refilling.
func stopClock(config *web.Config) {
	now := time.Now()
	config.Store.Now = func() time.Time { return now }
}

func TestWholeRoomJoinsAtOnceFromOneAddress(t *testing.T) {
	site := newWorkshopSite(t, stopClock)
	code := site.Workshop.Current().Code
	var group sync.WaitGroup
	var admitted atomic.Int32
	for i := range 300 {
		group.Go(func() {
			c := site.stranger()
			if i%10 == 0 {
				c.post("/join", "code=typo&name=x")
			}
			joined := c.post("/join", fmt.Sprintf("code=%s&name=Learner+%d", code, i))
			home := c.get("/")
			if joined.status == http.StatusSeeOther && home.status == http.StatusOK {
				admitted.Add(1)
			}
		})
	}
	group.Wait()
	equal(t, 300, admitted.Load())
	site.instructor().get("/teach").is(http.StatusOK, "300 learners")
}

func TestLimitsShutOutOnlyTheirCause(t *testing.T) {
	site := newWorkshopSite(t, func(config *web.Config) {
		stopClock(config)
		config.Proxies = []*net.IPNet{{IP: net.IPv4(127, 0, 0, 1), Mask: net.CIDRMask(32, 32)}}
	})
	room := site.Workshop.Current()
	guesser := site.stranger()
	learner := site.join(room, "Learner")
	greedy := site.join(room, "Greedy")
	for range 100 {
		guesser.post("/join", "code=wrong&name=x").is(http.StatusNotFound)
	}
	guesser.post("/join", "name=x&code="+room.Code).is(http.StatusTooManyRequests)
	guesser.post("/recover", "recovery_code=wrong").is(http.StatusTooManyRequests)
	for range 300 {
		greedy.get("/api/v1/room").is(http.StatusOK)
	}
	greedy.get("/api/v1/room").is(http.StatusTooManyRequests)

	learner.save(greetAPI, 0, "still here").is(http.StatusOK)
	site.stranger().post("/recover", "recovery_code="+learner.recovery).is(http.StatusSeeOther)
	elsewhere := site.stranger()
	elsewhere.header.Set("X-Forwarded-For", "192.0.2.7")
	elsewhere.post("/join", "name=x&code="+room.Code).is(http.StatusSeeOther)
}

func TestNameOpensNoWorkButRecoveryCodeDoes(t *testing.T) {
	site := newWorkshopSite(t, nil)
	room := site.Workshop.Current()
	learner := site.join(room, "Zoë")
	other := site.stranger()
	learner.save(greetAPI, 0, "her draft").is(http.StatusOK)
	sameName := url.Values{"code": {room.Code}, "name": {" ZOE\u0308"}}
	other.post("/join", sameName.Encode()).is(http.StatusConflict, "already has that name", room.Code)
	other.get(greetAPI + "/draft").is(http.StatusUnauthorized)

	other.post("/api/v1/recover", api.Recovery{RecoveryCode: strings.ToLower(learner.recovery)}).is(http.StatusOK, "Zoë")
	other.get(greetAPI+"/draft").is(http.StatusOK, "her draft")
	other.get("/me").is(http.StatusOK, learner.recovery)

	renewed := site.instructor().post(learner.page+"/recovery", nil).between(`id="secret">`, "<")
	other.get("/me").is(http.StatusOK).lacks(learner.recovery)
	other.post("/leave", nil).is(http.StatusSeeOther)
	other.post("/recover", "recovery_code="+learner.recovery).is(http.StatusNotFound)
	other.post("/recover", "recovery_code="+renewed).is(http.StatusSeeOther)
	other.get(greetAPI+"/draft").is(http.StatusOK, "her draft")
}

func TestRoomIsClosedArchivedAndDeleted(t *testing.T) {
	site := newWorkshopSite(t, nil)
	room := site.Workshop.Current()
	instructor := site.instructor()
	learner := site.join(room, "Learner")
	removed := site.join(room, "Removed")
	assistant := site.assistant(room)
	instructor.post(removed.page+"/remove", nil).is(http.StatusSeeOther)
	removed.get("/api/v1/room").is(http.StatusUnauthorized)
	instructor.post(boardOf(room)+"/assistants/dismiss", nil).is(http.StatusSeeOther)
	assistant.get("/teach").is(http.StatusUnauthorized)

	instructor.post(boardOf(room)+"/settings", "name=Monday&status=closed").is(http.StatusSeeOther)
	site.stranger().post("/join", "name=Late&code="+room.Code).is(http.StatusForbidden, "closed")
	learner.save(greetAPI, 0, "my draft").is(http.StatusOK)

	instructor.post(boardOf(room)+"/settings", "name=Monday&status=archived").is(http.StatusSeeOther)
	learner.save(greetAPI, 1, "later").is(http.StatusForbidden, "archived")
	learner.get("/api/v1/export").is(http.StatusOK, "my draft")

	instructor.post(boardOf(room)+"/delete", "code="+room.Code).is(http.StatusSeeOther)
	learner.get("/api/v1/export").is(http.StatusUnauthorized)
	instructor.get("/teach/rooms").is(http.StatusOK).lacks("Monday")
}

func TestWhatPeopleTypeStaysText(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	site := newWorkshopSite(t, nil)
	room := site.Workshop.Current()
	instructor := site.instructor()
	learner := site.join(room, markup)
	board := boardOf(room)
	field := url.QueryEscape(markup)
	site.join(room, "=cmd()")
	site.join(room, `李, "小龍";@x`)
	learner.save(greetAPI, 0, markup)
	attempt := decoded[api.CheckResult](learner.greet(markup)).Attempt
	learner.send(http.MethodPut, "/api/v1/room/hand", api.HandRequest{Message: markup}).is(http.StatusNoContent)
	for path, form := range map[string]string{
		board + "/settings":        "status=open&name=" + field,
		board + "/announce":        "text=" + field,
		board + "/timer":           "minutes=5&label=" + field,
		board + "/show":            fmt.Sprint("attempt=", attempt),
		learner.page + "/override": "exercise=greet&ruling=passed&reason=-" + field,
	} {
		instructor.post(path, form).is(http.StatusSeeOther)
	}
	for _, path := range []string{board, board + "/projector", board + "/report", board + "/settings", "/teach/rooms", learner.page} {
		instructor.get(path).is(http.StatusOK, "&lt;img").lacks("<img")
	}
	learner.get("/me").is(http.StatusOK, "&lt;img").lacks("<img")
	instructor.get(board+"/projector").lacks("=cmd()", "李")

	file, hasMark := strings.CutPrefix(instructor.get(board+"/report.csv").is(http.StatusOK, "\r\n").body, "\uFEFF")
	equal(t, true, hasMark)
	rows := sure(csv.NewReader(strings.NewReader(file)).ReadAll())
	equal(t, []string{markup, "greet", "Say hello", "outputs", "passed", "1", "0", "no", "", "passed", "'-" + markup}, rows[1])
	equal(t, []string{"'=cmd()", `李, "小龍";'@x`}, []string{rows[3][0], rows[5][0]})
}

func TestRegradeShowsChangesBeforeMakingThem(t *testing.T) {
	served := editedCourse(t)
	site := newWorkshopSite(t, func(config *web.Config) {
		current := served
		config.Course = func() *course.Course { return current }
	})
	room := site.Workshop.Current()
	instructor := site.instructor()
	gains := site.join(room, "Gains")
	loses := site.join(room, "Loses")
	same := site.join(room, "Unchanged")
	gains.greet("hi")
	loses.greet("hello")
	same.greet("bye")
	site.Stop()
	served = editedCourse(t, `== "hello"`, `== "hi"`)
	site.Start()

	preview := instructor.post(boardOf(room)+"/regrade", "exercise=greet").
		is(http.StatusOK, "3 stored attempts", "gains a pass", "loses the pass").lacks("Unchanged")
	gains.get("/api/v1/progress").is(http.StatusOK, `"passed":false`)
	apply := "preview=" + preview.between(`name="preview" value="`, `"`)
	instructor.post(boardOf(room)+"/regrade/apply", apply).is(http.StatusSeeOther)
	gains.get("/api/v1/progress").is(http.StatusOK, `"passed":true,"attempts":1`)
	loses.get("/api/v1/progress").is(http.StatusOK, `"passed":false,"attempts":1`)
	instructor.post(boardOf(room)+"/regrade/apply", apply).is(http.StatusConflict)
	instructor.post(boardOf(room)+"/regrade", nil).is(http.StatusOK, "No verdict would change")
}

// upload posts files, given as a name and then a text.
func (c *caller) upload(path string, nameText ...string) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(nameText); i += 2 {
		file := sure(form.CreateFormFile("file", nameText[i]))
		sure(io.WriteString(file, nameText[i+1]))
	}
	must(form.Close())
	c.header.Set("Content-Type", form.FormDataContentType())
	defer c.header.Del("Content-Type")
	return c.post(path, body.String())
}

func TestProgressFilesTravelBothWays(t *testing.T) {
	site := newWorkshopSite(t, nil)
	home := alone(t)
	room := site.Workshop.Current()
	instructor := site.instructor()
	learner := site.join(room, "Learner")
	learner.save(greetAPI, 0, "from the room")
	takenHome := learner.get("/api/v1/export").is(http.StatusOK).body
	home.post("/api/v1/import", takenHome).is(http.StatusOK, `"drafts":1`)
	home.get(greetAPI+"/draft").is(http.StatusOK, "from the room")
	home.post("/api/v1/import", "hello").is(http.StatusBadRequest, "not a tfdojo progress file")

	home.greet("hello")
	fromHome := home.get("/api/v1/export").body
	results := instructor.upload(boardOf(room)+"/import", "notes.txt", "hello", "Newcomer.json", fromHome, "x.json", takenHome).
		is(http.StatusOK, "not a tfdojo progress file", "1 attempt, 1 draft", "Learner is already in this room")
	newcomer := site.stranger()
	code := results.between(`<td class="room-code">`, "<")
	newcomer.post("/api/v1/recover", api.Recovery{RecoveryCode: code}).is(http.StatusOK, "Newcomer")
	newcomer.get("/api/v1/progress").is(http.StatusOK, `"passed":true`)

	learner.get("/api/v1/progress").is(http.StatusOK, `"passed":false`)
	instructor.upload(learner.page+"/import", "x.json", fromHome).is(http.StatusOK, "1 attempt, 0 drafts")
	learner.get("/api/v1/progress").is(http.StatusOK, `"passed":true`)
}

func TestJoinPageOffersOnlyReleases(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"tfdojo_linux_amd64.tar.gz", "tfdojo.db", "taxes.zip"} {
		must(os.WriteFile(filepath.Join(dir, name), []byte("bytes"), 0o600))
	}
	c := newWorkshopSite(t, func(config *web.Config) { config.Downloads = dir }).stranger()
	c.get("/join").is(http.StatusOK, "/downloads/tfdojo_linux_amd64.tar.gz").lacks("tfdojo.db", "taxes")
	c.get("/downloads/tfdojo_linux_amd64.tar.gz").is(http.StatusOK, "bytes")
	c.get("/downloads/tfdojo.db").is(http.StatusNotFound)
}

func TestInstructorReadsAFailureAsCodeAndText(t *testing.T) {
	site := newWorkshopSite(t, nil)
	learner := site.join(site.Workshop.Current(), "Learner")
	learner.greet("`<b>` [link](/x)")
	site.instructor().get(learner.page).is(http.StatusOK, "It is <code>&lt;b&gt;</code> [link](/x)").lacks("<b>`")
}
