package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/agext/levenshtein"

	"github.com/tfdojo/tfdojo/internal/course"
)

type listCmd struct {
	JSON bool `name:"json" help:"Print JSON."`
	courseFlags
}

type listedExercise struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Lesson  string `json:"lesson"`
	Track   string `json:"track"`
	Minutes int    `json:"minutes"`
	Stretch bool   `json:"stretch"`
}

func (c *listCmd) Run(a *app) error {
	loaded, err := course.Load(c.sources()...)
	if err != nil {
		return err
	}
	for _, problem := range loaded.Problems {
		problem.File = c.onDisk(problem.File)
		_, _ = fmt.Fprintln(a.stderr, "tfdojo: left out:", problem)
	}
	if c.JSON {
		listed := make([]listedExercise, len(loaded.Exercises))
		for index, e := range loaded.Exercises {
			listed[index] = listedExercise{e.ID, e.Title, e.Lesson.ID, e.Lesson.Track.ID, e.Minutes, e.Stretch}
		}
		return a.printJSON(listed)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, lesson := range loaded.Lessons {
		_, _ = fmt.Fprintf(table, "%s › %s\n", lesson.Track.Title, lesson.Title)
		for _, exercise := range lesson.Exercises {
			kind := ""
			if exercise.Stretch {
				kind = " (stretch)"
			}
			_, _ = fmt.Fprintf(table, "  %-36s\t%2d min\t%s%s\n", exercise.ID, exercise.Minutes, exercise.Title, kind)
		}
	}
	return table.Flush()
}

// exercise loads the course and finds one exercise in it, listed or not.
func (f courseFlags) exercise(id string) (*course.Exercise, error) {
	loaded, err := course.Load(f.sources()...)
	if err != nil {
		return nil, err
	}
	exercise, problems := loaded.Draft(id)
	switch {
	case problems != nil:
		return nil, problems[0]
	case exercise != nil:
		return exercise, nil
	}
	remedy := "`tfdojo list` shows them all"
	best := 0.6
	for _, known := range loaded.Exercises {
		if likeness := levenshtein.Match(id, known.ID, nil); likeness > best {
			remedy = "did you mean " + known.ID + "?"
			best = likeness
		}
	}
	return nil, fmt.Errorf("there is no exercise %q: %s", id, remedy)
}
