package course_test

import (
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/course"
)

// wantOnly fails unless there is exactly one problem, which starts with want.
func wantOnly(t *testing.T, problems []course.Problem, want string) {
	t.Helper()
	if len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), want) {
		t.Errorf("got %q, want only %q", messages(problems), want)
	}
}

func TestLoadingFaults(t *testing.T) {
	const (
		lesson   = "content/t/a.md"
		listsX   = "---\ntitle: A\nsummary: S\nminutes: 1\nexercises: [x]\n---\n"
		spec     = "exercises/x/exercise.hcl"
		template = "template \"p\" {\n title = \"P\"\n summary = \"S\"\n}\n"
	)
	listing := func(lessons string) string { return strings.Replace(manifest, `"a"`, lessons, 1) }
	for want, files := range map[string]course.Files{
		`content/course.hcl:4: "B" in "t": an id has only`:     {course.ManifestFile: listing(`"a", "B"`)},
		`content/course.hcl:4: the lesson "a" is listed twice`: {course.ManifestFile: listing(`"a", "a"`)},
		"content/course.hcl:6: put the template's files in":    {course.ManifestFile: manifest + template},

		lesson + ":1: a lesson starts with front matter": {lesson: "Hello.\n"},
		lesson + ":1: front matter (quote a value":       {lesson: "---\ntitle: `a`\n---\n"},
		lesson + ":1: the front matter needs a title":    {lesson: "---\ntitle: A\n---\n"},
		lesson + `:5: the exercise "x" already belongs`:  {lesson: strings.Replace(listsX, "[x]", "[x, x]", 1), spec: piecesSpec},

		spec + `:4: "map" is not a panel`:         {lesson: listsX, spec: piecesSpec + `panels = ["map"]`},
		spec + ":4: Unsupported argument":         {lesson: listsX, spec: piecesSpec + "colour = 1"},
		"exercises/x/start/?:1: this file's name": {lesson: listsX, spec: piecesSpec, "exercises/x/start/\xe9": ""},
	} {
		files = course.Overlay(course.Files{course.ManifestFile: manifest, lesson: front}, files)
		loaded := mustLoad(t, course.Source{
			Content:   treeOf(course.Below(files, "content")),
			Exercises: treeOf(course.Below(files, "exercises")),
		})
		wantOnly(t, loaded.Problems, want)
	}
}

func TestAgendaFaults(t *testing.T) {
	const heading = "title = \"Day\"\nsummary = \"S\"\n"
	for steps, want := range map[string]string{
		`step { title = "Lunch" }`: ":1: step 1 needs either a lesson, or a title and minutes",
		`step { lesson = "gone" }`: `:3: "gone" is not a lesson`,
		`step { colour = 1 }`:      ":3: Unsupported argument",
	} {
		content := treeOf(course.Files{"course.hcl": manifest, "t/a.md": front, "agendas/day.hcl": heading + steps})
		agendas, problems := mustLoad(t, course.Source{Content: content}).Agendas()
		wantOnly(t, problems, "content/agendas/day.hcl"+want)
		if agendas != nil {
			t.Errorf("%s: the agenda was kept", steps)
		}
	}
}

func TestSpecFaults(t *testing.T) {
	const (
		check = "check \"c\" {\n goal = \"G\"\n condition = true\n failure = \"F\"\n}\n"
		step  = "step \"a\" { run = \"ls\" }\n"
	)
	scenario := func(id, body string) string { return "scenario \"" + id + "\" {\n" + body + "\n}\n" + check }
	for blocks, want := range map[string]string{
		"":                                ":1: an exercise needs at least one check",
		`check "c" { goal = "G" }`:        ":4: a check needs a condition and a failure message",
		check + check:                     `:9: "c" needs to be a name that no other check has`,
		scenario("a b", ""):               `:4: "a b" needs to be a name that no other scenario has`,
		scenario("local", ""):             ":4: a scenario cannot be named",
		scenario("s", "variants = []"):    ":4: variants is a list of objects",
		scenario("s", "variants = [1]"):   ":4: variants is a list of objects",
		scenario("s", step+step):          `:6: "a" needs to be a name that no other step has`,
		scenario("s", `step "a" {}`):      ":5: a step has either run or runbook = true",
		scenario("s", `step "a" { x=1 }`): ":5: Unsupported argument",

		scenario("s", `step "a" { runbook = true }`):                      ":5: name the learner's file at the top",
		scenario("s", "step \"a\" {\n run = \"ls\"\n overlay = \"o\"\n}"): ":5: there are no files in steps/o",
	} {
		_, problems := course.ParseSpec(course.Bundle{ID: "x", Files: course.Files{course.SpecFile: piecesSpec + blocks}})
		wantOnly(t, problems, "exercises/x/exercise.hcl"+want)
	}
}
