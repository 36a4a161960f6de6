package cli

import (
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/grade"
	"github.com/tfdojo/tfdojo/internal/store"
	"github.com/tfdojo/tfdojo/internal/worker"
)

type checkCmd struct {
	ID     string `arg:"" help:"The exercise, from tfdojo list."`
	Dir    string `arg:"" help:"The folder that holds your answer."`
	JSON   bool   `name:"json" help:"Print the verdict as JSON."`
	Watch  bool   `help:"Grade again whenever a file changes, until interrupted."`
	Record bool   `help:"Store the attempt in your progress."`
	Hints  int    `type:"counter" name:"hint" help:"Show a hint for each goal that is not met. Repeat it for more."`
	dataFlag
	courseFlags
}

const watchInterval = 300 * time.Millisecond

func (c *checkCmd) Run(a *app) error {
	pool, err := worker.New(worker.Options{Workers: 1}) // first, so that it starts while the course loads
	if err != nil {
		return err
	}
	defer pool.Close()
	exercise, err := c.exercise(c.ID)
	if err != nil {
		return err
	}
	files, err := readAnswer(c.Dir, exercise)
	for err == nil {
		if err = c.grade(a, pool, exercise, files); !c.Watch || err != nil && !errors.As(err, new(exitCode)) {
			break
		}
		_, _ = fmt.Fprintf(a.stderr, "\nWatching %s. Press Ctrl+C to stop.\n\n", c.Dir)
		files, err = c.awaitChange(exercise, files), nil
	}
	return err
}

// awaitChange returns the files once they differ and have been the same twice running, so that it
// never catches an editor half-way through a save.
func (c *checkCmd) awaitChange(exercise *course.Exercise, graded course.Files) course.Files {
	for last := graded; ; {
		time.Sleep(watchInterval)
		files, err := readAnswer(c.Dir, exercise)
		if err == nil && !maps.Equal(files, graded) && maps.Equal(files, last) {
			return files
		}
		last = files
	}
}

func (c *checkCmd) grade(a *app, pool *worker.Pool, exercise *course.Exercise, files course.Files) error {
	verdict, err := pool.Check(a.ctx, "", exercise, files)
	if err != nil {
		return err
	}
	shown := verdict.ForLearner(exercise, func(string) int { return c.Hints })
	if c.JSON {
		err = a.printJSON(shown)
	} else {
		printVerdict(a, exercise, shown, c.Hints)
	}
	if err == nil && c.Record && grade.Screen(files) == nil {
		err = c.record(a, grade.Normalise(files), verdict)
	}
	if err == nil && verdict.Status != grade.Passed {
		return exitCode(1)
	}
	return err
}

func (c *checkCmd) record(a *app, files course.Files, verdict *grade.Verdict) error {
	dir, err := c.dir()
	if err != nil {
		return err
	}
	progress, err := store.Open(dir)
	if err != nil {
		return err
	}
	_, err = progress.RecordAttempt(a.ctx, store.Local, c.ID, files, verdict)
	return errors.Join(err, progress.Close())
}
