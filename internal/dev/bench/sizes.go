package main

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
)

func (b *benchmark) sizes() error {
	binary, err := os.Stat(b.tfdojo)
	if err != nil {
		return err
	}
	report(row{
		work:     "stripped binary",
		measured: fmt.Sprintf("%.1f MB", float64(binary.Size())/1e6),
		target:   "under 45 MB",
		met:      binary.Size() < 45e6,
	})
	site, err := b.serve()
	if err != nil {
		return err
	}
	defer site.stop()
	var lessons, exercises []string
	for _, lesson := range b.course.Lessons {
		lessons = append(lessons, "/lessons/"+lesson.ID)
	}
	for _, exercise := range b.course.Exercises {
		exercises = append(exercises, "/exercises/"+exercise.ID)
	}
	if err := site.visitor().reportLargest("lesson", lessons, 100); err != nil {
		return err
	}
	return site.visitor().reportLargest("editor", exercises, 350)
}

func (v *visitor) reportLargest(kind string, pages []string, kilobytes int) error {
	largest := 0
	for _, page := range pages {
		html, err := v.get(page)
		if err != nil {
			return err
		}
		total := 0
		for _, path := range append(regexp.MustCompile(`/static/[\w.-]+`).FindAllString(string(html), -1), page) {
			// Asking for gzip by hand keeps the client from unpacking it.
			packed, err := v.send(http.MethodGet, path, nil, http.Header{"Accept-Encoding": {"gzip"}})
			if err != nil {
				return err
			}
			total += len(packed)
		}
		largest = max(largest, total)
	}
	report(row{
		work:     "the largest " + kind + " page with its assets, compressed",
		measured: fmt.Sprintf("%d KB", largest/1000),
		target:   fmt.Sprintf("under %d KB", kilobytes),
		met:      largest < kilobytes*1000,
	})
	return nil
}
