package cli

import (
	"fmt"
	"text/tabwriter"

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
		a.notify("left out: " + problem.Error())
	}
	if c.JSON {
		listed := make([]listedExercise, len(loaded.Exercises))
		for index, e := range loaded.Exercises {
			listed[index] = listedExercise{
				ID:      e.ID,
				Title:   e.Title,
				Lesson:  e.Lesson.ID,
				Track:   e.Lesson.Track.ID,
				Minutes: e.Minutes,
				Stretch: e.Stretch,
			}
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
