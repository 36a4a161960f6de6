// Package author helps whoever writes a course: it checks one, and starts one.
package author

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
)

// Options narrow a check.
type Options struct {
	// Targets are ids of tracks, lessons and exercises. None means the whole course.
	Targets []string
	// Draft checks what is there, and does not ask for what is still missing.
	Draft bool
}

// Report is what a check found, and how much it looked at.
type Report struct {
	// Problems are sorted by file and line.
	Problems                    []course.Problem
	Lessons, Exercises, Answers int
}

type checker struct {
	pool   *worker.Pool
	course *course.Course
	Options
	glossary func() []course.Term

	mu     sync.Mutex
	report Report
}

// parallel is enough to keep every worker of a pool busy.
const parallel = 8

// Check runs every example and grades every answer. An error means that a target is unknown.
func Check(ctx context.Context, pool *worker.Pool, loaded *course.Course, options Options) (Report, error) {
	c := &checker{pool: pool, course: loaded, Options: options, glossary: sync.OnceValue(loaded.Glossary)}
	lessons, exercises, err := c.choose()
	if err != nil {
		return Report{}, err
	}
	var jobs errgroup.Group
	jobs.SetLimit(parallel)
	run := func(job func()) {
		jobs.Go(func() error {
			job()
			return nil
		})
	}
	for _, lesson := range lessons {
		run(func() { c.checkLesson(ctx, lesson) })
	}
	for _, exercise := range exercises {
		run(func() { c.checkExercise(ctx, exercise) })
	}
	if len(options.Targets) == 0 {
		run(func() { c.checkTemplates(ctx) })
	}
	err = jobs.Wait()
	c.report.Lessons = len(lessons)
	c.report.Exercises = len(exercises)
	slices.SortFunc(c.report.Problems, func(a, b course.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	c.report.Problems = slices.Compact(c.report.Problems)
	return c.report, err
}

func (c *checker) add(problems ...course.Problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Problems = append(c.report.Problems, problems...)
}

func (c *checker) reportf(file string, line int, format string, args ...any) {
	message := strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf(format, args...)), "\n", "\n    ")
	c.add(course.Problem{File: file, Line: line, Message: message})
}

// require reports what a finished course must have, and a draft need not.
func (c *checker) require(met bool, file string, line int, format string, args ...any) {
	if !met && !c.Draft {
		c.reportf(file, line, format, args...)
	}
}

// choose finds what to check, and reports the faults that loading found in it.
func (c *checker) choose() (lessons []*course.Lesson, exercises []*course.Exercise, err error) {
	if len(c.Targets) == 0 {
		lessons = c.course.Lessons
		exercises = c.checkLayout()
	}
	for _, id := range c.Targets {
		track := c.course.Track(id)
		lesson := c.course.Lesson(id)
		switch {
		case track != nil:
			lessons = append(lessons, track.Lessons...)
			c.addLoading(func(file string) bool { return path.Dir(file) == "content/"+id })
		case lesson != nil || c.course.Planned(id):
			lessons = append(lessons, lesson)
			c.addLoading(func(file string) bool { return path.Base(file) == id+".md" })
		default:
			exercise, found := c.readExercise(id)
			if !found {
				return nil, nil, fmt.Errorf("the course has no exercise, lesson or track %q (is --course missing?)", id)
			}
			exercises = append(exercises, exercise)
		}
	}
	lessons = distinct(lessons)
	for _, lesson := range lessons {
		exercises = append(exercises, lesson.Exercises...)
		for _, id := range lesson.Listed() {
			c.readExercise(id) // for the faults of one that was left out, which may be in a shared piece
		}
	}
	return lessons, distinct(exercises), nil
}

// checkLayout reports the faults of the course as a whole, and returns the exercises that no lesson lists.
func (c *checker) checkLayout() (drafts []*course.Exercise) {
	c.add(c.course.Problems...)
	c.add(c.course.UnusedPieces()...)
	_, problems := c.course.Agendas()
	c.add(problems...)
	folders, pages := c.course.Unlisted()
	for _, page := range pages {
		c.require(false, page, 1, "list this lesson in %s", course.ManifestFile)
	}
	for _, id := range folders {
		exercise, found := c.readExercise(id)
		if !found {
			c.reportf(path.Join("exercises", id, course.SpecFile), 1, "this file is missing")
		}
		drafts = append(drafts, exercise)
	}
	return drafts
}

// readExercise returns nil, after reporting why, for an exercise that is found but cannot be loaded.
func (c *checker) readExercise(id string) (exercise *course.Exercise, found bool) {
	exercise, problems := c.course.Draft(id)
	c.add(problems...)
	return exercise, exercise != nil || problems != nil
}

func (c *checker) addLoading(concerns func(file string) bool) {
	for _, problem := range c.course.Problems {
		if concerns(problem.File) {
			c.add(problem)
		}
	}
}

// distinct drops nil and repeated items.
func distinct[T any](items []*T) (kept []*T) {
	for _, item := range items {
		if item != nil && !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (c *checker) checkTemplates(ctx context.Context) {
	for _, template := range c.course.Templates {
		line := worker.Line{Files: template.Files, Command: "terraform init -backend=false >/dev/null && terraform validate"}
		outcome, err := c.pool.Console(ctx, "template", nil, line)
		file := path.Join("content/playground", template.ID, "main.tf")
		if err != nil {
			c.reportf(file, 1, "%v", err)
		} else if outcome.Exit != 0 {
			c.reportf(file, 1, "the template does not validate:\n%s", outcome.Output)
		}
	}
}
