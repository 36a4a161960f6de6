package browsertest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp/kb"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

const (
	editor = "#editor .cm-content"
	saved  = `#save-status[data-status="saved"]`
)

// visit opens a page of the test course, on a new site in a new browser.
func visit(t *testing.T, path string) (*Site, *Browser, *Tab) {
	t.Helper()
	browser := Launch(t)
	site := Serve(t, Course(t, "testdata/course.txtar"), nil)
	return site, browser, browser.Open(site.URL + path)
}

func builtin(t *testing.T) *course.Course {
	t.Helper()
	loaded, err := course.Load(course.Builtin())
	must(t, err)
	return loaded
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// callAPI makes a request from the page, which must succeed. body is a JavaScript expression.
func (tab *Tab) callAPI(method, path, body string) {
	tab.t.Helper()
	request := fmt.Sprintf(`fetch("/api/v1%s", {method: %q, body: JSON.stringify(%s)})`, path, method, body)
	if ok := Eval[bool](tab, request+".then(r => r.ok)"); !ok {
		tab.t.Fatalf("%s %s failed", method, path)
	}
}

// onEachPage runs a script in every later page of the tab, before that page's own.
func (tab *Tab) onEachPage(script string) {
	tab.t.Helper()
	call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func greeting(word string) string { return "output \"greeting\" {\n  value = \"" + word + "\"\n}\n" }

// check presses Check and waits for a verdict of that status.
func (tab *Tab) check(status string) {
	tab.t.Helper()
	tab.Click("#check")
	tab.Lacks("#check[aria-disabled]")
	tab.Sees(`#verdict[data-status="`+status+`"]`, "")
}

// command types a line at the console and returns what it printed.
func (tab *Tab) command(line string) string {
	tab.t.Helper()
	tab.Click("#tab-console")
	tab.Fill("#command", line)
	tab.Press(kb.Enter)
	tab.Lacks(`#console-log[aria-busy="true"]`)
	_, output, _ := strings.Cut(tab.Text("#console-log > :last-child"), "\n")
	return strings.TrimSpace(output)
}

func (tab *Tab) wantSavedDraft(exercise, text string) {
	tab.t.Helper()
	got := Eval[string](tab, `fetch("/api/v1/exercises/`+exercise+`/draft").then(r => r.json()).then(d => d.files["main.tf"])`)
	if got != text {
		tab.t.Fatalf("the server holds %q, want %q", got, text)
	}
}

func wantIn(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("want %q in:\n%s", part, text)
	}
}
