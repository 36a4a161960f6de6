package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

type checkCmd struct {
	answerArgs
	JSON   bool `name:"json" help:"Print the verdict as JSON."`
	Watch  bool `help:"Grade again whenever a file changes, until interrupted."`
	Record bool `help:"Store the attempt, and the hints shown, in your progress."`
	Hints  int  `type:"counter" name:"hint" help:"Show a hint for each goal that is not met. Repeat it for more."`
	dataFlag
}

const watchInterval = 300 * time.Millisecond

func (c *checkCmd) Run(a *app) error {
	pool, err := worker.New(worker.Options{Workers: 1}) // first, so that it starts while the course loads
	if err != nil {
		return err
	}
	defer pool.Close()
	exercise, dir, err := c.find()
	if err != nil {
		return err
	}
	if dir == "" {
		return fmt.Errorf("name the folder that holds your answer: tfdojo check %s DIR", exercise.ID)
	}
	c.Dir = dir
	found, err := openAnswer(c.Dir, exercise)
	if err != nil {
		return err
	}
	for {
		err := c.grade(a, pool, exercise, found)
		_, isVerdict := errors.AsType[exitCode](err)
		if !c.Watch || err != nil && !isVerdict {
			return err
		}
		_, _ = fmt.Fprintf(a.stderr, "\nWatching %s. Press Ctrl+C to stop.\n\n", c.Dir)
		found = c.awaitChange(a, exercise, found)
	}
}

// awaitChange returns the answer once it differs and has been the same twice running, so that it
// never catches an editor half-way through a save.
func (c *checkCmd) awaitChange(a *app, exercise *course.Exercise, graded answer) answer {
	last := graded
	failures := 0
	for {
		time.Sleep(watchInterval)
		found, err := openAnswer(c.Dir, exercise)
		switch {
		case err != nil:
			failures++
		case !found.equal(graded) && found.equal(last):
			return found
		default:
			failures = 0
		}
		if failures == 2 {
			a.notify(err.Error())
		}
		last = found
	}
}

func (c *checkCmd) grade(a *app, pool *worker.Pool, exercise *course.Exercise, found answer) error {
	files := found.files
	graded, err := pool.Check(a.ctx, "", exercise, files)
	if err != nil {
		return err
	}
	graded.Diagnostics = append(graded.Diagnostics, found.warnings...)
	shown := graded.ForLearner(exercise, func(string) int { return c.Hints })
	if c.JSON {
		err = a.printJSON(shown)
	} else {
		printVerdict(a, exercise, shown, c.Hints)
	}
	a.notify(ungradedNotices(c.Dir, exercise.ID)...)
	if err != nil {
		return err
	}
	if c.Record && isAdmissible(files) {
		if err := c.record(a, exercise, submission.Normalise(files), graded); err != nil {
			return err
		}
	}
	if graded.Status != verdict.Passed {
		return exitCode(1)
	}
	return nil
}

func (c *checkCmd) record(a *app, exercise *course.Exercise, files course.Files, graded *verdict.Verdict) error {
	return c.withProgress(func(stored *store.Store) error {
		_, err := stored.RecordAttempt(a.ctx, store.Local, exercise.ID, files, graded)
		for index, goal := range exercise.Goals() {
			if c.JSON || graded.Checks[index].Passed {
				continue
			}
			// Opening stops at the count that it is given, so hints that are open already stay as they are.
			shown := min(c.Hints, len(goal.Hints))
			for range shown {
				err = errors.Join(err, stored.OpenHint(a.ctx, store.Local, exercise.ID, goal.ID, shown))
			}
		}
		return err
	})
}
