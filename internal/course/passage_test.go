package course_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tfdojo/tfdojo/internal/course"
)

func TestPassageIsVisibleProse(t *testing.T) {
	const mark = ` id="error--cycle" class="passage">`
	for body, want := range map[string]string{
		"A Cycle, in passing.\n\n**Cycle** is this.\n":                 "<p" + mark + "<strong>Cycle",
		"No bold, as in a course of the first release: \"Cycle\".\n":   "<p" + mark + "No bold",
		"- other\n- **Cycle: a, b** is this\n":                         "<li" + mark + "<strong>",
		"- other\n\n- **Cycle** is this\n":                             "<li" + mark,
		"> **Cycle** is this.\n":                                       "<p" + mark,
		"| Error | Cause |\n| --- | --- |\n| `Cycle` | a loop |\n":     "<tr" + mark,
		"## Recap\n\n- **Cycle** again\n\n## More\n\nCycle is this.\n": "<p" + mark + "Cycle is this",

		"A cycle is only a word.\n":                                     "",
		"## Recap\n\n- **Cycle** again\n":                               "",
		"'''text title=T folded\nCycle\n'''\n":                          "",
		"'''question\nQ\n- [x] a\n- [ ] b\n\n**Cycle** is this.\n'''\n": "",
	} {
		loaded, page := lessonOf(t, body)
		url := loaded.ExplainError("Cycle: a, b", nil).URL()
		switch html := string(page.Parts[0].HTML); {
		case want == "" && url != "/lessons/a":
			t.Errorf("%q leads to %s, want the lesson's start", body, url)
		case want != "" && (url != "/lessons/a#error--cycle" || !strings.Contains(html, want)):
			t.Errorf("%q leads to %s, want %s in %s", body, url, want, html)
		}
	}
}

func TestLongestHeadingWinsAndThenTheNearestLesson(t *testing.T) {
	lesson := func(errors string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("---\ntitle: T\nsummary: S\nminutes: 1\nerrors: [" + errors + "]\n---\n")}
	}
	loaded, err := course.Load(course.Source{Content: fstest.MapFS{
		"course.hcl": {Data: []byte(strings.Replace(manifest, `"a"`, `"a", "b"`, 1))},
		"t/a.md":     lesson("Cycle, Invalid character"),
		"t/b.md":     lesson("Cycle, Invalid character encoding"),
	}})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ heading, near, want string }{
		{"Cycle: x", "", "a"},
		{"Cycle: x", "b", "b"},
		{"Invalid character", "b", "a"},
		{"Invalid character encoding", "a", "b"},
		{"Other", "a", ""},
	} {
		if got := loaded.ExplainError(test.heading, loaded.Lesson(test.near)).Lesson; got != test.want {
			t.Errorf("%q near %q leads to %q, want %q", test.heading, test.near, got, test.want)
		}
	}
}

func TestBuiltinPassagesAreOnTheirPages(t *testing.T) {
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range builtin.Lessons {
		var visible strings.Builder
		for _, part := range lesson.Page().Parts {
			visible.WriteString(string(part.HTML))
		}
		for _, heading := range lesson.Errors {
			anchor := builtin.ExplainError(heading, lesson).Anchor
			if count := strings.Count(visible.String(), ` id="`+anchor+`"`); count != 1 {
				t.Errorf("%s has %d anchors for %q", lesson.ID, count, heading)
			}
		}
	}
}
