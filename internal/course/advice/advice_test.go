package advice_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/advice"
	"github.com/tfdojo/tfdojo/internal/course/outline"
)

func TestALessonExplainsEveryRule(t *testing.T) {
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range advice.Rules() {
		found := builtin.ExplainAdvice(rule.ID, nil)
		if lesson := builtin.Lesson(found.Lesson); lesson == nil || !lesson.Page().HasAnchor(found.Anchor) {
			t.Errorf("no lesson explains %s: list it, with a heading, under `advice` in a lesson's front matter", rule.ID)
		}
	}
}

// A rule must fire on each line that ends "# want ID", and on no other.
func TestRules(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/rules.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	var want, got []string
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
		for index, line := range strings.Split(string(file.Data), "\n") {
			if _, id, marked := strings.Cut(line, "# want "); marked {
				want = append(want, fmt.Sprintf("%s:%d %s", file.Name, index+1, id))
			}
		}
	}
	for _, found := range advice.Find(outline.New(files)) {
		got = append(got, fmt.Sprintf("%s:%d %s", found.File, found.Line, found.Rule.ID))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, rule := range advice.Rules() {
		if !slices.ContainsFunc(want, func(line string) bool { return strings.HasSuffix(line, " "+rule.ID) }) {
			t.Errorf("%s has no case", rule.ID)
		}
	}
}
