package web

import (
	"cmp"
	"fmt"
	"html/template"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
)

type learnerView struct {
	desk
	Learner store.Learner
	// Self is this page's address, without its query.
	Self  string
	Notes []store.Note
	// Begun lists the exercises that the learner has begun, and Exercise, in course order.
	Begun    []begunExercise
	Exercise *course.Exercise
	Progress store.Progress
	Draft    store.Draft
	Attempts []store.Attempt
	// Attempt is the one asked for, or else the latest. Files are its if it was asked for, and otherwise the draft's.
	Attempt    *store.Attempt
	ShowsDraft bool
	Files      []sourceFile
	Choices    []*course.Exercise
}

type begunExercise struct {
	Exercise *course.Exercise
	store.Progress
}

// Finding renders a failed check's message. That quotes the learner's text, so nothing but its backticks is markup.
func (learnerView) Finding(message string) template.HTML {
	return template.HTML(codeSpan.ReplaceAllString(template.HTMLEscapeString(message), "<code>$1</code>")) //nolint:gosec // escaped
}

var codeSpan = regexp.MustCompile("`([^`]+)`")

func learnerURL(d desk, who store.Learner) string {
	return fmt.Sprintf("%s/learners/%d", d.URL, who.ID)
}

func (s *Server) learnerPage(c echo.Context, d desk, who store.Learner) error {
	ctx := c.Request().Context()
	current := s.course()
	progress, err := s.store.Progress(ctx, who.ID)
	if err != nil {
		return err
	}
	view := learnerView{desk: d, Learner: who, Self: learnerURL(d, who), Choices: d.Room.Exercises(current)}
	view.Notes, err = s.store.Notes(ctx, who.ID)
	if err != nil {
		return err
	}
	var latest store.Progress
	for id, p := range progress {
		if current.Exercise(id) != nil && !p.ActiveAt.Before(latest.ActiveAt) {
			latest = p
		}
	}
	view.Exercise = current.Exercise(cmp.Or(c.QueryParam("exercise"), who.Hand.Exercise, latest.Exercise))
	for _, exercise := range current.Exercises {
		if p, begun := progress[exercise.ID]; begun || exercise == view.Exercise {
			view.Begun = append(view.Begun, begunExercise{exercise, p})
		}
	}
	if view.Exercise != nil {
		view.Progress = progress[view.Exercise.ID]
		if err := s.loadWork(c, &view); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, "teach_learner", d.frame(who.Name), view)
}

func (s *Server) loadWork(c echo.Context, view *learnerView) (err error) {
	ctx := c.Request().Context()
	who := view.Learner.ID
	exercise := view.Exercise
	view.Draft, err = s.draft(c, workspace{who, exercise.ID, exercise, exercise.Starter()})
	if err != nil {
		return err
	}
	view.Attempts, err = s.store.Attempts(ctx, who, exercise.ID)
	if err != nil {
		return err
	}
	view.ShowsDraft = true
	view.Files = ownFiles(exercise, view.Draft.Files)
	if len(view.Attempts) == 0 {
		return nil
	}
	asked, _ := strconv.ParseInt(c.QueryParam("attempt"), 10, 64)
	attempt, err := s.store.Attempt(ctx, who, exercise.ID, cmp.Or(asked, view.Attempts[0].ID))
	view.Attempt = &attempt
	if asked != 0 {
		view.ShowsDraft = false
		view.Files = ownFiles(exercise, attempt.Files)
	}
	return err
}

func (s *Server) sendNote(c echo.Context, d desk, who store.Learner) error {
	text, err := workshop.CleanMessage(c.FormValue("text"))
	if err != nil {
		return err
	}
	if text == "" {
		return fail(http.StatusBadRequest, "Write the note first.")
	}
	err = s.store.AddNote(c.Request().Context(), who.ID, text)
	if err == nil && c.FormValue("lower") != "" {
		err = s.store.LowerHand(c.Request().Context(), who.ID)
	}
	return d.back(c, err)
}

func (s *Server) lowerHand(c echo.Context, d desk, who store.Learner) error {
	return d.back(c, s.store.LowerHand(c.Request().Context(), who.ID))
}

func (s *Server) renewRecovery(c echo.Context, d desk, who store.Learner) error {
	code, err := s.workshop.NewRecoveryCode(c.Request().Context(), who.ID)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, "teach_secret", d.frame("Recovery code"), secretView{
		Heading: "New recovery code for " + who.Name, Code: code, Back: learnerURL(d, who),
		Explanation: "They enter it on the join page, under “Already joined?”. Their earlier code no longer works. It is shown only this once.",
	})
}

func (s *Server) override(c echo.Context, d desk, who store.Learner) error {
	exercise := s.course().Exercise(c.FormValue("exercise"))
	ruling := store.Override(c.FormValue("ruling"))
	if exercise == nil || !slices.Contains([]store.Override{store.NoOverride, store.OverridePassed, store.OverrideFailed}, ruling) {
		return fail(http.StatusBadRequest, "An override needs an exercise and a ruling.")
	}
	reason, err := workshop.CleanMessage(c.FormValue("reason"))
	switch {
	case err != nil:
		return err
	case ruling == store.NoOverride:
		reason = ""
	case reason == "":
		return fail(http.StatusBadRequest, "An override needs a reason. The learner sees it, and it goes in the report.")
	}
	ctx := c.Request().Context()
	err = s.store.SetOverride(ctx, who.ID, exercise.ID, ruling, reason)
	if err == nil && ruling != store.NoOverride {
		err = s.store.AddNote(ctx, who.ID, fmt.Sprintf("“%s” was marked as %s: %s", course.Plain(exercise.Title), ruling, reason))
	}
	return d.back(c, err)
}

func (s *Server) renameLearner(c echo.Context, d desk, who store.Learner) error {
	return d.back(c, s.workshop.Rename(c.Request().Context(), who.ID, c.FormValue("name")))
}

func (s *Server) removeLearner(c echo.Context, d desk, who store.Learner) error {
	if err := s.store.RemoveLearner(c.Request().Context(), who.ID); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, d.URL)
}
