package author_test

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/author"
)

const (
	lessonFile  = "content/house-rules/naming-things.md"
	answersFile = "exercises/x/answers.txtar"
)

// everyKindOfFile is the sample course, with each marker and kind of file that it lacks.
func everyKindOfFile() course.Files {
	files := course.Overlay(author.NewCourse("x"), author.NewExercise("x", author.Sample()))
	files["content/course.hcl"] += "template \"p\" {\n  title = \"P\"\n  summary = \"S\"\n}\n"
	files["content/playground/p/main.tf"] = "# Empty.\n"
	files["content/agendas/day.hcl"] = "title = \"Day\"\nsummary = \"S\"\nnotes = <<-EOT\n  Talk.\nEOT\n"
	files["exercises/x/exercise.hcl"] += "locals {\n  text = <<EOT\nHello.\nEOT\n}\n"
	files["exercises/x/start/old.tf"] = "# Old.\n"
	files["exercises/x/solution/old.tf"] = course.Deleted
	files[answersFile] += "-- reject/invalid/gone/main.tf --\n(deleted)\n"
	files[lessonFile] += "\n```diff file=main.tf\n+# One.\n@@\n+# Two.\n```\n\n```diagram title=T down\na -> b: c\n```\n" +
		"\n```hcl file=main.tf hidden\n(deleted)\n```\n\n```sh run\nls\n```\n"
	return files
}

func load(files course.Files) (*course.Course, error) {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	content, _ := fs.Sub(tree, "content") // fails only for a bad name
	exercises, _ := fs.Sub(tree, "exercises")
	return course.Load(course.Source{Content: content, Exercises: exercises})
}

// meaning is what learners and `course check` get from the course.
func meaning(t *testing.T, files course.Files) map[string]any {
	t.Helper()
	loaded, err := load(files)
	if err != nil || loaded.Problems != nil {
		t.Fatal(err, loaded)
	}
	page := loaded.Lessons[0].Page()
	exercise := loaded.Exercises[0]
	answers, problems := author.Answers(exercise)
	_, specProblems := exercise.Spec()
	agendas, agendaProblems := loaded.Agendas()
	problems = slices.Concat(problems, page.Problems, specProblems, agendaProblems)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	all := map[string]any{"contents": page.Contents, "recap": page.Recap, "task": exercise.Task(), "solution": exercise.Solution()}
	all["agenda"] = agendas[0].Notes
	for index, part := range page.Parts {
		all[fmt.Sprint("part ", index)] = []any{part.HTML, part.Question, part.Diagram}
	}
	for index, example := range page.Examples {
		all[fmt.Sprint("example ", index)] = []any{example.Line, example.Script, example.Show, course.Overlay(nil, example.Files)}
	}
	for _, answer := range answers {
		all[answer.Name] = []any{answer.Line, course.Overlay(exercise.Solution(), answer.Layer)}
	}
	return all
}

func TestSpacesAfterAMarkerChangeNothing(t *testing.T) {
	marker := regexp.MustCompile("(?m)^(---|## .*|-- .* --|```.*|\\(deleted\\)|- \\[.\\] .*|.* -> .*|.*EOT|-  .*)$")
	want := meaning(t, everyKindOfFile())
	for _, blank := range []string{" ", "   ", "\t", " \r"} {
		files := everyKindOfFile()
		for name, content := range files {
			files[name] = marker.ReplaceAllString(content, "${1}"+blank)
		}
		if diff := cmp.Diff(want, meaning(t, files)); diff != "" {
			t.Errorf("with %q: %s", blank, diff)
		}
	}
}

func TestSpacesAfterEveryLineLeaveTheAnswersReadable(t *testing.T) {
	files := everyKindOfFile()
	want := meaning(t, files)
	files[answersFile] = strings.ReplaceAll(files[answersFile], "\n", "  \n")
	trailing := regexp.MustCompile(` +\n`)
	bare := cmp.Transformer("bare", func(text string) []byte { return trailing.ReplaceAll([]byte(text), []byte("\n")) })
	if diff := cmp.Diff(want, meaning(t, files), bare); diff != "" {
		t.Error(diff)
	}
}

func TestIndentedBlocksChangeNothing(t *testing.T) {
	const specFile = "exercises/x/exercise.hcl"
	files := everyKindOfFile()
	want := meaning(t, files)
	opening := regexp.MustCompile(`(?m)^\w.*\{$`)
	files[specFile] = "/*\ncheck the title\n*/\n" + opening.ReplaceAllString(files[specFile], " \t$0")
	if diff := cmp.Diff(want, meaning(t, files)); diff != "" {
		t.Error(diff)
	}
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // any text has that form
	return encoded
}

func TestMarkedTextIsReadExactly(t *testing.T) {
	plain := everyKindOfFile()
	plain[lessonFile] += "\nCafé, 😀, and a real \uFFFD.\n"
	marked := course.Files{}
	wide := course.Files{}
	for name, content := range plain {
		marked[name] = "\uFEFF" + content
		wide[name] = utf16(strings.ReplaceAll(content, "\uFFFD", "?"))
	}
	if diff := cmp.Diff(meaning(t, plain), meaning(t, marked)); diff != "" {
		t.Error(diff)
	}
	plain[lessonFile] = strings.ReplaceAll(plain[lessonFile], "\uFFFD", "?")
	if diff := cmp.Diff(meaning(t, plain), meaning(t, wide)); diff != "" {
		t.Error(diff)
	}
}

func TestOtherTextIsRefusedByName(t *testing.T) {
	sound := everyKindOfFile()
	for name, content := range sound {
		end := 1 + strings.Count(content, "\n")
		for kind, test := range map[string]struct {
			saved string
			line  int
		}{
			"Latin-1":              {content + "# caf\xe9\n", end},
			"Latin-1 after a mark": {"\uFEFF" + content + "# caf\xe9\n", end},
			"half a UTF-16 pair":   {utf16(content) + "\x00\xd8\n\x00", end},
			"UTF-16 with no mark":  {utf16(content)[2:], 1},
		} {
			files := maps.Clone(sound)
			files[name] = test.saved
			want := fmt.Sprintf("%s:%d: this line is not UTF-8 text", name, test.line)
			if got := refusals(files); !strings.Contains(got, want) {
				t.Errorf("%s: got %q, want %q", kind, got, want)
			}
		}
	}
}

func refusals(files course.Files) string {
	loaded, err := load(files)
	if err != nil {
		return err.Error()
	}
	_, problems := loaded.Agendas()
	return fmt.Sprint(loaded.Problems, problems)
}

func TestSwapFileLeavesTheExerciseIn(t *testing.T) {
	files := everyKindOfFile()
	files["exercises/x/.exercise.hcl.swp"] = "b0VIM\x00\xff"
	if diff := cmp.Diff(meaning(t, everyKindOfFile()), meaning(t, files)); diff != "" {
		t.Error(diff)
	}
}
