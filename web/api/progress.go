package api

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// Progress holds, by id, the exercises that a learner has begun and the lessons that they have read.
type Progress struct {
	Exercises map[string]ExerciseProgress `json:"exercises"`
	Lessons   map[string]LessonProgress   `json:"lessons"`
}

// ExerciseProgress is how far a learner is in one exercise.
type ExerciseProgress struct {
	Passed       bool      `json:"passed"`
	Attempts     int       `json:"attempts"`
	SolutionSeen bool      `json:"solution_seen"`
	ActiveAt     time.Time `json:"active_at,omitzero"`
}

// LessonProgress is when a learner read a lesson.
type LessonProgress struct {
	ReadAt time.Time `json:"read_at"`
}

func (h *Handler) getProgress(c echo.Context, visitor access.Visitor, _ None) (Progress, error) {
	ctx := c.Request().Context()
	begun, err := h.Store.Progress(ctx, visitor.Learner.ID)
	if err != nil {
		return Progress{}, err
	}
	read, err := h.Store.LessonsRead(ctx, visitor.Learner.ID)
	if err != nil {
		return Progress{}, err
	}
	all := Progress{Exercises: map[string]ExerciseProgress{}, Lessons: map[string]LessonProgress{}}
	for id, progress := range begun {
		all.Exercises[id] = ExerciseProgress{
			Passed:       progress.Passed(),
			Attempts:     progress.Attempts,
			SolutionSeen: !progress.SolutionAt.IsZero(),
			ActiveAt:     progress.ActiveAt,
		}
	}
	for id, at := range read {
		all.Lessons[id] = LessonProgress{ReadAt: at}
	}
	return all, nil
}

func (h *Handler) markRead(c echo.Context, lesson *course.Lesson, _ None) (None, error) {
	return None{}, h.Store.MarkRead(c.Request().Context(), access.VisitorOf(c).Learner.ID, lesson.ID)
}

func (h *Handler) exportProgress(c echo.Context, visitor access.Visitor, _ None) (*store.Archive, error) {
	archive, err := h.Store.Export(c.Request().Context(), visitor.Learner)
	if err != nil {
		return nil, err
	}
	request.Attach(c, "tfdojo-progress-"+archive.ExportedAt.Format(time.DateOnly)+".json")
	return archive, nil
}

// ProgressFile is a body that is a file as it was exported.
type ProgressFile struct{ archive *store.Archive }

func (f *ProgressFile) read(c echo.Context) error {
	archive, err := request.Archive(c.Request().Body)
	f.archive = archive
	return err
}

// findImporter refuses a room's learners and assistants. A file can claim any pass, so a room takes one only from its instructor.
func findImporter(c echo.Context) (store.LearnerID, error) {
	visitor := access.VisitorOf(c)
	if visitor.Room != nil || visitor.Staff.Role == store.RoleAssistant {
		return 0, failure.New(http.StatusForbidden, "In a workshop, give your progress file to the instructor, who can import it.")
	}
	return visitor.Learner.ID, nil
}

func (h *Handler) importProgress(c echo.Context, learner store.LearnerID, file ProgressFile) (store.Imported, error) {
	return h.Store.Import(c.Request().Context(), learner, file.archive)
}
