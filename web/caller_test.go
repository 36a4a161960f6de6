package web_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web"
	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/browsertest"
	"github.com/tfdojo/tfdojo/web/teach"
)

const (
	serverCourse = "testdata/server/course.txtar"
	greetAPI     = "/api/v1/exercises/greet"
)

// caller is an HTTP client with cookies of its own. It follows no redirect.
type caller struct {
	t      *testing.T
	base   string
	client *http.Client
	header http.Header
}

func newCaller(t *testing.T, site *browsertest.Site) *caller {
	client := &http.Client{
		Jar:           sure(cookiejar.New(nil)),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	base := strings.Replace(site.URL, browsertest.Host, "127.0.0.1", 1)
	return &caller{t: t, base: base, client: client, header: http.Header{}}
}

// alone starts a server for a single learner.
func alone(t *testing.T) *caller {
	return newCaller(t, browsertest.Serve(t, browsertest.Course(t, serverCourse), nil))
}

type reply struct {
	t      *testing.T
	what   string
	status int
	header http.Header
	body   string
}

// send sends a string as it is, as a form unless it starts like JSON, and any other body as JSON.
func (c *caller) send(method, path string, body any) reply {
	c.t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		text = string(sure(json.Marshal(body)))
	}
	request := sure(http.NewRequestWithContext(c.t.Context(), method, c.base+path, strings.NewReader(text)))
	request.Header = c.header.Clone()
	request.Host = c.header.Get("Host")
	if request.Header.Get("Content-Type") == "" && !strings.HasPrefix(text, "{") {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := c.client.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	answer := reply{
		t:      c.t,
		what:   method + " " + path,
		status: response.StatusCode,
		header: response.Header,
		body:   string(sure(io.ReadAll(response.Body))),
	}
	if response.Header.Get("Content-Type") == "application/json" && method != http.MethodHead {
		checkNulls(answer, "", decoded[any](answer))
	}
	return answer
}

func (c *caller) get(path string) reply {
	c.t.Helper()
	return c.send(http.MethodGet, path, nil)
}

func (c *caller) post(path string, body any) reply {
	c.t.Helper()
	return c.send(http.MethodPost, path, body)
}

func (c *caller) save(workspace string, revision int64, text string) reply {
	c.t.Helper()
	return c.send(http.MethodPut, workspace+"/draft", store.Draft{Files: store.Files{"main.tf": text}, Revision: revision})
}

// greet checks an answer to the exercise "greet", which wants "hello".
func (c *caller) greet(word string) reply {
	c.t.Helper()
	return c.post(greetAPI+"/check", mainFile(greeting(word))).is(http.StatusOK)
}

// mainFile is a body with one file, main.tf.
func mainFile(text string) api.FilesRequest {
	return api.FilesRequest{Files: store.Files{"main.tf": text}}
}

func greeting(word string) string {
	return fmt.Sprintf("output \"greeting\" {\n  value = %q\n}\n", word)
}

// is requires the status and each of the texts.
func (r reply) is(status int, texts ...string) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s answered %d, want %d:\n%.2000s", r.what, r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("%s lacks %q:\n%.4000s", r.what, text, r.body)
		}
	}
	return r
}

// lacks ignores case.
func (r reply) lacks(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(strings.ToLower(r.body), strings.ToLower(text)) {
			r.t.Errorf("%s holds %q", r.what, text)
		}
	}
	return r
}

// between returns the text after the first open, up to end.
func (r reply) between(open, end string) string {
	r.t.Helper()
	_, rest, _ := strings.Cut(r.is(r.status, open).body, open)
	text, _, _ := strings.Cut(rest, end)
	return text
}

func decoded[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		r.t.Fatalf("%s: %v:\n%s", r.what, err, r.body)
	}
	return value
}

// must is for the error of a step that only sets a test up.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func sure[T any](value T, err error) T {
	must(err)
	return value
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// workshopSite is a server in workshop mode. Config is that of its latest start.
type workshopSite struct {
	t *testing.T
	*browsertest.Site
	web.Config
}

func newWorkshopSite(t *testing.T, configure func(*web.Config)) *workshopSite {
	site := &workshopSite{t: t}
	site.Site = browsertest.Serve(t, browsertest.Course(t, serverCourse), func(config *web.Config) {
		config.Workshop = sure(workshop.Open(t.Context(), config.Store))
		if configure != nil {
			configure(config)
		}
		site.Config = *config
	})
	return site
}

func (site *workshopSite) stranger() *caller { return newCaller(site.t, site.Site) }

func (site *workshopSite) signIn(token string) *caller {
	c := site.stranger()
	c.get(teach.EnterURL("", token)).is(http.StatusSeeOther)
	return c
}

func (site *workshopSite) instructor() *caller {
	return site.signIn(sure(site.Store.InviteInstructor(site.t.Context())))
}

func (site *workshopSite) assistant(room *workshop.Room) *caller {
	return site.signIn(sure(site.Store.InviteAssistant(site.t.Context(), room.ID)))
}

// member is a learner who has joined.
type member struct {
	*caller
	id       store.LearnerID
	recovery string
	// page is the instructor's page about them.
	page string
}

func (site *workshopSite) join(room *workshop.Room, name string) member {
	site.t.Helper()
	c := site.stranger()
	joined := c.post("/api/v1/join", api.JoinRequest{Code: room.Code, Name: name}).is(http.StatusOK)
	code := decoded[api.Joined](joined).RecoveryCode
	id := sure(site.Store.LearnerByRecoveryCode(site.t.Context(), strings.ReplaceAll(code, "-", ""))).ID
	return member{caller: c, id: id, recovery: code, page: fmt.Sprintf("%s/learners/%d", boardOf(room), id)}
}

func boardOf(room *workshop.Room) string { return fmt.Sprintf("/teach/rooms/%d", room.ID) }

// editedCourse is the test course with each old text replaced by the one after it.
func editedCourse(t *testing.T, oldNew ...string) *course.Course {
	path := filepath.Join(t.TempDir(), "course.txtar")
	text := strings.NewReplacer(oldNew...).Replace(string(sure(os.ReadFile(serverCourse))))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return browsertest.Course(t, path)
}
