package learn

import (
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// item is a lesson or an exercise, with the visitor's progress in it.
type item struct {
	// Title is a line of Markdown.
	Title, URL string
	// Exercise is nil for a lesson.
	Exercise *course.Exercise
	Progress store.Progress
	Done     bool
	visited  time.Time
}

// State is "passed", "begun" or "not begun".
func (it item) State() string {
	switch {
	case it.Done:
		return "passed"
	case it.visited.IsZero():
		return "not begun"
	}
	return "begun"
}

// items are in the order of the course.
type items []item

// Exercises leaves out the lessons.
func (all items) Exercises() items {
	return filter(all, func(it item) bool { return it.Exercise != nil })
}

// exercisesOf lists the exercises that follow a lesson.
func (all items) exercisesOf(lesson *course.Lesson) items {
	return filter(all.Exercises(), func(it item) bool { return it.Exercise.Lesson.ID == lesson.ID })
}

// lessons leaves out the exercises.
func (all items) lessons() items {
	return filter(all, func(it item) bool { return it.Exercise == nil })
}

// Passed counts the exercises that are done.
func (all items) Passed() int {
	return len(filter(all.Exercises(), func(it item) bool { return it.Done }))
}

// Begun reports whether any item has been visited.
func (all items) Begun() bool {
	return slices.ContainsFunc(all, func(it item) bool { return !it.visited.IsZero() })
}

// Continue is the first item left to do, counting from the one last visited. It is nil when all are done.
func (all items) Continue() *item {
	latest := 0
	for index, it := range all {
		if it.visited.After(all[latest].visited) {
			latest = index
		}
	}
	for _, it := range slices.Concat(all[latest:], all[:latest]) {
		if !it.Done {
			return &it
		}
	}
	return nil
}

func (all items) indexOf(url string) int {
	return slices.IndexFunc(all, func(it item) bool { return it.URL == url })
}

// around returns the items on either side of a page. Each may be nil.
func (all items) around(url string) (previous, next *item) {
	index := all.indexOf(url)
	if index > 0 {
		previous = &all[index-1]
	}
	if index+1 < len(all) {
		next = &all[index+1]
	}
	return previous, next
}

// filter returns a copy of list with only the elements to keep.
func filter[List ~[]Element, Element any](list List, keep func(Element) bool) List {
	return slices.DeleteFunc(slices.Clone(list), func(element Element) bool { return !keep(element) })
}
