package course

import (
	"html/template"
	"slices"
)

// Page is a rendered lesson.
type Page struct {
	Parts    []Part
	Contents []Section
	// Examples are in order, those of questions included. They continue one lab.
	Examples []*Example
	// Recap is what stands under the heading "Recap". It is also among the Parts.
	Recap template.HTML
	// Passages are by the error heading that they explain. A heading that the prose does not name has none.
	Passages map[string]Passage
	Prose
}

// HasAnchor reports whether a link can lead to id: a section's, or a passage's.
func (p *Page) HasAnchor(id string) bool {
	for _, passage := range p.Passages {
		if passage.ID == id {
			return true
		}
	}
	return slices.ContainsFunc(p.Contents, func(section Section) bool { return section.ID == id })
}

// Prose is what search and `course check` need to know of a Markdown file.
type Prose struct {
	// Text is the words without markup or code blocks.
	Text     string
	Links    []Link
	Problems []Problem
}

// Link is a link's target, as written.
type Link struct {
	To   string
	Line int
}

// Section is a heading, for a table of contents.
type Section struct {
	// ID is the heading's anchor.
	ID    string
	Title template.HTML
	// Level is 2 or 3.
	Level int
}

// Part is a piece of a lesson. Exactly one field is set.
type Part struct {
	HTML     template.HTML
	Example  *Example
	Question *Question
	Diagram  *Diagram
}

// Example is commands that run in the lesson's lab. The page shows what they print.
type Example struct {
	// Index is its place in Page.Examples.
	Index int `json:"index"`
	Line  int `json:"line"`
	// Fresh starts a new lab, with none of the earlier files.
	Fresh bool `json:"fresh,omitempty"`
	// Files are those that the lesson has written or changed since the last example.
	Files  Files  `json:"files,omitempty"`
	Script string `json:"script"`
	// Hidden marks an example that is run but is not a Part.
	Hidden bool `json:"hidden,omitempty"`
	// Show lists what to show, from "output" and Pictures. Empty means the commands alone.
	Show []string `json:"show,omitempty"`
	// Tail, unless zero, shows only so many last lines of each command's output.
	Tail int `json:"tail,omitempty"`
	// Fails says that a command is meant to fail.
	Fails bool `json:"fails,omitempty"`
	// Expect lists text that the output must hold, which keeps the prose around it true.
	Expect []string `json:"expect,omitempty"`
}

// Pictures are what an example can show beside its output.
var Pictures = []string{"plan", "graph", "timeline", "traffic", "pipeline"}

// Question asks for a prediction. Example and Explanation are for after the reader has chosen.
type Question struct {
	// Index counts the lesson's questions from zero.
	Index   int
	Prompt  template.HTML
	Choices []Choice
	// Example is the run that settles it.
	Example     *Example
	Explanation template.HTML
}

// Choice is one answer to a question.
type Choice struct {
	Text    template.HTML
	Correct bool
}

// Diagram is boxes and arrows that an author wrote.
type Diagram struct {
	Caption string `json:"caption"`
	// Down lays it out from top to bottom, not from left to right.
	Down bool `json:"down"`
	// Nodes are the boxes' labels, which also identify them.
	Nodes []string `json:"nodes"`
	Edges []Edge   `json:"edges"`
}

// Edge is an arrow of a diagram.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"`
}

// Task is an exercise's rendered task.md. Its Text leaves the debrief out.
type Task struct {
	// Markdown is the source of HTML.
	Markdown string
	HTML     template.HTML
	// Debrief is what stands under the heading "Debrief", for after a pass.
	Debrief template.HTML
	// DebriefMarkdown is the source of Debrief.
	DebriefMarkdown string
	Prose
}
