package browsertest

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/tfdojo/tfdojo/internal/course"
)

// fileKind is a kind of file that an editor could spoil in a way of its own.
type fileKind struct {
	about      string
	name, text *regexp.Regexp
}

var fileKinds = []fileKind{
	{"HCL with a line that ends in true", regexp.MustCompile(`\.tf$`), regexp.MustCompile(`= true\n`)},
	{"HCL with a line that ends in a type", regexp.MustCompile(`\.tf$`), regexp.MustCompile(`= (string|number|bool)\n`)},
	{"HCL with a heredoc", regexp.MustCompile(`\.tf$`), regexp.MustCompile(`<<-?[A-Z]+\n`)},
	{"nested YAML", regexp.MustCompile(`\.ya?ml$`), regexp.MustCompile(`\n +- `)},
	{"indented shell", regexp.MustCompile(`\.sh$`), regexp.MustCompile(`\n +\S`)},
	{"a template", regexp.MustCompile(`\.tftpl$`), regexp.MustCompile(`\$\{`)},
}

// TestTypedSolutionsPass types the shortest solution with each kind of file, or every solution if TFDOJO_TYPE_ALL is set.
func TestTypedSolutionsPass(t *testing.T) {
	browser := Launch(t)
	site := Serve(t, builtin(t), nil)
	exercises := site.course.Exercises
	if os.Getenv("TFDOJO_TYPE_ALL") == "" {
		exercises = shortestOfEachKind(t, exercises)
	}
	var total tally
	for _, exercise := range exercises {
		t.Run(exercise.ID, func(t *testing.T) {
			tab := (&Browser{t: t, ctx: browser.ctx}).Open(site.URL + "/exercises/" + exercise.ID)
			tab.typeSolution(exercise, &total)
			tab.check("passed")
			total.passes++
		})
	}
	t.Logf("%+v", total)
}

type tally struct{ passes, files, keys, openLists int }

func (tab *Tab) typeSolution(exercise *course.Exercise, total *tally) {
	tab.t.Helper()
	files := maps.Clone(exercise.Starter())
	solution := exercise.Solution()
	for _, name := range course.Names(files) {
		if _, kept := solution[name]; !kept {
			tab.openFile(name)
			tab.Click("#more summary")
			tab.Click("#delete-file")
			tab.Sees("#toasts", name+" is deleted")
			delete(files, name)
		}
	}
	changed := changedFiles(exercise)
	for _, name := range course.Names(changed) {
		if _, exists := files[name]; exists {
			tab.openFile(name)
		} else {
			tab.createFile(name)
		}
		total.openLists += tab.retype(files, name, changed[name])
		tab.wantTyped(exercise.ID, name, changed[name])
		total.files++
		total.keys += len([]rune(changed[name]))
	}
}

// changedFiles is the part of a solution that differs from the starter.
func changedFiles(exercise *course.Exercise) course.Files {
	changed := exercise.Solution()
	maps.DeleteFunc(changed, func(name, text string) bool {
		given, exists := exercise.Starter()[name]
		return exists && given == text
	})
	return changed
}

func shortestOfEachKind(t *testing.T, exercises []*course.Exercise) []*course.Exercise {
	t.Helper()
	byLength := slices.SortedStableFunc(slices.Values(exercises), func(a, b *course.Exercise) int {
		return cmp.Compare(typedLength(a), typedLength(b))
	})
	var chosen []*course.Exercise
	for _, kind := range fileKinds {
		if slices.ContainsFunc(chosen, kind.isIn) {
			continue
		}
		index := slices.IndexFunc(byLength, kind.isIn)
		if index < 0 {
			t.Fatalf("no solution has %s", kind.about)
		}
		chosen = append(chosen, byLength[index])
	}
	return chosen
}

func (kind fileKind) isIn(exercise *course.Exercise) bool {
	for name, text := range changedFiles(exercise) {
		if kind.name.MatchString(name) && kind.text.MatchString(text) {
			return true
		}
	}
	return false
}

func typedLength(exercise *course.Exercise) int {
	length := 0
	for _, text := range changedFiles(exercise) {
		length += len(text)
	}
	return length
}
