//go:build unix

package upgrade

import (
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"testing"
)

// holds fails unless all of the earlier JSON is in today's, which may have more fields.
func holds(t *testing.T, path string, today, earlier any) {
	t.Helper()
	switch earlier := earlier.(type) {
	case object:
		fields, _ := today.(object)
		for name, value := range earlier {
			holds(t, path+"."+name, fields[name], value)
		}
	case []any:
		items, _ := today.([]any)
		if len(items) != len(earlier) {
			t.Fatalf("%s has %d items, and had %d", path, len(items), len(earlier))
		}
		for i, value := range earlier {
			holds(t, fmt.Sprintf("%s[%d]", path, i), items[i], value)
		}
	default:
		if !reflect.DeepEqual(today, earlier) {
			t.Errorf("%s is %#v, and was %#v", path, today, earlier)
		}
	}
}

func TestADataFolderOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		learner := serve(t, r.unpack(t, dataZip)).visit(t, nil)
		for path, console := range decode[object](t, r.read(t, consolesFile)) {
			holds(t, path, decode[any](t, learner.get(path)), console)
		}
		holdsTheExport(t, learner, r.read(t, exportFile))
		continueTheCourse(t, learner)
	})
}

func TestAnExportImportsWhole(t *testing.T) {
	type counts struct{ Drafts, Attempts, Lessons int }
	eachRelease(t, func(t *testing.T, r release) {
		learner := serve(t, t.TempDir()).visit(t, nil)
		for _, want := range []counts{{Drafts: 4, Attempts: 2, Lessons: 1}, {}} {
			answer := learner.send(http.MethodPost, api+"/import", "application/json", r.read(t, exportFile))
			same(t, decode[counts](t, answer), want)
		}
		// An import numbers revisions afresh.
		revisions := regexp.MustCompile(`"revision": *\d+`)
		holdsTheExport(t, learner, revisions.ReplaceAllString(r.read(t, exportFile), `"revision": 1`))
		continueTheCourse(t, learner)
	})
}

func holdsTheExport(t *testing.T, learner *visitor, export string) {
	t.Helper()
	exported := decode[object](t, export)
	today := decode[object](t, learner.get(api+"/export"))
	for _, part := range []string{"lessons", "exercises", "playground"} {
		holds(t, part, today[part], exported[part])
	}
}

func continueTheCourse(t *testing.T, learner *visitor) {
	progress := decode[struct {
		Exercises map[string]struct{ Passed bool }
	}](t, learner.get(api+"/progress"))
	same(t, progress.Exercises["apply-the-approved-plan"].Passed, true)
	same(t, progress.Exercises["ship-new-boot-script"].Passed, false)
	same(t, learner.status(approval+"/debrief"), http.StatusOK)
	same(t, learner.status(bootScript+"/solution"), http.StatusForbidden)
	same(t, learner.grade(approval), "passed")

	opened := decode[hints](t, learner.get(bootScript+"/hints"))
	same(t, len(opened.Hints["serves-new-message"].Opened), 2)

	past := decode[history](t, learner.get(bootScript+"/history"))
	same(t, len(past.Attempts), 1)
	same(t, past.Attempts[0].Status, "failed")
	same(t, len(past.Snapshots), 1)
	same(t, past.Snapshots[0].Reason, "reset")
	learner.post(fmt.Sprintf("%s/snapshots/%d/restore", bootScript, past.Snapshots[0].ID), nil)
	says(t, learner.draft(bootScript).Files["main.tf"], "t3.small")
	learner.post(fmt.Sprintf("%s/attempts/%d/restore", bootScript, past.Attempts[0].ID), nil)
	says(t, learner.draft(bootScript).Files["main.tf"], "t3.micro", ownComment)
}
