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
			problems = append(problems, course.Problem{File: exercise.Path(course.AnswersFile), Line: line, Message: fmt.Sprintf(format, args...)})
		}
		parts := strings.Split(file.Name, "/")
		length := map[string]int{"accept": 2, "reject": 3}[parts[0]]
		if length == 0 || len(parts) <= length {
			report("name a file accept/NAME/FILE or reject/CHECK/NAME/FILE")
			continue
		}
		name := strings.Join(parts[:length], "/")
		fileName := strings.Join(parts[length:], "/")
		index := slices.IndexFunc(answers, func(answer *Answer) bool { return answer.Name == name })
		if index < 0 {
			index = len(answers)
			answers = append(answers, &Answer{Name: name, Fails: strings.Join(parts[1:length-1], ""), Layer: course.Files{}, Line: line})
		}
		content := blankLinesAtEnd.ReplaceAllString(string(file.Data), "") + "\n"
		if patched, isDiff := strings.CutSuffix(fileName, ".diff"); isDiff {
			var err error
			content, err = course.Patch(course.Overlay(exercise.Solution(), answers[index].Layer)[patched], content)
			if err != nil {
				report("%v", err)
			}
			fileName = patched
		}
		answers[index].Layer[fileName] = content
		if exercise.ReadOnly(fileName) {
			report("%s is read-only, so grading ignores this", fileName)
		}
	}
	return answers, problems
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
