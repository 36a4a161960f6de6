package editor

import (
	"testing"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
)

func TestLintFindsNoErrorInTheCoursesSolutions(t *testing.T) {
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	for _, exercise := range builtin.Exercises {
		for _, problem := range Lint(protocol.Request{Files: exercise.Solution()}).Problems {
			if problem.Severity == "error" {
				t.Errorf("%s, %s:%d: %s. %s", exercise.ID, problem.File, problem.Line, problem.Summary, problem.Detail)
			}
		}
	}
}
