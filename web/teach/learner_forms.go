package teach

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/failure"
)

func (h *Handler) sendNote(c echo.Context, room roomView, learner store.Learner) error {
	text, err := workshop.CleanMessage(c.FormValue("text"))
	if err != nil {
		return err
	}
	if text == "" {
		return failure.New(http.StatusBadRequest, "Write the note first.")
	}
	if err := h.Store.AddNote(c.Request().Context(), learner.ID, text); err != nil {
		return err
	}
	if c.FormValue("lower") != "" {
		return h.lowerHand(c, room, learner)
	}
	return room.redirectBack(c)
}

func (h *Handler) lowerHand(c echo.Context, room roomView, learner store.Learner) error {
	if err := h.Store.LowerHand(c.Request().Context(), learner.ID); err != nil {
		return err
	}
	return room.redirectBack(c)
}

func (h *Handler) renewRecoveryCode(c echo.Context, room roomView, learner store.Learner) error {
	code, err := h.Workshop.NewRecoveryCode(c.Request().Context(), learner.ID)
	if err != nil {
		return err
	}
	return secretTemplate.Render(c, room.frame("Recovery code"), secretView{
		Heading: "New recovery code for " + learner.Name,
		Explanation: "They enter it on the join page, under “Already joined?”. " +
			"Their earlier code no longer works. It is shown only this once.",
		Code: code,
		Back: room.learnerURL(learner),
	})
}

var rulings = []store.Override{store.NoOverride, store.OverridePassed, store.OverrideFailed}

func (h *Handler) override(c echo.Context, room roomView, learner store.Learner) error {
	exercise := h.Course().Exercise(c.FormValue("exercise"))
	ruling := store.Override(c.FormValue("ruling"))
	if exercise == nil || !slices.Contains(rulings, ruling) {
		return failure.New(http.StatusBadRequest, "An override needs an exercise and a ruling.")
	}
	reason, err := workshop.CleanMessage(c.FormValue("reason"))
	switch {
	case err != nil:
		return err
	case ruling == store.NoOverride:
		reason = ""
	case reason == "":
		return failure.New(http.StatusBadRequest, "An override needs a reason. The learner sees it, and it goes in the report.")
	}
	ctx := c.Request().Context()
	if err := h.Store.SetOverride(ctx, learner.ID, exercise.ID, ruling, reason); err != nil {
		return err
	}
	if ruling != store.NoOverride {
		note := fmt.Sprintf("“%s” was marked as %s: %s", course.Plain(exercise.Title), ruling, reason)
		if err := h.Store.AddNote(ctx, learner.ID, note); err != nil {
			return err
		}
	}
	return room.redirectBack(c)
}

func (h *Handler) renameLearner(c echo.Context, room roomView, learner store.Learner) error {
	if err := h.Workshop.Rename(c.Request().Context(), learner.ID, c.FormValue("name")); err != nil {
		return err
	}
	return room.redirectBack(c)
}

func (h *Handler) removeLearner(c echo.Context, room roomView, learner store.Learner) error {
	if err := h.Store.RemoveLearner(c.Request().Context(), learner.ID); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, room.URL)
}
