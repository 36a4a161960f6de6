package api

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/web/internal/access"
)

// JoinRequest asks to join the room that has Code.
type JoinRequest struct {
	Code string `json:"code"`
	Name string `json:"name"`
}

// Joined names a new learner and their room.
type Joined struct {
	Name         string `json:"name"`
	RecoveryCode string `json:"recovery_code"`
	Room         string `json:"room"`
}

func (h *Handler) join(c echo.Context, _ access.Visitor, body JoinRequest) (Joined, error) {
	entry, err := h.Workshop.Join(c.Request().Context(), c.RealIP(), body.Code, body.Name)
	if err != nil {
		return Joined{}, err
	}
	h.Sessions.SignInLearner(c, entry)
	return Joined{Name: entry.Learner.Name, RecoveryCode: entry.RecoveryCode, Room: entry.Room.Name}, nil
}

// Recovery carries a recovery code, in either direction.
type Recovery struct {
	RecoveryCode string `json:"recovery_code"`
}

// Recovered names the learner whose code it was, and their room.
type Recovered struct {
	Name string `json:"name"`
	Room string `json:"room"`
}

func (h *Handler) recover(c echo.Context, _ access.Visitor, body Recovery) (Recovered, error) {
	entry, err := h.Workshop.Recover(c.Request().Context(), c.RealIP(), body.RecoveryCode)
	if err != nil {
		return Recovered{}, err
	}
	h.Sessions.SignInLearner(c, entry)
	return Recovered{Name: entry.Learner.Name, Room: entry.Room.Name}, nil
}

func (h *Handler) getRecoveryCode(c echo.Context, _ access.Visitor, _ None) (Recovery, error) {
	code, err := h.Sessions.RecoveryCode(c)
	return Recovery{RecoveryCode: code}, err
}
