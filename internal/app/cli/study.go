package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

type taskCmd struct{ exerciseArg }

func (c *taskCmd) Run(a *app) error {
	exercise, _, err := c.find()
	if err == nil {
		a.printf("%s", taskText(exercise))
	}
	return err
}

// verdictOn grades the files in dir. It is nil if dir is "".
func verdictOn(a *app, dir string, exercise *course.Exercise) (*verdict.Verdict, error) {
	if dir == "" {
		return nil, nil
	}
	found, err := openAnswer(dir, exercise)
	if err != nil {
		return nil, err
	}
	pool, err := worker.New(worker.Options{Workers: 1})
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	return pool.Check(a.ctx, "", exercise, found.files)
}

type hintCmd struct {
	answerArgs
	Goal string `placeholder:"GOAL" help:"${goal_help}"`
	dataFlag
}

func (c *hintCmd) Run(a *app) error {
	exercise, dir, err := c.find()
	if err != nil {
		return err
	}
	goals := exercise.Goals()
	wanted, err := c.wanted(a, exercise, dir)
	if err != nil {
		return err
	}
	if len(wanted) == 0 {
		a.printf("Every goal is met. `tfdojo debrief` says what there was to learn, and `tfdojo hint --goal 1` shows a hint anyway.\n")
		return nil
	}
	return c.withProgress(func(stored *store.Store) error {
		progress, err := stored.ExerciseProgress(a.ctx, store.Local, exercise.ID)
		if err != nil {
			return err
		}
		for _, index := range wanted {
			goal := goals[index]
			if opened := progress.Hints[goal.ID]; opened < len(goal.Hints) {
				printHints(a, index, goal, opened+1)
				return stored.OpenHint(a.ctx, store.Local, exercise.ID, goal.ID, len(goal.Hints))
			}
		}
		for _, index := range wanted {
			printHints(a, index, goals[index], len(goals[index].Hints))
		}
		a.printf("\nThere are no more hints for that. `tfdojo solution` shows an answer.\n")
		return nil
	})
}

// wanted returns the indexes of the goals for which a hint may be opened.
func (c *hintCmd) wanted(a *app, exercise *course.Exercise, dir string) ([]int, error) {
	goals := exercise.Goals()
	var wanted []int
	if c.Goal != "" {
		var known []string
		for index, goal := range goals {
			if c.Goal == goal.ID || c.Goal == strconv.Itoa(index+1) {
				return []int{index}, nil
			}
			known = append(known, fmt.Sprintf("%d (%s)", index+1, goal.ID))
		}
		return nil, fmt.Errorf("%s has no goal %q: choose from %s", exercise.ID, c.Goal, strings.Join(known, ", "))
	}
	graded, err := verdictOn(a, dir, exercise)
	for index := range goals {
		if graded == nil || !graded.Checks[index].Passed {
			wanted = append(wanted, index)
		}
	}
	return wanted, err
}

func printHints(a *app, index int, goal course.Goal, count int) {
	a.printf("Goal %d: %s\n", index+1, goal.Text)
	printHintLines(a, goal, count)
}

// printHintLines prints a goal's first hints, as many as it has up to count.
func printHintLines(a *app, goal course.Goal, count int) {
	for number, hint := range goal.Hints[:min(max(count, 0), len(goal.Hints))] {
		a.printf("    Hint %d of %d: %s\n", number+1, len(goal.Hints), hint)
	}
}

type solutionCmd struct {
	exerciseArg
	dataFlag
}

func (c *solutionCmd) Run(a *app) error {
	exercise, _, err := c.find()
	if err != nil {
		return err
	}
	err = c.withProgress(func(stored *store.Store) error {
		progress, err := stored.ExerciseProgress(a.ctx, store.Local, exercise.ID)
		if err != nil || progress.Passed() { // comparing notes after a pass is not asking for help
			return err
		}
		return stored.RequestSolution(a.ctx, store.Local, exercise.ID)
	})
	if err != nil {
		return err
	}
	starter := exercise.Starter()
	solution := exercise.Solution()
	a.printf("One solution to %s. Files that are not shown stay as the starter has them.\n", exercise.ID)
	for _, name := range course.Names(solution) {
		if !course.SameFile(starter, solution, name) {
			a.printf("\n-- %s --\n%s", name, solution[name])
		}
	}
	deleted := slices.DeleteFunc(course.Names(starter), func(name string) bool {
		_, kept := solution[name]
		return kept
	})
	for _, name := range deleted {
		a.printf("\n-- %s --\n%s", name, course.Deleted)
	}
	return nil
}

type debriefCmd struct {
	answerArgs
	dataFlag
}

func (c *debriefCmd) Run(a *app) error {
	exercise, dir, err := c.find()
	if err != nil {
		return err
	}
	var progress store.Progress
	err = c.withProgress(func(stored *store.Store) (err error) {
		progress, err = stored.ExerciseProgress(a.ctx, store.Local, exercise.ID)
		return err
	})
	if err != nil {
		return err
	}
	if !progress.Passed() {
		graded, err := verdictOn(a, dir, exercise)
		if err != nil {
			return err
		}
		if graded == nil || graded.Status != verdict.Passed {
			return errors.New("the debrief opens after a pass: one in your progress, or by the files in the exercise's folder. " +
				"`tfdojo check` says what is left to do")
		}
	}
	a.printf("%s\n", strings.TrimSpace(exercise.Task().DebriefMarkdown))
	return nil
}
