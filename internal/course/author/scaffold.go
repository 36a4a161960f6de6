package author

import (
	_ "embed"
	"path"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/course"
)

var (
	//go:embed sample/course.txtar
	sampleCourse string
	//go:embed sample/exercise.txtar
	sampleExercise string
	// sampleAnswers is apart because one archive cannot hold another.
	//
	//go:embed sample/answers.txtar
	sampleAnswers string
)

func unpack(archive string) course.Files {
	files := course.Files{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// Sample is the folder of a small exercise.
func Sample() course.Files {
	return course.Overlay(unpack(sampleExercise), course.Files{course.AnswersFile: sampleAnswers})
}

// NewCourse is the content/ of a course with one lesson, which lists one exercise.
func NewCourse(exercise string) course.Files {
	return unpack(strings.ReplaceAll(sampleCourse, "EXERCISE", exercise))
}

var courseLink = regexp.MustCompile(`\[([^\]]*)\]\(/[^)]*\)`)

// NewExercise copies an exercise's folder under a new id. Links to the rest of its course become plain words.
func NewExercise(id string, model course.Files) course.Files {
	files := course.Files{}
	for name, content := range model {
		if name == course.TaskFile {
			content = courseLink.ReplaceAllString(content, "$1")
		}
		files[path.Join("exercises", id, name)] = content
	}
	return files
}
