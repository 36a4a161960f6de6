package workshop

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// Report is a Class with all its progress in full. After the agenda's exercises come any others that someone began.
func (w *Workshop) Report(ctx context.Context, room *Room, current *course.Course) (*Class, error) {
	progress, err := w.store.RoomProgress(ctx, room.ID)
	if err != nil {
		return nil, err
	}
	begun := map[string]bool{}
	for _, p := range progress {
		begun[p.Exercise] = true
	}
	exercises := slices.Clone(room.Exercises(current))
	for _, exercise := range current.Exercises {
		if begun[exercise.ID] && !slices.Contains(exercises, exercise) {
			exercises = append(exercises, exercise)
		}
	}
	return w.class(ctx, room, exercises, func(context.Context, store.RoomID) ([]store.Progress, error) { return progress, nil })
}

// WriteCSV writes a report with a row for each learner and exercise. Excel needs the byte order mark to read UTF-8.
func (c *Class) WriteCSV(w io.Writer) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	rows := [][]string{{
		"Learner", "Exercise", "Title", "Lesson", "Result", "Attempts",
		"Hints opened", "Asked for solution", "First pass (UTC)", "Override", "Reason",
	}}
	for _, learner := range c.Learners {
		for i, p := range learner.Progress {
			rows = append(rows, csvRow(learner.Name, c.Exercises[i].Exercise, p))
		}
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return out.WriteAll(rows)
}

func csvRow(name string, exercise *course.Exercise, p *store.Progress) []string {
	result := "not passed"
	asked := "no"
	passedAt := ""
	if p == nil {
		result = "not started"
		p = &store.Progress{}
	}
	if p.Passed() {
		result = "passed"
	}
	if !p.SolutionAt.IsZero() {
		asked = "yes"
	}
	if !p.PassedAt.IsZero() {
		passedAt = p.PassedAt.UTC().Format(time.DateTime)
	}
	return []string{
		asText(name), exercise.ID, asText(course.Plain(exercise.Title)), exercise.Lesson.ID, result, strconv.Itoa(p.Attempts),
		strconv.Itoa(p.HintsOpened()), asked, passedAt, string(p.Override), asText(p.OverrideReason),
	}
}

// formulaStart also looks after a semicolon or a line break, where Excel starts a cell in locales that split on semicolons.
var formulaStart = regexp.MustCompile(`(^|[;\r\n])([\s"]*[=+\-@＝＋－＠])`)

// asText stops a spreadsheet from running a cell as a formula.
func asText(cell string) string { return formulaStart.ReplaceAllString(cell, "$1'$2") }
