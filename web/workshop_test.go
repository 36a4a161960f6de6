package web_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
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
)

// stopClock keeps the limiters from refilling.
func stopClock(config *web.Config) {
	now := time.Now()
	config.Store.Now = func() time.Time { return now }
}

func TestWholeRoomJoinsAtOnceFromOneAddress(t *testing.T) {
	v := newVenue(t, stopClock)
	code := v.Workshop.Current().Code
	var group sync.WaitGroup
	var admitted atomic.Int32
	for i := range 300 {
		group.Go(func() {
			c := v.stranger()
			if i%10 == 0 {
				c.post("/join", "code=typo&name=x")
			}
			if c.post("/join", fmt.Sprintf("code=%s&name=Learner+%d", code, i)).status == http.StatusSeeOther && c.get("/").status == http.StatusOK {
				admitted.Add(1)
			}
		})
	}
	group.Wait()
	equal(t, 300, admitted.Load())
	v.instructor().get("/teach").is(http.StatusOK, "300 learners")
}

func TestLimitsShutOutOnlyTheirCause(t *testing.T) {
	v := newVenue(t, func(config *web.Config) {
		stopClock(config)
		config.Proxies = []*net.IPNet{{IP: net.IPv4(127, 0, 0, 1), Mask: net.CIDRMask(32, 32)}}
	})
	room := v.Workshop.Current()
	guesser := v.stranger()
	learner := v.join(room, "Learner")
	greedy := v.join(room, "Greedy")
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
	v.stranger().post("/recover", "recovery_code="+learner.recovery).is(http.StatusSeeOther)
	elsewhere := v.stranger()
	elsewhere.header.Set("X-Forwarded-For", "192.0.2.7")
	elsewhere.post("/join", "name=x&code="+room.Code).is(http.StatusSeeOther)
}

func TestNameOpensNoWorkButRecoveryCodeDoes(t *testing.T) {
	v := newVenue(t, nil)
	room := v.Workshop.Current()
	learner := v.join(room, "Zoë")
	other := v.stranger()
	learner.save(greetAPI, 0, "her draft").is(http.StatusOK)
	other.post("/join", url.Values{"code": {room.Code}, "name": {" ZOE\u0308"}}.Encode()).is(http.StatusConflict, "already has that name", room.Code)
	other.get(greetAPI + "/draft").is(http.StatusUnauthorized)

	other.post("/api/v1/recover", map[string]string{"recovery_code": strings.ToLower(learner.recovery)}).is(http.StatusOK, "Zoë")
	other.get(greetAPI+"/draft").is(http.StatusOK, "her draft")
	other.get("/me").is(http.StatusOK, learner.recovery)

	renewed := v.instructor().post(learner.page+"/recovery", nil).between(`id="secret">`, "<")
	other.get("/me").is(http.StatusOK).lacks(learner.recovery)
	other.post("/leave", nil).is(http.StatusSeeOther)
	other.post("/recover", "recovery_code="+learner.recovery).is(http.StatusNotFound)
	other.post("/recover", "recovery_code="+renewed).is(http.StatusSeeOther)
	other.get(greetAPI+"/draft").is(http.StatusOK, "her draft")
}

func TestRoomIsClosedArchivedAndDeleted(t *testing.T) {
	v := newVenue(t, nil)
	room := v.Workshop.Current()
	instructor := v.instructor()
	learner := v.join(room, "Learner")
	removed := v.join(room, "Removed")
	assistant := v.assistant(room)
	instructor.post(removed.page+"/remove", nil).is(http.StatusSeeOther)
	removed.get("/api/v1/room").is(http.StatusUnauthorized)
	instructor.post(boardOf(room)+"/assistants/dismiss", nil).is(http.StatusSeeOther)
	assistant.get("/teach").is(http.StatusUnauthorized)

	instructor.post(boardOf(room)+"/settings", "name=Monday&status=closed").is(http.StatusSeeOther)
	v.stranger().post("/join", "name=Late&code="+room.Code).is(http.StatusForbidden, "closed")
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
	v := newVenue(t, nil)
	room := v.Workshop.Current()
	instructor := v.instructor()
	learner := v.join(room, markup)
	board := boardOf(room)
	field := url.QueryEscape(markup)
	v.join(room, "=cmd()")
	v.join(room, `李, "小龍";@x`)
	learner.save(greetAPI, 0, markup)
	attempt := decoded[struct{ Attempt int }](learner.greet(markup)).Attempt
	learner.send(http.MethodPut, "/api/v1/room/hand", map[string]string{"message": markup}).is(http.StatusNoContent)
	for path, form := range map[string]string{
		board + "/settings": "status=open&name=" + field, board + "/announce": "text=" + field, board + "/timer": "minutes=5&label=" + field,
		board + "/show": fmt.Sprint("attempt=", attempt), learner.page + "/override": "exercise=greet&ruling=passed&reason=-" + field,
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
	v := newVenue(t, func(config *web.Config) {
		current := served
		config.Course = func() *course.Course { return current }
	})
	room := v.Workshop.Current()
	instructor := v.instructor()
	gains := v.join(room, "Gains")
	loses := v.join(room, "Loses")
	same := v.join(room, "Unchanged")
	gains.greet("hi")
	loses.greet("hello")
	same.greet("bye")
	v.Stop()
	served = editedCourse(t, `== "hello"`, `== "hi"`)
	v.Start()

	preview := instructor.post(boardOf(room)+"/regrade", "exercise=greet").is(http.StatusOK, "3 stored attempts", "gains a pass", "loses the pass").lacks("Unchanged")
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
		sure(sure(form.CreateFormFile("file", nameText[i])).Write([]byte(nameText[i+1])))
	}
	sure(0, form.Close())
	c.header.Set("Content-Type", form.FormDataContentType())
	defer c.header.Del("Content-Type")
	return c.post(path, body.String())
}

func TestProgressFilesTravelBothWays(t *testing.T) {
	v := newVenue(t, nil)
	home := alone(t)
	room := v.Workshop.Current()
	instructor := v.instructor()
	learner := v.join(room, "Learner")
	learner.save(greetAPI, 0, "from the room")
	takenHome := learner.get("/api/v1/export").is(http.StatusOK).body
	home.post("/api/v1/import", takenHome).is(http.StatusOK, `"drafts":1`)
	home.get(greetAPI+"/draft").is(http.StatusOK, "from the room")
	home.post("/api/v1/import", "hello").is(http.StatusBadRequest, "not a tfdojo progress file")

	home.greet("hello")
	fromHome := home.get("/api/v1/export").body
	results := instructor.upload(boardOf(room)+"/import", "notes.txt", "hello", "Newcomer.json", fromHome, "x.json", takenHome).
		is(http.StatusOK, "not a tfdojo progress file", "1 attempt, 1 draft", "Learner is already in this room")
	newcomer := v.stranger()
	newcomer.post("/api/v1/recover", map[string]string{"recovery_code": results.between(`<td class="room-code">`, "<")}).is(http.StatusOK, "Newcomer")
	newcomer.get("/api/v1/progress").is(http.StatusOK, `"passed":true`)

	learner.get("/api/v1/progress").is(http.StatusOK, `"passed":false`)
	instructor.upload(learner.page+"/import", "x.json", fromHome).is(http.StatusOK, "1 attempt, 0 drafts")
	learner.get("/api/v1/progress").is(http.StatusOK, `"passed":true`)
}

func TestJoinPageOffersOnlyReleases(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"tfdojo_linux_amd64.tar.gz", "tfdojo.db", "taxes.zip"} {
		sure(0, os.WriteFile(filepath.Join(dir, name), []byte("bytes"), 0o600))
	}
	c := newVenue(t, func(config *web.Config) { config.Downloads = dir }).stranger()
	c.get("/join").is(http.StatusOK, "/downloads/tfdojo_linux_amd64.tar.gz").lacks("tfdojo.db", "taxes")
	c.get("/downloads/tfdojo_linux_amd64.tar.gz").is(http.StatusOK, "bytes")
	c.get("/downloads/tfdojo.db").is(http.StatusNotFound)
}

func TestInstructorReadsAFailureAsCodeAndText(t *testing.T) {
	v := newVenue(t, nil)
	learner := v.join(v.Workshop.Current(), "Learner")
	learner.greet("`<b>` [link](/x)")
	v.instructor().get(learner.page).is(http.StatusOK, "It is <code>&lt;b&gt;</code> [link](/x)").lacks("<b>`")
}
