package author_test

import (
	"os"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/author"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

// TestBuiltinCourse is `tfdojo course check`: every example, answer and disguised solution.
func TestBuiltinCourse(t *testing.T) {
	builtin, err := course.Load(course.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	pool, err := worker.New(worker.Options{Wait: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	report, err := author.Check(t.Context(), pool, builtin, author.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range report.Problems {
		t.Error(problem)
	}
	if report.Exercises == 0 {
		t.Error("no exercise was checked")
	}
}
