package api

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
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// maxCommand covers a line together with the answers to its prompts.
const maxCommand = 16 << 10

var errLabMoved = failure.New(http.StatusConflict,
	"The lab had moved on, perhaps in another tab, so that last line was not run. The console shows what has happened.")

// CommandRequest is a line typed at the console.
type CommandRequest struct {
	Command string   `json:"command"`
	Answers []string `json:"answers"`
	// Revision is the lab's when it showed the prompt that the last answer is for.
	Revision *int64 `json:"revision"`
}

// CommandResult is a worker's outcome without the world, which stays on the server.
type CommandResult struct {
	Command    string `json:"command"`
	Output     string `json:"output"`
	Exit       int    `json:"exit"`
	NeedsInput bool   `json:"needs_input"`
	// Incomplete means that nothing ran, since the command needs more lines.
	Incomplete bool        `json:"incomplete,omitzero"`
	Pictures   picture.Set `json:"pictures"`
	// Earlier are the pictures of earlier commands that still stand.
	Earlier picture.Set `json:"earlier,omitzero"`
	// Revision is the lab's, once the outcome is stored.
	Revision int64 `json:"revision,omitzero"`
	// Standing is nil if the lab is as it was, and Draft if the files are.
	Standing *worker.LabSummary `json:"standing,omitempty"`
	Draft    *store.Draft       `json:"draft,omitempty"`
}

func resultOf(outcome *worker.Outcome) CommandResult {
	return CommandResult{
		Command:    outcome.Command,
		Output:     outcome.Output,
		Exit:       outcome.Exit,
		NeedsInput: outcome.NeedsInput,
		Incomplete: outcome.Incomplete,
		Pictures:   outcome.Pictures,
	}
}

func (h *Handler) runCommand(c echo.Context, ws request.Workspace, body CommandRequest) (CommandResult, error) {
	if len(body.Command)+len(strings.Join(body.Answers, "\n")) > maxCommand {
		return CommandResult{}, failure.New(http.StatusRequestEntityTooLarge,
			"A command can be at most %d KiB. Put a longer script in a file.", maxCommand>>10)
	}
	draft, err := h.draft(c, ws)
	if err != nil {
		return CommandResult{}, err
	}
	lab, err := h.lab(c, ws)
	if err != nil {
		return CommandResult{}, err
	}
	if body.Revision != nil && *body.Revision != lab.Revision {
		return CommandResult{}, errLabMoved
	}
	line := lineOf(body, lab, draft)
	outcome, err := h.Pool.Console(c.Request().Context(), queueOf(c), ws.Exercise, line)
	if err != nil {
		return CommandResult{}, err
	}
	if outcome.Incomplete {
		return resultOf(outcome), nil
	}
	if edited := ws.Changed(line.Files, draft.Files); len(edited) > 0 && !outcome.NeedsInput {
		outcome.Note("this command began before you changed " + strings.Join(edited, ", ") + ", and did not see that change.")
	}
	edit, err := h.editOf(c, ws, outcome)
	if err != nil {
		return CommandResult{}, err
	}
	if lab.Screen.Replay != nil && outcome.World != nil {
		lab.Screen.Replay.Seen, _ = merge(line.Files, outcome.Before, outcome.Files)
	}
	record(&lab, ws, line, outcome)
	return h.saveLab(c, ws, lab, edit, outcome)
}

// lineOf is a command as a worker needs it. One that goes on from a prompt keeps the files that it began with.
func lineOf(body CommandRequest, lab store.Lab, draft store.Draft) worker.Line {
	line := worker.Line{World: lab.World, Files: draft.Files, Command: body.Command, Answers: body.Answers}
	if body.answersPrompt(lab.Screen.Prompt) {
		line.Files = lab.Screen.Prompt.Files
	}
	if lab.Screen.Replay != nil {
		line.Seen = lab.Screen.Replay.Seen
	}
	return line
}

// answersPrompt reports whether the request goes on from a prompt that is waiting.
func (r CommandRequest) answersPrompt(prompt *store.Prompt) bool {
	if prompt == nil || r.Command != prompt.Command {
		return false
	}
	given := len(prompt.Answers)
	return len(r.Answers) > given && slices.Equal(r.Answers[:given], prompt.Answers)
}

// record makes lab as a line has left it.
func record(lab *store.Lab, ws request.Workspace, line worker.Line, outcome *worker.Outcome) {
	screen := &lab.Screen
	screen.Earlier = screen.Pictures.Over(screen.Earlier).Outlasting(outcome.Pictures)
	screen.Pictures = outcome.Pictures.Passing()
	screen.Prompt = nil
	if outcome.NeedsInput {
		screen.Prompt = &store.Prompt{Command: line.Command, Answers: line.Answers, Output: outcome.Output, Files: line.Files}
		return
	}
	command := store.Command{Command: outcome.Command, Output: outcome.Output, Exit: outcome.Exit, Dir: outcome.Dir}
	if ws.Exercise != nil && ws.Exercise.Runbook != "" {
		command.Answers = line.Answers
		command.Files = editableFiles(ws.Exercise, line.Files)
	}
	lab.History = lab.History.Add(command)
	if outcome.World != nil {
		lab.World = outcome.World
	}
}

// editableFiles returns the files that the learner may change, less the runbook.
func editableFiles(exercise *course.Exercise, files course.Files) course.Files {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name, _ string) bool { return name == exercise.Runbook || exercise.ReadOnly(name) })
	return files
}

// saveLab stores a lab that has recorded the outcome, and returns that outcome's result.
func (h *Handler) saveLab(
	c echo.Context, ws request.Workspace, lab store.Lab, edit store.LabEdit, outcome *worker.Outcome,
) (CommandResult, error) {
	draft, err := h.Store.SaveLab(c.Request().Context(), ws.Learner, ws.ID, lab, edit)
	if errors.Is(err, store.ErrStale) {
		return CommandResult{}, errLabMoved
	}
	if err != nil {
		return CommandResult{}, err
	}
	result := resultOf(outcome)
	result.Earlier = lab.Screen.Earlier
	result.Revision = lab.Revision + 1
	result.Standing = outcome.Standing
	result.Draft = draft
	return result, nil
}
