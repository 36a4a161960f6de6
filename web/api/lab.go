package api

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// ConsoleState is all that a page needs to show a console as it was left.
type ConsoleState struct {
	History  []ConsoleEntry    `json:"history"`
	Revision int64             `json:"revision"`
	Prompt   *Prompt           `json:"prompt,omitempty"`
	Pictures picture.Set       `json:"pictures"`
	Earlier  picture.Set       `json:"earlier"`
	Standing worker.LabSummary `json:"standing"`
	// Replay is the step whose lab this is.
	Replay        string `json:"replay,omitempty"`
	HasEarlierLab bool   `json:"has_earlier_lab"`
}

// ConsoleEntry is a command that has ended.
type ConsoleEntry struct {
	Command string `json:"command"`
	Output  string `json:"output"`
	Exit    int    `json:"exit"`
	Dir     string `json:"dir,omitempty"`
}

// Prompt is a command that has asked a question. It runs again from the start with each new answer.
type Prompt struct {
	Command string   `json:"command"`
	Answers []string `json:"answers"`
	Output  string   `json:"output"`
}

func (h *Handler) lab(c echo.Context, ws request.Workspace) (store.Lab, error) {
	return h.Store.Lab(c.Request().Context(), ws.Learner, ws.ID)
}

func (h *Handler) getConsole(c echo.Context, ws request.Workspace, _ None) (ConsoleState, error) {
	lab, err := h.lab(c, ws)
	if err != nil {
		return ConsoleState{}, err
	}
	state := storedState(lab)
	if lab.World == nil {
		return state, nil
	}
	lastCommand := ""
	if len(lab.History) > 0 {
		lastCommand = lab.History[len(lab.History)-1].Command
	}
	look, err := h.Pool.Look(c.Request().Context(), queueOf(c), lab.World, lastCommand)
	if err != nil {
		return ConsoleState{}, err
	}
	state.Standing = *look.Standing
	state.Pictures = state.Pictures.Over(look.Pictures)
	return state, nil
}

// storedState is as much of a console as can be told without opening its world.
func storedState(lab store.Lab) ConsoleState {
	state := ConsoleState{
		History:       []ConsoleEntry{},
		Revision:      lab.Revision,
		Pictures:      lab.Screen.Pictures,
		Earlier:       lab.Screen.Earlier,
		Standing:      worker.NewLabSummary(),
		HasEarlierLab: lab.HasEarlier,
	}
	for _, ran := range lab.History {
		state.History = append(state.History, ConsoleEntry{Command: ran.Command, Output: ran.Output, Exit: ran.Exit, Dir: ran.Dir})
	}
	if prompt := lab.Screen.Prompt; prompt != nil {
		state.Prompt = &Prompt{Command: prompt.Command, Answers: append([]string{}, prompt.Answers...), Output: prompt.Output}
	}
	if lab.Screen.Replay != nil {
		state.Replay = lab.Screen.Replay.Step
	}
	return state
}

var errNoLabFile = failure.New(http.StatusNotFound, "The lab has no file of that name.")

func (h *Handler) getLabFile(c echo.Context, ws request.Workspace, _ None) (*worker.FileText, error) {
	lab, err := h.lab(c, ws)
	if err != nil {
		return nil, err
	}
	if lab.World == nil {
		return nil, errNoLabFile
	}
	file, err := h.Pool.ReadFile(c.Request().Context(), queueOf(c), ws.Exercise, lab.World, c.QueryParam("name"))
	if err == nil && file == nil {
		return nil, errNoLabFile
	}
	return file, err
}

func (h *Handler) resetLab(c echo.Context, ws request.Workspace, _ None) (None, error) {
	return None{}, h.Store.ResetLab(c.Request().Context(), ws.Learner, ws.ID)
}

func (h *Handler) returnToLab(c echo.Context, ws request.Workspace, _ None) (None, error) {
	err := h.Store.ReturnToLab(c.Request().Context(), ws.Learner, ws.ID)
	if errors.Is(err, store.ErrNotFound) {
		return None{}, failure.New(http.StatusNotFound, "There is no earlier lab to return to.")
	}
	return None{}, err
}
