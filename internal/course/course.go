// Package course loads lessons and exercises from files and renders their Markdown.
// Loading parses only what a table of contents needs; the rest is parsed when first asked for.
package course

import (
	"cmp"
	"html/template"
	"slices"
	"strings"
)

// Course is one reading of the course's files. It never changes, and is safe for concurrent use.
type Course struct {
	Title  string
	Tracks []*Track
	// Lessons and Exercises are in course order.
	Lessons   []*Lesson
	Exercises []*Exercise
	Templates []*Template
	// Problems are the faults met while loading. What they concern is left out of the course.
	Problems []Problem

	sources   []Source
	lessons   map[string]*Lesson
	exercises map[string]*Exercise
}

// Track is a run of lessons on one subject.
type Track struct {
	ID, Title, Summary string
	Lessons            []*Lesson
}

// Template is a starting point for the playground.
type Template struct {
	ID, Title, Summary string
	Files              Files
}

// Track returns nil for an unknown id.
func (c *Course) Track(id string) *Track {
	return find(c.Tracks, func(track *Track) bool { return track.ID == id })
}

// Lesson returns nil for an unknown id.
func (c *Course) Lesson(id string) *Lesson { return c.lessons[id] }

// Exercise returns nil for an id that no lesson lists.
func (c *Course) Exercise(id string) *Exercise { return c.exercises[id] }

// Template returns nil for an unknown id.
func (c *Course) Template(id string) *Template {
	return find(c.Templates, func(template *Template) bool { return template.ID == id })
}

// Term is an entry of the glossary.
type Term struct {
	Name string
	// ID is the term's anchor on the glossary page.
	ID         string
	Definition template.HTML
	// Text is the definition without markup.
	Text   string
	Lesson *Lesson
}

// Glossary gathers every lesson's terms in alphabetical order. The first definition of a term wins.
func (c *Course) Glossary() []Term {
	var terms []Term
	for _, lesson := range c.Lessons {
		terms = append(terms, lesson.Terms()...)
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(terms, func(a, b Term) bool { return strings.EqualFold(a.Name, b.Name) })
}

func find[T any](all []*T, match func(*T) bool) *T {
	if index := slices.IndexFunc(all, match); index >= 0 {
		return all[index]
	}
	return nil
}
