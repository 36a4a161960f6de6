package grade

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/lab"
	"github.com/tfdojo/tfdojo/internal/shell"
	"github.com/tfdojo/tfdojo/internal/sim"
)

// Typed is a command that the learner ran at the console.
type Typed struct {
	Command string   `json:"command"`
	Answers []string `json:"answers"`
	// Files are the draft as the command found it. They are nil if that is not known.
	Files course.Files `json:"files"`
}

// consoleMark starts the part of a runbook that WriteRunbook writes, and writes again the next time.
const consoleMark = "# From the console:\n"

// WriteRunbook returns the runbook of files with the typed commands in place of the starter's.
// It adds the edits that were made between them, unless the commands pass without.
func (e *Exercise) WriteRunbook(files course.Files, typed []Typed) (string, error) {
	head := e.ownLines(files[e.spec.Runbook], typed)
	plain := head + consoleMark
	for _, entry := range typed {
		plain += entry.line()
	}
	answer := course.Overlay(files, course.Files{e.spec.Runbook: plain})
	verdict, err := e.Grade(answer)
	if err != nil || verdict.Status == Passed {
		return plain, err
	}
	edited, err := e.withEdits(answer, head, typed)
	// Check will say why these files cannot be played.
	if errors.As(err, new(*sim.Halt)) || errors.As(err, new(*Refusal)) {
		return plain, nil
	}
	return head + consoleMark + edited, err
}

// ownLines keeps the comments of a runbook, and the commands that are neither the starter's nor typed.
func (e *Exercise) ownLines(runbook string, typed []Typed) string {
	runbook, _, _ = strings.Cut(course.Text(runbook), consoleMark)
	dropped := Commands(e.starter[e.spec.Runbook])
	for _, entry := range typed {
		dropped = append(dropped, Commands(entry.Command)...)
	}
	kept, rest := "", "\n"+runbook
	for _, command := range Commands(runbook) {
		before, after, found := strings.Cut(rest, "\n"+command+"\n")
		if !found {
			break
		}
		kept, rest = kept+before, "\n"+after
		if !slices.Contains(dropped, command) {
			kept += "\n" + command
		}
	}
	return strings.TrimPrefix(kept+rest, "\n")
}

// line gives the command its answers, unless they are the "yes" that a runbook gives by itself.
func (t Typed) line() string {
	command := strings.TrimSpace(t.Command)
	if !slices.ContainsFunc(t.Answers, func(answer string) bool { return answer != "yes" }) {
		return command + "\n"
	}
	input := ""
	for _, answer := range t.Answers {
		if answer == lab.Interrupt || answer == lab.EndOfInput {
			break
		}
		input += answer + "\n"
	}
	return "{\n" + command + "\n} " + hereDocument(input)
}

func hereDocument(text string) string {
	end := "EOF"
	for slices.Contains(strings.Split(text, "\n"), end) {
		end += "_"
	}
	return "<<'" + end + "'\n" + text + end + "\n"
}

// withEdits plays the commands as Check will, and writes the files that each must find.
func (e *Exercise) withEdits(files course.Files, head string, typed []Typed) (string, error) {
	world, err := e.beforeRunbook(files)
	if err != nil {
		return "", err
	}
	run := func(script string) string {
		for _, command := range Commands(script) {
			Type(world, command)
		}
		return script
	}
	run(head)
	// Other files in the lab are the scenario's.
	own := course.Overlay(files)
	for _, entry := range typed {
		maps.Copy(own, entry.Files)
	}
	names := slices.DeleteFunc(course.Names(own), func(name string) bool { return name == e.spec.Runbook || e.ReadOnly(name) })
	script := ""
	for _, entry := range typed {
		if entry.Files != nil {
			script += run(editsTo(world, names, entry.Files))
		}
		script += run(entry.line())
	}
	return script + editsTo(world, names, files), nil
}

// beforeRunbook returns the world in which the runbook starts.
func (e *Exercise) beforeRunbook(files course.Files) (*lab.World, error) {
	answer, err := e.admit(files)
	if err != nil {
		return nil, err
	}
	for _, scenario := range e.spec.Scenarios {
		index := slices.IndexFunc(scenario.Steps, func(step *course.Step) bool { return step.Runbook })
		if index < 0 {
			continue
		}
		story, err := answer.begin(scenario, 0)
		if err != nil {
			return nil, err
		}
		if err := story.play(scenario.Steps[:index], func(*played) {}); err != nil {
			return nil, err
		}
		_, err = story.edit(scenario.Steps[index])
		return story.world, err
	}
	return nil, errors.New("no step runs the runbook")
}

// editsTo returns commands that make the named files in world as they are in wanted.
func editsTo(world *lab.World, names []string, wanted course.Files) string {
	script := ""
	for _, name := range names {
		place := shell.Quote(name)
		if dir := world.Session.Dir; dir != "" && dir != lab.Work {
			place = shell.Quote(path.Join(lab.Work, name))
		}
		held, err := world.Workstation.ReadFile(path.Join(lab.Work, name))
		text, keep := wanted[name]
		switch {
		case !keep && err == nil:
			script += "rm " + place + "\n"
		case keep && (err != nil || course.Text(string(held)) != course.Text(text)):
			if folder := path.Join(lab.Work, path.Dir(name)); !world.Workstation.IsDir(folder) {
				script += "mkdir -p " + shell.Quote(folder) + "\n"
			}
			script += "cat >" + place + " " + hereDocument(course.Text(text))
		}
	}
	return script
}
