package author

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/course"
)

// Answer is one entry of an exercise's answers.txtar.
type Answer struct {
	// Name is accept/NAME or reject/CHECK/NAME.
	Name string
	// Fails is the check that it must fail, or "invalid". It is empty if the answer must pass.
	Fails string
	// Layer is laid over the solution.
	Layer course.Files
	Line  int
}

var blankLinesAtEnd = regexp.MustCompile(`\n\s*$`)

// Answers reads an exercise's answers.txtar.
func Answers(exercise *course.Exercise) (answers []*Answer, problems []course.Problem) {
	text := course.TrimMarkers(exercise.Files()[course.AnswersFile], func(line string) bool {
		return strings.HasPrefix(line, "-- ") && strings.HasSuffix(line, " --")
	})
	for _, file := range txtar.Parse([]byte(text)).Files {
		line := course.LineOf(text, "-- "+file.Name+" --")
		report := func(format string, args ...any) {
			message := fmt.Sprintf(format, args...)
			problems = append(problems, course.Problem{File: exercise.Path(course.AnswersFile), Line: line, Message: message})
		}
		entry, valid := parseEntryName(file.Name)
		if !valid {
			report("name a file accept/NAME/FILE or reject/CHECK/NAME/FILE")
			continue
		}
		index := slices.IndexFunc(answers, func(answer *Answer) bool { return answer.Name == entry.answer })
		if index < 0 {
			index = len(answers)
			answers = append(answers, &Answer{Name: entry.answer, Fails: entry.fails, Layer: course.Files{}, Line: line})
		}
		layer := answers[index].Layer
		content := blankLinesAtEnd.ReplaceAllString(string(file.Data), "") + "\n"
		name, isDiff := strings.CutSuffix(entry.file, ".diff")
		if isDiff {
			var err error
			content, err = course.Patch(course.Overlay(exercise.Solution(), layer)[name], content)
			if err != nil {
				report("%v", err)
			}
		}
		layer[name] = content
		if exercise.ReadOnly(name) {
			report("%s is read-only, so grading ignores this", name)
		}
	}
	return answers, problems
}

// entryName is the name of a file in answers.txtar: accept/NAME/FILE or reject/CHECK/NAME/FILE.
type entryName struct{ answer, fails, file string }

func parseEntryName(name string) (entry entryName, valid bool) {
	parts := strings.Split(name, "/")
	switch {
	case parts[0] == "accept" && len(parts) > 2:
		return entryName{answer: strings.Join(parts[:2], "/"), file: strings.Join(parts[2:], "/")}, true
	case parts[0] == "reject" && len(parts) > 3:
		return entryName{answer: strings.Join(parts[:3], "/"), fails: parts[1], file: strings.Join(parts[3:], "/")}, true
	}
	return entryName{}, false
}

// NamedAnswer returns the files of "starter", "solution", or an answer by its name or the end of it.
func NamedAnswer(exercise *course.Exercise, name string) (course.Files, error) {
	known := []string{"starter", "solution"}
	switch name {
	case "starter":
		return exercise.Starter(), nil
	case "solution":
		return exercise.Solution(), nil
	}
	answers, problems := Answers(exercise)
	if problems != nil {
		return nil, problems[0]
	}
	for _, answer := range answers {
		known = append(known, answer.Name)
		if strings.HasSuffix("/"+answer.Name, "/"+name) {
			return course.Overlay(exercise.Solution(), answer.Layer), nil
		}
	}
	return nil, fmt.Errorf("there is no answer %q: use a folder, or one of %s", name, strings.Join(known, ", "))
}
