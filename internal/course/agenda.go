package course

import (
	"io/fs"
	"path"
	"strings"
)

// Agenda is a ready plan for a workshop, from content/agendas/<id>.hcl.
type Agenda struct {
	ID      string
	Title   string `hcl:"title"`
	Summary string `hcl:"summary"`
	// Notes are Markdown for the instructor.
	Notes string       `hcl:"notes,optional"`
	Steps []AgendaStep `hcl:"step,block"`
}

// AgendaStep is either a lesson, with so many of its core exercises from the first on, or a break or talk.
type AgendaStep struct {
	Lesson    string `hcl:"lesson,optional"`
	Exercises int    `hcl:"exercises,optional"`
	Title     string `hcl:"title,optional"`
	Minutes   int    `hcl:"minutes,optional"`
	Note      string `hcl:"note,optional"`
}

// Agendas reads the course's agendas. One that has a problem is left out.
func (c *Course) Agendas() (agendas []Agenda, problems []Problem) {
	for _, source := range c.sources {
		names, _ := fs.Glob(source.Content, "agendas/*.hcl") // fails only for a bad pattern
		for _, name := range names {
			agenda, faults := c.readAgenda(source, name)
			problems = append(problems, faults...)
			if faults == nil {
				agendas = append(agendas, agenda)
			}
		}
	}
	return agendas, problems
}

func (c *Course) readAgenda(source Source, name string) (Agenda, []Problem) {
	file := "content/" + name
	agenda := Agenda{ID: strings.TrimSuffix(path.Base(name), ".hcl")}
	text, err := readText(source.Content, "content", name)
	if err != nil {
		return agenda, []Problem{asProblem(err, file, 1)}
	}
	if problems := decode(file, text, &agenda); problems != nil {
		return agenda, problems
	}
	var problems []Problem
	for index, step := range agenda.Steps {
		isLesson := step.Lesson != ""
		isTalk := step.Title != "" && step.Minutes > 0
		switch {
		case isLesson == isTalk:
			problems = append(problems, problemf(file, 1, "step %d needs either a lesson, or a title and minutes", index+1))
		case isLesson && c.Lesson(step.Lesson) == nil && !c.Planned(step.Lesson):
			problems = append(problems, problemf(file, LineOf(text, `"`+step.Lesson+`"`), "%q is not a lesson", step.Lesson))
		}
	}
	return agenda, problems
}
