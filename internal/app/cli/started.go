package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
)

// exerciseArg names an exercise, or leaves that to the folder. Embed it in a subcommand.
type exerciseArg struct {
	ID string `arg:"" optional:"" help:"The exercise, from tfdojo list. The default is that of the folder that you are in."`
	courseFlags
}

// find returns the exercise, and the root of the current folder if that was started for it.
func (e exerciseArg) find() (exercise *course.Exercise, dir string, err error) {
	place, err := folder.Find(".")
	if err != nil {
		return nil, "", err
	}
	started, err := place.Exercise()
	if started != nil && (e.ID == "" || e.ID == started.ID) {
		dir = place.Root
	}
	switch {
	case e.ID != "": // then what the folder says, or fails to say, of its course does not count
		exercise, err = e.exercise(e.ID)
	case err != nil:
	case started == nil:
		err = errors.New("name the exercise, or run this in a folder that `tfdojo start` has made. `tfdojo list` shows them all")
	default:
		exercise, err = e.orThoseOf(started).exercise(started.ID)
	}
	return exercise, dir, err
}

// beginLab gives a folder the exercise's own lab. It returns where the old one now is, if there was one.
func beginLab(a *app, place folder.Folder, flags courseFlags, exercise *course.Exercise) (backup string, err error) {
	pool, err := worker.New(worker.Options{Workers: 1})
	if err != nil {
		return "", err
	}
	defer pool.Close()
	seed, err := pool.Seed(a.ctx, exercise)
	if err != nil {
		return "", fmt.Errorf("the exercise's lab cannot be made: %w", err)
	}
	started, err := describeStart(flags, exercise)
	if err != nil {
		return "", err
	}
	return place.Reset(started, seed)
}

func describeStart(flags courseFlags, exercise *course.Exercise) (started *folder.Exercise, err error) {
	started = &folder.Exercise{ID: exercise.ID, ReadOnly: map[string]string{}}
	for name, content := range exercise.Starter() {
		if exercise.ReadOnly(name) {
			started.ReadOnly[name] = content
		}
	}
	for _, dir := range flags.AddCourse {
		whole, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		started.AddCourse = append(started.AddCourse, whole)
	}
	if flags.Course != "" {
		started.Course, err = filepath.Abs(flags.Course)
	}
	return started, err
}

// answerArgs name an exercise and the folder with an answer to it. Embed them in a subcommand.
type answerArgs struct {
	exerciseArg
	Dir string `arg:"" optional:"" help:"The folder that holds your answer. The default is the exercise's folder that you are in."`
}

// find returns "" for the folder if none is named and the current one is not the exercise's.
func (args answerArgs) find() (*course.Exercise, string, error) {
	exercise, dir, err := args.exerciseArg.find()
	return exercise, cmp.Or(args.Dir, dir), err
}
