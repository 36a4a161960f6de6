package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
)

// seatPage is a learner's own page in a room: their recovery code, their notes and the way out.
func (s *Server) seatPage(c echo.Context) error {
	v := visitorOf(c)
	code, err := s.ownRecoveryCode(c)
	if err != nil {
		return err
	}
	notes, err := s.store.Notes(c.Request().Context(), v.Learner.ID)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, "seat", frame{Title: v.Learner.Name, Entry: "teach", Room: true}, struct {
		Name, Room, RecoveryCode string
		Notes                    []store.Note
	}{v.Learner.Name, v.Room.Name, code, notes})
}

// ownRecoveryCode is empty if the code has been replaced since this browser learned it.
func (s *Server) ownRecoveryCode(c echo.Context) (string, error) {
	code := cookieValue(c, recoveryCookie)
	current, err := s.workshop.HoldsRecoveryCode(c.Request().Context(), visitorOf(c).Learner.ID, code)
	if !current {
		code = ""
	}
	return code, err
}

func (s *Server) getOwnRecovery(c echo.Context) error {
	code, err := s.ownRecoveryCode(c)
	return answer(c, echo.Map{"recovery_code": code}, err)
}

func (s *Server) renewOwnRecovery(c echo.Context) error {
	code, err := s.workshop.NewRecoveryCode(c.Request().Context(), visitorOf(c).Learner.ID)
	if err != nil {
		return err
	}
	s.setCookie(c, recoveryCookie, code)
	return c.Redirect(http.StatusSeeOther, "/me")
}

// timer gives the time left, not the time of its end, because the clocks in a room disagree.
type timer struct {
	Label  string `json:"label"`
	Millis int64  `json:"remaining_ms"`
}

// timerOf is nil if no timer is set, or it ran out a while ago.
func (s *Server) timerOf(room *workshop.Room) *timer {
	left := room.TimerEndsAt.Sub(s.store.Now())
	if left < -5*time.Minute {
		return nil
	}
	return &timer{room.TimerLabel, max(left.Milliseconds(), 0)}
}

// roomState is what a learner's page polls for.
type roomState struct {
	Name         string       `json:"name"`
	Room         string       `json:"room"`
	Archived     bool         `json:"archived"`
	Hand         bool         `json:"hand"`
	Timer        *timer       `json:"timer"`
	Announcement string       `json:"announcement"`
	Notes        []store.Note `json:"notes"`
	// Released is the ids of the lessons that an agenda has released.
	Released []string `json:"released"`
}

func (s *Server) getRoom(c echo.Context) error {
	v := visitorOf(c)
	s.workshop.See(v.Learner.ID, s.knownExercise(c, c.QueryParam("exercise")))
	notes, err := s.store.Notes(c.Request().Context(), v.Learner.ID)
	state := roomState{
		Name: v.Learner.Name, Room: v.Room.Name, Archived: v.Room.Status == store.RoomArchived, Hand: v.Learner.Hand.Raised(),
		Timer: s.timerOf(v.Room), Announcement: v.Room.Announcement, Released: []string{},
		Notes: slices.DeleteFunc(notes, func(note store.Note) bool { return !note.ReadAt.IsZero() }),
	}
	for _, step := range v.Room.Agenda {
		if step.Released && step.Lesson != "" {
			state.Released = append(state.Released, step.Lesson)
		}
	}
	return answer(c, state, err)
}

// knownExercise returns id if it names an exercise that the visitor may see, and otherwise "".
func (s *Server) knownExercise(c echo.Context, id string) string {
	if exercise := s.course().Exercise(id); exercise != nil && visitorOf(c).SeesExercise(id) {
		return exercise.ID
	}
	return ""
}

func (s *Server) raiseHand(c echo.Context) error {
	var body struct {
		Exercise string `json:"exercise"`
		Message  string `json:"message"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	message, err := workshop.CleanMessage(body.Message)
	if err != nil {
		return err
	}
	return done(c, s.store.RaiseHand(c.Request().Context(), visitorOf(c).Learner.ID, s.knownExercise(c, body.Exercise), message))
}

func (s *Server) lowerOwnHand(c echo.Context) error {
	return done(c, s.store.LowerHand(c.Request().Context(), visitorOf(c).Learner.ID))
}

func (s *Server) readNote(c echo.Context) error {
	return done(c, s.store.MarkNoteRead(c.Request().Context(), visitorOf(c).Learner.ID, number(c, "n")))
}
