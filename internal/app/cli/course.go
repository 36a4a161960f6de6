package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/author"
	"github.com/tfdojo/tfdojo/internal/course/grade"
)

type courseCmd struct {
	Check   courseCheckCmd   `cmd:"" help:"Prove that a course is whole and that its exercises grade fairly."`
	New     courseNewCmd     `cmd:"" help:"Write a small course, or copy a built-in exercise to start from."`
	Inspect courseInspectCmd `cmd:"" help:"Show what an exercise's conditions can see, or what a lesson's examples print."`
}

// authorsPool lets jobs queue for as long as a whole course takes.
func authorsPool() (*worker.Pool, error) { return worker.New(worker.Options{Wait: time.Hour}) }

type courseCheckCmd struct {
	Targets []string `arg:"" optional:"" name:"id" help:"${targets_help}"`
	Draft   bool     `help:"Do not ask for answers, hints, a debrief or a place in a lesson yet."`
	courseFlags
}

func (c *courseCheckCmd) Run(a *app) error {
	if len(c.Targets) > 0 {
		if _, err := os.Stat(filepath.Join(c.Targets[0], course.ManifestFile)); err == nil {
			c.Course = c.Targets[0]
			c.Targets = c.Targets[1:]
		}
	}
	loaded, err := course.Load(c.sources()...)
	if err != nil {
		return err
	}
	pool, err := authorsPool()
	if err != nil {
		return err
	}
	defer pool.Close()
	report, err := author.Check(a.ctx, pool, loaded, author.Options{Targets: c.Targets, Draft: c.Draft})
	if err != nil {
		return err
	}
	for _, problem := range report.Problems {
		problem.File = c.onDisk(problem.File)
		a.printf("%s\n", problem)
	}
	a.printf("Checked %s, %s and %s: %s.\n", counted(report.Lessons, "lesson"), counted(report.Exercises, "exercise"),
		counted(report.Answers, "answer"), counted(len(report.Problems), "problem"))
	if len(report.Problems) > 0 {
		return exitCode(1)
	}
	return nil
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

type courseNewCmd struct {
	Dir  string `arg:"" help:"The course's folder. No file in it is overwritten."`
	From string `placeholder:"ID" help:"Copy this built-in exercise in place of the sample one."`
	ID   string `name:"id" help:"The new exercise's id."`
}

func (c *courseNewCmd) Run(a *app) error {
	model := author.Sample()
	id := cmp.Or(c.ID, "name-the-bucket")
	if c.From != "" {
		exercise, err := courseFlags{}.exercise(c.From)
		if err != nil {
			return err
		}
		model = exercise.Files()
		id = cmp.Or(c.ID, "my-"+c.From)
	}
	if !course.ValidID(id) {
		return fmt.Errorf("%q cannot be an id: use lower-case letters, digits and hyphens", id)
	}
	files := author.NewExercise(id, model)
	next := "List " + id + " under `exercises` in a lesson. Then run"
	if _, err := os.Stat(filepath.Join(c.Dir, course.ManifestFile)); err != nil {
		files = course.Overlay(files, author.NewCourse(id))
		next = "Now run"
	}
	if err := writeNew(a, c.Dir, files); err != nil {
		return err
	}
	a.printf("\n%s:\n  tfdojo course check --course %s\n  tfdojo serve --course %s\n", next, c.Dir, c.Dir)
	return nil
}

type courseInspectCmd struct {
	ID          string   `arg:"" help:"An exercise or a lesson."`
	Expressions []string `arg:"" optional:"" name:"expression" sep:"none" help:"${expressions_help}"`
	Answer      string   `default:"solution" help:"solution, starter, a name in answers.txtar such as accept/trigger, or a folder."`
	Variant     uint8    `help:"The variant, counted from 0."`
	Depth       int      `default:"3" help:"How many levels of a value to write out."`
	courseFlags
}

func (c *courseInspectCmd) Run(a *app) error {
	pool, err := authorsPool()
	if err != nil {
		return err
	}
	defer pool.Close()
	exercise, err := c.exercise(c.ID)
	if err != nil {
		if loaded, failure := course.Load(c.sources()...); failure == nil && loaded.Lesson(c.ID) != nil {
			return printExamples(a, pool, loaded.Lesson(c.ID))
		}
		return err
	}
	files, err := author.NamedAnswer(exercise, c.Answer)
	if info, failure := os.Stat(c.Answer); err != nil && failure == nil && info.IsDir() {
		files, err = readAnswer(a, c.Answer, exercise)
	}
	if err != nil {
		return err
	}
	inspection := grade.Inspection{Expressions: c.Expressions, Variant: int(c.Variant), Depth: c.Depth}
	text, err := pool.Inspect(a.ctx, exercise, files, inspection)
	a.printf("%s", text)
	if err != nil || len(c.Expressions) > 0 {
		return err
	}
	graded, err := pool.Probe(a.ctx, "", exercise, files)
	if err != nil {
		return err
	}
	graded.Runs = nil // they are above, in full
	for index, advice := range graded.Advice {
		graded.Advice[index].Lesson = exercise.Course.ExplainAdvice(advice.ID, exercise.Lesson).Lesson
	}
	a.printf("\n")
	printVerdict(a, exercise, graded, 0)
	return nil
}

func printExamples(a *app, pool *worker.Pool, lesson *course.Lesson) error {
	all, err := pool.Examples(a.ctx, lesson)
	for index, shown := range all {
		a.printf("── %s:%d\n", lesson.File, lesson.Page().Examples[index].Line)
		for _, printed := range shown.Commands {
			a.printf("$ %s\n%s", printed.Command, printed.Output)
		}
		for _, fault := range shown.Faults {
			a.printf("fault: %s\n", fault)
		}
		a.printf("\n")
	}
	return err
}
