package course_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/course"
)

const (
	manifest = "format = 1\ntitle = \"T\"\ntrack \"t\" {\n lessons = [\"a\"]\n}\n"
	front    = "---\ntitle: A\nsummary: S\nminutes: 1\nerrors: [Cycle]\nterms:\n  Zone: A `place`.\n  apply: Do it.\n---\n"
)

func lessonOf(t testing.TB, body string) (*course.Course, *course.Page) {
	t.Helper()
	loaded, err := course.Load(course.Source{Exercises: fstest.MapFS{}, Content: fstest.MapFS{
		"course.hcl": {Data: []byte(manifest)},
		"t/a.md":     {Data: []byte(front + strings.ReplaceAll(body, "'''", "```"))},
	}})
	if err != nil || loaded.Problems != nil {
		t.Fatal(err, loaded.Problems)
	}
	return loaded, loaded.Lesson("a").Page()
}

func TestLessonParts(t *testing.T) {
	loaded, page := lessonOf(t, `Intro.

'''hcl file=main.tf
a = "<1>"
'''
'''sh run hidden
terraform init
'''
## The 'second' apply
'''diff file=main.tf
-a = "<1>"
+a = 2
'''
'''question
Which?
- [ ] no
- [x] yes

Because.
'''
'''sh run show=plan expect="1 to add" tail=3
terraform plan
'''
'''diagram title="Flow"
a -> b -> c: last
'''
## Recap
- Short.
## Further
More.
`)
	if page.Problems != nil {
		t.Fatal(page.Problems)
	}
	want := []*course.Example{
		{Line: 15, Files: course.Files{"main.tf": "a = \"<1>\"\n"}, Script: "terraform init\n", Hidden: true},
		{
			Index:  1,
			Line:   30,
			Files:  course.Files{"main.tf": "a = 2\n"},
			Script: "terraform plan\n",
			Show:   []string{"plan"},
			Tail:   3,
			Expect: []string{"1 to add"},
		},
	}
	if diff := cmp.Diff(want, page.Examples); diff != "" {
		t.Error(diff)
	}
	if len(page.Parts) != 4 || page.Parts[1].Question.Example != page.Examples[1] || !page.Parts[1].Question.Choices[1].Correct {
		t.Fatalf("parts: %+v", page.Parts)
	}
	if diff := cmp.Diff([]course.Edge{{From: "a", To: "b"}, {From: "b", To: "c", Label: "last"}}, page.Parts[2].Diagram.Edges); diff != "" {
		t.Error(diff)
	}
	for _, markup := range []string{
		`<h2 id="the-second-apply">`,
		`<figcaption>main.tf</figcaption>`,
		`<span class="s">&#34;&lt;1&gt;&#34;</span>`,
		`<span class="gi">`,
	} {
		if !strings.Contains(string(page.Parts[0].HTML), markup) {
			t.Errorf("%s is not in %s", markup, page.Parts[0].HTML)
		}
	}
	if page.Recap != "<ul>\n<li>Short.</li>\n</ul>\n" {
		t.Errorf("recap: %q", page.Recap)
	}
	if terms := loaded.Glossary(); terms[0].Name != "apply" || terms[1].Definition != "A <code>place</code>." {
		t.Errorf("glossary: %+v", terms)
	}
}

func TestLessonFaults(t *testing.T) {
	for body, want := range map[string]string{
		"\n<script>x</script>\n":                           ":11: raw HTML",
		"# Title\n":                                        ":10: the page supplies the title",
		"'''sh run shw=plan\nx\n'''\n":                     "an option other than",
		"'''sh run show=map\nx\n'''\n":                     "show takes",
		"'''diff file=a\n-gone\n'''\n":                     "occur 0 times",
		"'''question\nQ\n- [x] a\n- [ ] b\nE\n'''\n":       "must be followed by",
		"'''question\nQ\n- [ ] a\n- [ ] b\nE\n'''\n":       "a question has",
		"'''diagram\na -> b\n'''\n":                        "needs title",
		"'''diagram title=T\na -> b\nb: x -> c\n'''\n":     `line "b: x -> c" must read`,
		"'''diagram title=T\na -> b: x -> c\n'''\n":        "the label last",
		"'''diagram title=T\na -> b->c\n'''\n":             "a space on each side",
		"'''diagram title=T\na -> b\nc\n'''\n":             `line "c" must read`,
		"- item\n\n  '''sh run\n  terraform plan\n  '''\n": "top level",
	} {
		if _, page := lessonOf(t, body); page.Problems == nil || !strings.Contains(page.Problems[0].Error(), want) {
			t.Errorf("%q: got %v, want %s", body, page.Problems, want)
		}
	}
}

func TestNoMarkupPassesThrough(t *testing.T) {
	const hostile = "<img src=x onerror=y> [a](javascript:alert(1))\n\n```hcl title=\"<img>\"\n\"<img>\"\n```\n"
	for _, html := range []string{string(course.Markdown(hostile)), string(course.Inline(hostile))} {
		if strings.Contains(html, "<img") || strings.Contains(html, "javascript:") {
			t.Error(html)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	_, err := course.Load(course.Source{Content: fstest.MapFS{"course.hcl": {Data: []byte("format = 2\nnovel = true\n")}}})
	if err == nil || !strings.Contains(err.Error(), "has format 2") {
		t.Error(err)
	}
}

func TestLibraryReloads(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		name = filepath.Join(dir, "content", name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("course.hcl", manifest)
	synctest.Test(t, func(t *testing.T) {
		library, err := course.Open(course.Folder(dir))
		if err != nil || !library.Current().Planned("a") {
			t.Fatal("an unwritten lesson must be only a problem:", err)
		}
		write("t/a.md", front)
		time.Sleep(time.Second)
		written := library.Current()
		if written.Lesson("a") == nil {
			t.Fatal("the new lesson was not loaded")
		}
		write("course.hcl", "half saved")
		time.Sleep(time.Second)
		if library.Current() != written {
			t.Error("a broken course.hcl must leave the last course in place")
		}
	})
}

func FuzzLesson(f *testing.F) {
	f.Add("'''diff file=a\n+x\n@@\n'''\n'''question\n- [x] \n'''\n'''diagram\n -> \n'''\n'''sh run tail=\n'''")
	f.Fuzz(func(t *testing.T, body string) {
		if strings.Contains(body, "\x00") {
			t.Skip()
		}
		_, page := lessonOf(t, body)
		for _, part := range page.Parts {
			if strings.Contains(string(part.HTML), "<script") {
				t.Error(part.HTML)
			}
		}
	})
}

func FuzzSpec(f *testing.F) {
	f.Add("title = \"t\"\nminutes = 1\nscenario \"s\" {\n variants = [1]\n step \"a\" {}\n}\nlocals {\n a = 1\n}\n")
	f.Fuzz(func(t *testing.T, source string) {
		spec, problems := course.ParseSpec(course.Bundle{ID: "x", Files: course.Files{course.SpecFile: source}})
		if problems == nil && len(spec.Checks) == 0 {
			t.Error("an exercise with no check would pass every answer")
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := course.Load(course.Builtin()); err != nil {
			b.Fatal(err)
		}
	}
}
