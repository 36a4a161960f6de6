package web

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/picture"
)

// maxCommand covers a line together with the answers to its prompts.
const maxCommand = 16 << 10

// consoleResult is a worker's outcome without the world, which stays on the server.
type consoleResult struct {
	Command    string      `json:"command"`
	Output     string      `json:"output"`
	Exit       int         `json:"exit"`
	NeedsInput bool        `json:"needs_input"`
	Incomplete bool        `json:"incomplete,omitzero"`
	Pictures   picture.Set `json:"pictures"`
	// Earlier are the pictures of earlier commands that still stand.
	Earlier picture.Set `json:"earlier,omitzero"`
	// Revision is the lab's, once the outcome is stored.
	Revision int64            `json:"revision,omitzero"`
	Standing *worker.Standing `json:"standing,omitempty"`
	Draft    *store.Draft     `json:"draft,omitempty"`
}

func resultOf(outcome *worker.Outcome) consoleResult {
	return consoleResult{
		Command: outcome.Command, Output: outcome.Output, Exit: outcome.Exit,
		NeedsInput: outcome.NeedsInput, Incomplete: outcome.Incomplete, Pictures: outcome.Pictures,
	}
}

var errLabMoved = fail(http.StatusConflict, "The lab had moved on, perhaps in another tab, so that last line was not run. The console shows what has happened.")

func (s *Server) runCommand(c echo.Context, ws workspace) error {
	var body struct {
		Command string   `json:"command"`
		Answers []string `json:"answers"`
		// Revision is the lab's when it showed the prompt that the last answer is for.
		Revision *int64 `json:"revision"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if len(body.Command)+len(strings.Join(body.Answers, "\n")) > maxCommand {
		return fail(http.StatusRequestEntityTooLarge, "A command can be at most %d KiB. Put a longer script in a file.", maxCommand>>10)
	}
	draft, err := s.draft(c, ws)
	if err != nil {
		return err
	}
	lab, err := s.lab(c, ws)
	if err != nil {
		return err
	}
	if body.Revision != nil && *body.Revision != lab.Revision {
		return errLabMoved
	}
	line := worker.Line{World: lab.World, Files: draft.Files, Command: body.Command, Answers: body.Answers}
	if answersPrompt(line, lab.Screen.Prompt) {
		line.Files = lab.Screen.Prompt.Files
	}
	if lab.Screen.Replay != nil {
		line.Seen = lab.Screen.Replay.Seen
	}
	outcome, err := s.pool.Console(c.Request().Context(), queueOf(c), ws.exercise, line)
	if err != nil {
		return err
	}
	if outcome.Incomplete {
		return answer(c, resultOf(outcome), nil)
	}
	if edited := ws.changed(line.Files, draft.Files); len(edited) > 0 && !outcome.NeedsInput {
		outcome.Note("this command began before you changed " + strings.Join(edited, ", ") + ", and did not see that change.")
	}
	edit, err := s.editOf(c, ws, outcome)
	if err != nil {
		return err
	}
	if lab.Screen.Replay != nil && outcome.World != nil {
		lab.Screen.Replay.Seen, _ = merge(line.Files, outcome.Before, outcome.Files)
	}
	result, err := s.keepOutcome(c, ws, record(lab, ws, line, outcome), edit, outcome)
	return answer(c, result, err)
}

// answersPrompt reports whether line goes on from a prompt that is waiting.
func answersPrompt(line worker.Line, prompt *store.Prompt) bool {
	return prompt != nil && line.Command == prompt.Command &&
		len(line.Answers) > len(prompt.Answers) && slices.Equal(line.Answers[:len(prompt.Answers)], prompt.Answers)
}

// record returns lab as a line has left it.
func record(lab store.Lab, ws workspace, line worker.Line, outcome *worker.Outcome) store.Lab {
	screen := &lab.Screen
	screen.Earlier = screen.Pictures.Over(screen.Earlier).Outlasting(outcome.Pictures)
	screen.Pictures = outcome.Pictures.Passing()
	screen.Prompt = nil
	if outcome.NeedsInput {
		screen.Prompt = &store.Prompt{Command: line.Command, Answers: line.Answers, Output: outcome.Output, Files: line.Files}
		return lab
	}
	command := store.Command{Command: outcome.Command, Output: outcome.Output, Exit: outcome.Exit, Dir: outcome.Dir}
	if ws.exercise != nil && ws.exercise.Runbook != "" {
		command.Answers = line.Answers
		command.Files = ws.editable(line.Files)
	}
	lab.History = lab.History.Add(command)
	if outcome.World != nil {
		lab.World = outcome.World
	}
	return lab
}

// editOf takes what a command did to the files into the draft as it is now, which may have been edited meanwhile.
func (s *Server) editOf(c echo.Context, ws workspace, outcome *worker.Outcome) (edit store.LabEdit, err error) {
	if outcome.Files == nil {
		return edit, nil
	}
	draft, err := s.draft(c, ws)
	if err != nil {
		return edit, err
	}
	merged, clashes := merge(draft.Files, outcome.Before, outcome.Files)
	changed := course.Changed(outcome.Before, outcome.Files)
	if checkSize(merged) != nil {
		merged = draft.Files
		clashes = changed
	}
	if !maps.Equal(merged, draft.Files) {
		edit.Draft = &store.Draft{Files: merged, Revision: draft.Revision}
	}
	if len(clashes) > 0 {
		edit.Unmerged = maps.Clone(merged)
		for _, name := range clashes {
			course.CopyFile(edit.Unmerged, outcome.Files, name)
		}
		outcome.Note("the editor keeps its own " + strings.Join(clashes, ", ") + ". This command's version is in History.")
	}
	return edit, nil
}

// merge makes in draft each change from before to after, except in the files that it holds in some third way.
func merge(draft, before, after course.Files) (merged course.Files, clashes []string) {
	merged = maps.Clone(draft)
	for _, name := range course.Changed(before, after) {
		if sameText(draft, before, name) || sameText(draft, after, name) {
			course.CopyFile(merged, after, name)
		} else {
			clashes = append(clashes, name)
		}
	}
	return merged, clashes
}

func sameText(a, b course.Files, name string) bool {
	first, inA := a[name]
	second, inB := b[name]
	return inA == inB && course.Text(first) == course.Text(second)
}

func (s *Server) keepOutcome(c echo.Context, ws workspace, lab store.Lab, edit store.LabEdit, outcome *worker.Outcome) (consoleResult, error) {
	result := resultOf(outcome)
	result.Earlier = lab.Screen.Earlier
	result.Revision = lab.Revision + 1
	result.Standing = outcome.Standing
	var err error
	result.Draft, err = s.store.SaveLab(c.Request().Context(), ws.learner, ws.id, lab, edit)
	if errors.Is(err, store.ErrStale) {
		err = errLabMoved
	}
	return result, err
}
