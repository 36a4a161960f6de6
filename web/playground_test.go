package web_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/web/browsertest"
)

// suggestion matches a command in the comment that opens a template.
var suggestion = regexp.MustCompile(`(?m)^#(?: Try:  | {7})(.+)$`)

type typedResult struct {
	Output   string
	Exit     int
	Pictures picture.Set
}

// inPlayground types a command that must succeed, and answers yes to its prompt.
func (c *caller) inPlayground(command string) typedResult {
	c.t.Helper()
	body := map[string]any{"command": command, "answers": []string{"yes"}}
	result := decoded[typedResult](c.post("/api/v1/playground/console", body).is(http.StatusOK))
	if result.Exit != 0 {
		c.t.Fatalf("%s exits %d:\n%s", command, result.Exit, result.Output)
	}
	return result
}

// follow opens a template and types the commands that it suggests. It returns what the last one did.
func (c *caller) follow(template string) (last typedResult) {
	c.t.Helper()
	draft := decoded[store.Draft](c.post("/api/v1/playground/templates/"+template+"/open", nil).is(http.StatusOK))
	for _, command := range suggestion.FindAllStringSubmatch(draft.Files["main.tf"], -1) {
		last = c.inPlayground(command[1])
	}
	return last
}

func TestBuiltinTemplatesDoWhatTheySuggest(t *testing.T) {
	c := newCaller(t, browsertest.Serve(t, sure(course.Load(course.Builtin())), nil))
	prints := func(result typedResult, text string) {
		t.Helper()
		if !strings.Contains(result.Output, text) {
			t.Errorf("want %q in:\n%s", text, result.Output)
		}
	}
	prints(c.follow("web-server"), "Hello")

	traffic := c.follow("blue-green").Pictures.Traffic
	if traffic == nil || len(traffic.Versions) != 2 {
		t.Fatalf("want traffic to two versions, got %+v", traffic)
	}
	for _, period := range traffic.Periods {
		equal(t, 0, period.Failed)
	}

	prints(c.follow("pipeline"), "Run 1: waiting")
	prints(c.inPlayground("ci approve 1"), "Run 1: success")
	c.inPlayground("terraform init && terraform plan -detailed-exitcode")
}
