package course_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/course"
)

const piecesSpec = `title     = "T"
minutes   = 1
read_only = ["platform.tf", "modules/**"]
`

// courseWith is a course with one lesson, which lists the exercise id. files are by their path from exercises/.
func courseWith(t *testing.T, id string, files course.Files) course.Source {
	t.Helper()
	all := course.Overlay(course.Files{id + "/exercise.hcl": piecesSpec}, files)
	lesson := "---\ntitle: A\nsummary: S\nminutes: 1\nexercises: [" + id + "]\n---\n"
	return course.Source{
		Exercises: treeOf(all),
		Content: treeOf(course.Files{
			"course.hcl":      strings.Replace(manifest, `"a"`, `"`+id+`"`, 1),
			"t/" + id + ".md": lesson,
		}),
	}
}

func treeOf(files course.Files) fs.FS {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func mustLoad(t *testing.T, sources ...course.Source) *course.Course {
	t.Helper()
	loaded, err := course.Load(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func messages(problems []course.Problem) []string {
	var all []string
	for _, problem := range problems {
		all = append(all, problem.Error())
	}
	return all
}

func TestPiecesGiveTheSameExerciseAsWholeFiles(t *testing.T) {
	want := mustLoad(t, courseWith(t, "x", course.Files{
		"x/start/platform.tf":       "# Own.\nouter {\n  a = 1\n\n  b = 2\n}\n\na = 1\n\nb = 2\n",
		"x/start/modules/m/main.tf": "a = 1\n\nb = 2\n",
		"x/start/main.tf":           "# (include outer.tf)\n#include <stdio.h>\n(include the VPC)\n",
	})).Exercise("x")
	files := course.Files{
		"_shared/outer.tf":          "outer {\n  (include deep/inner.tf)\n}\n",
		"_shared/deep/inner.tf":     "a = 1\n\nb = 2\n",
		"x/start/platform.tf":       "# Own.\n(include outer.tf)\n\n(include deep/inner.tf)\n",
		"x/start/modules/m/main.tf": "(include deep/inner.tf)\n",
		"x/start/main.tf":           want.Starter()["main.tf"],
	}
	for name, save := range map[string]func(string) string{
		"plain":                 func(text string) string { return text },
		"BOM and CRLF":          func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no final newline":      func(text string) string { return strings.TrimSuffix(text, "\n") },
		"spaces after a marker": strings.NewReplacer("inner.tf)\n", "inner.tf) \t\n").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			saved := course.Files{}
			for name, text := range files {
				saved[name] = save(text)
			}
			loaded := mustLoad(t, courseWith(t, "x", saved))
			if problems := append(loaded.UnusedPieces(), loaded.Problems...); problems != nil {
				t.Fatal(problems)
			}
			if diff := cmp.Diff(want.Bundle(), loaded.Exercise("x").Bundle()); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(want.Files(), loaded.Exercise("x").Files()); diff != "" {
				t.Error(diff)
			}
			if unlisted, _ := loaded.Unlisted(); unlisted != nil {
				t.Errorf("%v is taken for an exercise", unlisted)
			}
		})
	}
}

func TestFaultyPiecesLeaveTheExerciseOut(t *testing.T) {
	for _, test := range []struct {
		name  string
		files course.Files
		want  string
	}{
		{
			name:  "missing",
			files: course.Files{"x/start/platform.tf": "\n(include gone.tf)\n"},
			want:  "exercises/x/start/platform.tf:2: there is no piece gone.tf: correct the name, or write exercises/_shared/gone.tf",
		},
		{
			name: "missing from a piece that is included twice",
			files: course.Files{
				"x/start/platform.tf": "(include a)\n(include a)\n",
				"_shared/a":           "\n\n(include gone.tf)\n",
			},
			want: "exercises/_shared/a:3: there is no piece gone.tf",
		},
		{
			name: "cycle",
			files: course.Files{
				"x/start/platform.tf": "(include a)\n",
				"_shared/a":           "(include b)\n",
				"_shared/b":           "(include c)\n",
				"_shared/c":           "\n(include b)\n",
			},
			want: "exercises/_shared/c:2: pieces include each other in a cycle (b -> c -> b): remove one",
		},
		{
			name:  "outside the pieces",
			files: course.Files{"x/start/platform.tf": "(include ../x/solution/main.tf)\n", "x/solution/main.tf": "# The answer.\n"},
			want:  "exercises/x/start/platform.tf:1: ../x/solution/main.tf cannot name a piece",
		},
		{
			name:  "not text",
			files: course.Files{"x/start/platform.tf": "(include a)\n", "_shared/a": "\n# caf\xe9\n"},
			want:  "exercises/_shared/a:2: this line is not UTF-8 text",
		},
		{
			name:  "in the learner's file",
			files: course.Files{"x/start/main.tf": "\n(include a)\n", "_shared/a": "\n"},
			want:  "exercises/x/start/main.tf:2: only a read-only file in start/ can include a piece: add this file to read_only",
		},
		{
			name:  "outside start/",
			files: course.Files{"x/before/platform.tf": "(include a)\n", "_shared/a": "\n"},
			want:  "exercises/x/before/platform.tf:1: only a read-only file in start/ can include a piece: write the text out",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			loaded := mustLoad(t, courseWith(t, "x", test.files))
			got := messages(loaded.Problems)
			if len(got) != 1 || !strings.HasPrefix(got[0], test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if loaded.Exercise("x") != nil {
				t.Error("the exercise is in the course")
			}
			if unused := loaded.UnusedPieces(); unused != nil {
				t.Error("one fault must give one problem:", unused)
			}
		})
	}
}

func TestUnusedPieces(t *testing.T) {
	loaded := mustLoad(t, courseWith(t, "x", course.Files{
		"draft/start/platform.tf": "(include of-a-draft)\n",
		"_shared/of-a-draft":      "\n",
		"_shared/unused":          "(include of-unused)\n",
		"_shared/of-unused":       "\n",
	}))
	want := []string{
		"exercises/_shared/of-unused:1: no exercise includes this piece: write (include of-unused) in a read-only file, or delete it",
		"exercises/_shared/unused:1: no exercise includes this piece: write (include unused) in a read-only file, or delete it",
	}
	if diff := cmp.Diff(want, messages(loaded.UnusedPieces())); diff != "" {
		t.Error(diff)
	}
}

func TestEachCourseHasItsOwnPieces(t *testing.T) {
	const platform = "(include a)\n"
	loaded := mustLoad(t,
		courseWith(t, "x", course.Files{"x/start/platform.tf": platform, "_shared/a": "first\n"}),
		courseWith(t, "y", course.Files{"y/start/platform.tf": platform, "_shared/a": "second\n"}),
		courseWith(t, "z", course.Files{"z/start/platform.tf": platform}),
	)
	for id, want := range map[string]string{"x": "first\n", "y": "second\n"} {
		if got := loaded.Exercise(id).Starter()["platform.tf"]; got != want {
			t.Errorf("%s has %q, want %q", id, got, want)
		}
	}
	if loaded.Exercise("z") != nil {
		t.Error("a course used another's piece")
	}
}
