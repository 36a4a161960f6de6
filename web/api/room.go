package api

import (
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// RoomState is what a learner's page polls for.
type RoomState struct {
	Name         string      `json:"name"`
	Room         string      `json:"room"`
	Archived     bool        `json:"archived"`
	Hand         bool        `json:"hand"`
	Timer        *page.Timer `json:"timer"`
	Announcement string      `json:"announcement"`
	// Notes are the unread ones.
	Notes []store.Note `json:"notes"`
	// Released is the ids of the lessons that an agenda has released.
	Released []string `json:"released"`
}

func (h *Handler) getRoom(c echo.Context, visitor access.Visitor, _ None) (RoomState, error) {
	h.Workshop.See(visitor.Learner.ID, h.knownExercise(visitor, c.QueryParam("exercise")))
	notes, err := h.Store.Notes(c.Request().Context(), visitor.Learner.ID)
	if err != nil {
		return RoomState{}, err
	}
	room := visitor.Room
	return RoomState{
		Name:         visitor.Learner.Name,
		Room:         room.Name,
		Archived:     room.Status == store.RoomArchived,
		Hand:         visitor.Learner.Hand.Raised(),
		Timer:        page.TimerOf(room, h.Store.Now()),
		Announcement: room.Announcement,
		Notes:        slices.DeleteFunc(notes, func(note store.Note) bool { return !note.ReadAt.IsZero() }),
		Released:     releasedLessons(room.Agenda),
	}, nil
}

func releasedLessons(agenda []store.Step) []string {
	released := []string{}
	for _, step := range agenda {
		if step.Released && step.Lesson != "" {
			released = append(released, step.Lesson)
		}
	}
	return released
}

// knownExercise returns id if it names an exercise that the visitor may see, and otherwise "".
func (h *Handler) knownExercise(visitor access.Visitor, id string) string {
	if exercise := h.Course().Exercise(id); exercise != nil && visitor.SeesExercise(id) {
		return exercise.ID
	}
	return ""
}

// HandRequest says what a learner wants help with. Both fields may be empty.
type HandRequest struct {
	Exercise string `json:"exercise"`
	Message  string `json:"message"`
}

func (h *Handler) raiseHand(c echo.Context, visitor access.Visitor, body HandRequest) (None, error) {
	message, err := workshop.CleanMessage(body.Message)
	if err != nil {
		return None{}, err
	}
	exercise := h.knownExercise(visitor, body.Exercise)
	return None{}, h.Store.RaiseHand(c.Request().Context(), visitor.Learner.ID, exercise, message)
}

func (h *Handler) lowerHand(c echo.Context, visitor access.Visitor, _ None) (None, error) {
	return None{}, h.Store.LowerHand(c.Request().Context(), visitor.Learner.ID)
}

func (h *Handler) readNote(c echo.Context, visitor access.Visitor, _ None) (None, error) {
	return None{}, h.Store.MarkNoteRead(c.Request().Context(), visitor.Learner.ID, request.Number(c, "n"))
}
