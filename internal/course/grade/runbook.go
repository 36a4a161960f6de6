package grade

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// consoleMark starts the part of a runbook that WriteRunbook writes, and writes again the next time.
const consoleMark = "# From the console:\n"

// WriteRunbook returns the runbook of files with the typed commands in place of the starter's. It adds the edits
// that were made between them, or leaves out the learner's other commands, only if that meets more goals.
func (e *Exercise) WriteRunbook(files course.Files, typed []submission.Typed) (submission.Runbook, error) {
	candidates, err := e.runbooks(files, typed)
	if err != nil {
		return submission.Runbook{}, err
	}
	best := candidates[0]
	most := -1
	for _, candidate := range candidates {
		graded, err := e.Grade(course.Overlay(files, course.Files{e.spec.Runbook: candidate.Text}))
		if err != nil || graded.Status == verdict.Passed {
			return candidate, err
		}
		met := len(slices.DeleteFunc(graded.Checks, func(check verdict.Check) bool { return !check.Passed }))
		if met > most {
			best = candidate
			most = met
		}
	}
	return best, nil
}

// runbooks lists the ways to write it, those that change least first.
func (e *Exercise) runbooks(files course.Files, typed []submission.Typed) ([]submission.Runbook, error) {
	written, _, _ := strings.Cut(course.Text(files[e.spec.Runbook]), consoleMark)
	replaced := Commands(e.starter[e.spec.Runbook])
	commands := ""
	for _, entry := range typed {
		replaced = append(replaced, Commands(entry.Command)...)
		commands += runbookLine(entry)
	}
	own := without(written, replaced)
	comments := without(written, Commands(written))
	var candidates []submission.Runbook
	for _, head := range slices.Compact([]string{own, comments}) {
		plain := submission.Runbook{Text: head + consoleMark + commands, Edits: []string{}, DroppedOwn: head != own}
		candidates = append(candidates, plain)
		world, err := e.beforeRunbook(course.Overlay(files, course.Files{e.spec.Runbook: plain.Text}))
		// Check will say why these files cannot be played.
		if errors.As(err, new(*sim.Halt)) || errors.As(err, new(*submission.Refusal)) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if script, edits := e.withEdits(world, files, head, typed); len(edits) > 0 {
			edited := submission.Runbook{Text: head + consoleMark + script, Edits: edits, DroppedOwn: plain.DroppedOwn}
			candidates = append(candidates, edited)
		}
	}
	return candidates, nil
}

// without returns a script less some of its commands. Its comments stay.
func without(script string, dropped []string) string {
	kept := ""
	rest := "\n" + script
	for _, command := range Commands(script) {
		before, after, found := strings.Cut(rest, "\n"+command+"\n")
		if !found {
			break
		}
		kept += before
		rest = "\n" + after
		if !slices.Contains(dropped, command) {
			kept += "\n" + command
		}
	}
	return strings.TrimPrefix(kept+rest, "\n")
}

// runbookLine gives the command its answers, unless they are the "yes" that a runbook gives by itself.
func runbookLine(t submission.Typed) string {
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

// withEdits plays the commands in world as Check will, and writes the files that each must find.
func (e *Exercise) withEdits(world *lab.World, files course.Files, head string, typed []submission.Typed) (script string, edited []string) {
	run := func(lines string) string {
		for _, command := range Commands(lines) {
			Type(world, command)
		}
		return lines
	}
	// Other files in the lab are the scenario's.
	own := course.Overlay(files)
	for _, entry := range typed {
		maps.Copy(own, entry.Files)
	}
	names := slices.DeleteFunc(course.Names(own), func(name string) bool { return name == e.spec.Runbook || e.ReadOnly(name) })
	editTo := func(wanted course.Files) {
		for _, name := range names {
			if edit := editOf(world, name, wanted); edit != "" {
				script += run(edit)
				edited = append(edited, name)
			}
		}
	}
	run(head)
	for _, entry := range typed {
		if entry.Files != nil {
			editTo(entry.Files)
		}
		script += run(runbookLine(entry))
	}
	editTo(files)
	slices.Sort(edited)
	return script, slices.Compact(edited)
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
		run, err := answer.begin(scenario, 0)
		if err != nil {
			return nil, err
		}
		if err := run.play(scenario.Steps[:index], func(*played) {}); err != nil {
			return nil, err
		}
		_, err = run.edit(scenario.Steps[index])
		return run.world, err
	}
	return nil, errors.New("no step runs the runbook")
}

// editOf returns the commands that make a file in world as it is in wanted, if it differs.
func editOf(world *lab.World, name string, wanted course.Files) string {
	full := path.Join(lab.Work, name)
	place := shell.Quote(name)
	if dir := world.Session.Dir; dir != "" && dir != lab.Work {
		place = shell.Quote(full)
	}
	held, err := world.Workstation.ReadFile(full)
	text, keep := wanted[name]
	switch {
	case !keep && err == nil:
		return "rm " + place + "\n"
	case !keep, err == nil && course.Text(string(held)) == course.Text(text):
		return ""
	}
	write := "cat >" + place + " " + hereDocument(course.Text(text))
	if !world.Workstation.IsDir(path.Dir(full)) {
		return "mkdir -p " + shell.Quote(path.Dir(full)) + "\n" + write
	}
	return write
}
