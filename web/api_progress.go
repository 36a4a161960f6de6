package web

import (
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

func (s *Server) getProgress(c echo.Context) error {
	type exercise struct {
		Passed       bool      `json:"passed"`
		Attempts     int       `json:"attempts"`
		SolutionSeen bool      `json:"solution_seen"`
		ActiveAt     time.Time `json:"active_at,omitzero"`
	}
	type lesson struct {
		ReadAt time.Time `json:"read_at"`
	}
	ctx := c.Request().Context()
	who := visitorOf(c).Learner.ID
	progress, err := s.store.Progress(ctx, who)
	if err != nil {
		return err
	}
	read, err := s.store.LessonsRead(ctx, who)
	exercises := map[string]exercise{}
	lessons := map[string]lesson{}
	for id, p := range progress {
		exercises[id] = exercise{p.Passed(), p.Attempts, !p.SolutionAt.IsZero(), p.ActiveAt}
	}
	for id, at := range read {
		lessons[id] = lesson{at}
	}
	return answer(c, echo.Map{"exercises": exercises, "lessons": lessons}, err)
}

func (s *Server) markRead(c echo.Context) error {
	lesson, err := s.lesson(c)
	if err != nil {
		return err
	}
	return done(c, s.store.MarkRead(c.Request().Context(), visitorOf(c).Learner.ID, lesson.ID))
}

func (s *Server) exportProgress(c echo.Context) error {
	archive, err := s.store.Export(c.Request().Context(), visitorOf(c).Learner)
	if err != nil {
		return err
	}
	attach(c, "tfdojo-progress-"+archive.ExportedAt.Format(time.DateOnly)+".json")
	return c.JSON(http.StatusOK, archive)
}

func (s *Server) importProgress(c echo.Context) error {
	v := visitorOf(c)
	// A file can claim any pass, so a room takes one only from its instructor.
	if v.Room != nil || v.Staff.Role == store.RoleAssistant {
		return fail(http.StatusForbidden, "In a workshop, give your progress file to the instructor, who can import it.")
	}
	archive, err := readArchive(c.Request().Body)
	if err != nil {
		return err
	}
	added, err := s.store.Import(c.Request().Context(), v.Learner.ID, archive)
	return answer(c, added, err)
}

func readArchive(file io.Reader) (*store.Archive, error) {
	archive, err := store.ReadArchive(file)
	if err != nil {
		return nil, fail(http.StatusBadRequest, "This file cannot be imported: %v.", err)
	}
	return archive, nil
}
