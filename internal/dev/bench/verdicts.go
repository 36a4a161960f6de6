package main

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
)

type draft struct {
	Files    course.Files `json:"files"`
	Revision int          `json:"revision"`
}

// edited adds a comment that no earlier answer had, so that no cache holds the file.
func edited(exercise *course.Exercise, edit string) course.Files {
	files := maps.Clone(exercise.Solution())
	for _, name := range course.Names(files) {
		if !exercise.ReadOnly(name) && commentable.MatchString(name) {
			files[name] += "\n# " + edit + "\n"
			break
		}
	}
	return files
}

var commentable = regexp.MustCompile(`\.(tf|tfvars|hcl|yml|tfrc)$`)

func (v *visitor) check(exercise *course.Exercise, files course.Files) error {
	var verdict struct{ Status string }
	if err := v.api(http.MethodPost, "/exercises/"+exercise.ID+"/check", map[string]any{"files": files}, &verdict); err != nil {
		return err
	}
	if verdict.Status != "passed" {
		return fmt.Errorf("the solution of %s is %s", exercise.ID, verdict.Status)
	}
	return nil
}

func (b *benchmark) verdicts() error {
	site, err := b.serve()
	if err != nil {
		return err
	}
	defer site.stop()
	var times []time.Duration
	var slowest time.Duration
	visitor := site.visitor()
	slowestID := ""
	for _, exercise := range b.course.Exercises {
		took, err := median(5, func() error { return visitor.check(exercise, edited(exercise, time.Now().String())) })
		if err != nil {
			return err
		}
		times = append(times, took)
		if took > slowest {
			slowest = took
			slowestID = exercise.ID
		}
	}
	for _, figure := range []struct {
		work   string
		took   time.Duration
		target float64
	}{
		{fmt.Sprintf("a verdict over HTTP, stored: median of %d solutions", len(times)), percentile(times, 50), 500},
		{"the slowest of them, `" + slowestID + "`", slowest, 50},
	} {
		faster := ratio(b.plan, figure.took)
		report(row{
			work:     figure.work,
			measured: fmt.Sprintf("%s, %.0f times faster than the plan", millis(figure.took), faster),
			target:   fmt.Sprintf("%.0f times", figure.target),
			met:      faster >= figure.target,
		})
	}
	return nil
}
