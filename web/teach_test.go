package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"testing"

	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/teach"
)

// classroom is a room on the agenda "short", with its instructor and one learner.
type classroom struct {
	*workshopSite
	instructor *caller
	learner    member
	board      string
}

func newClassroom(t *testing.T) classroom {
	site := newWorkshopSite(t, nil)
	room := site.Workshop.Current()
	class := classroom{workshopSite: site, instructor: site.instructor(), learner: site.join(room, "Learner"), board: boardOf(room)}
	class.submit(class.board+"/agenda/ready", "agenda=short")
	return class
}

// submit has the instructor send a form that must be accepted.
func (class classroom) submit(path, form string) {
	class.t.Helper()
	class.instructor.post(path, form).is(http.StatusSeeOther)
}

// steps names each step of the agenda by its lesson, or else its title.
func (class classroom) steps() []string {
	var names []string
	for _, step := range class.Workshop.Current().Agenda {
		names = append(names, cmp.Or(step.Lesson, step.Title))
	}
	return names
}

func (class classroom) learnersView() api.RoomState {
	class.t.Helper()
	return decoded[api.RoomState](class.learner.get("/api/v1/room?exercise=greet").is(http.StatusOK))
}

func TestAgendaIsRearranged(t *testing.T) {
	class := newClassroom(t)
	steps := class.board + "/agenda/steps"
	class.submit(steps+"/0", "lesson=outputs&action=up")
	class.submit(steps+"/2", "lesson=later&action=down")
	equal(t, []string{"outputs", "Break", "later"}, class.steps())
	class.submit(steps+"/2", "lesson=later&action=up")
	class.submit(steps+"/0", "lesson=outputs&action=down")
	equal(t, []string{"later", "outputs", "Break"}, class.steps())

	class.submit(steps+"/0", "lesson=later&action=note&note=Go+slowly")
	class.submit(steps, "title=Lunch&minutes=60")
	class.instructor.get(class.board+"/agenda").is(http.StatusOK, "Go slowly", "Lunch", "1 h 35 min in all")

	class.submit(steps+"/3", "action=remove")
	class.submit(steps+"/2", "action=remove")
	class.submit(steps+"/0", "lesson=later&action=remove")
	class.instructor.post(steps+"/0", "lesson=outputs&action=remove").is(http.StatusConflict, "Open the whole course")
	equal(t, []string{"outputs"}, class.steps())

	class.submit(class.board+"/agenda", "")
	class.instructor.get(class.board+"/agenda").is(http.StatusOK, "has no agenda").lacks("Instructor notes")
}

func TestWrongFormsAreRefusedWithAReason(t *testing.T) {
	class := newClassroom(t)
	board := class.board
	learner := class.learner.page
	for _, wrong := range []struct {
		path, form string
		status     int
		says       string
	}{
		{board + "/agenda/ready", "agenda=none", 404, "no agenda with that id"},
		{board + "/agenda/steps", "title=&minutes=5", 400, "needs a title"},
		{board + "/agenda/steps", "title=Tea&minutes=0", 400, "from 1 to 600"},
		{board + "/agenda/steps/0", "lesson=outputs&action=other", 400, "cannot do that"},
		{board + "/timer", "minutes=601", 400, "from 1 to 600"},
		{board + "/announce", "text=%zz", 400, "could not be read"},
		{board + "/settings", "name=Monday&status=other", 400, "open, closed or archived"},
		{board + "/regrade", "exercise=none", 404, "no exercise with that id"},
		{"/teach/rooms/99/announce", "text=x", 404, "no such room"},
		{learner + "/note", "text=", 400, "Write the note first"},
		{learner + "/override", "exercise=greet&ruling=other&reason=x", 400, "an exercise and a ruling"},
		{learner + "/override", "exercise=greet&ruling=passed", 400, "needs a reason"},
	} {
		class.instructor.post(wrong.path, wrong.form).is(wrong.status, wrong.says)
	}
	equal(t, []string{"outputs", "Break", "later"}, class.steps())
}

func TestAnnouncementAndTimerAreSetAndCleared(t *testing.T) {
	class := newClassroom(t)
	class.submit(class.board+"/announce", "text=Coffee")
	class.submit(class.board+"/timer", "minutes=5&label=Break")
	view := class.learnersView()
	equal(t, "Coffee", view.Announcement)
	equal(t, "Break", view.Timer.Label)

	class.submit(class.board+"/announce", "text=Coffee&clear=1")
	class.submit(class.board+"/timer", "minutes=5&label=Break&clear=1")
	view = class.learnersView()
	equal(t, "", view.Announcement)
	equal(t, nil, view.Timer)
}

func TestANoteAnswersARaisedHand(t *testing.T) {
	class := newClassroom(t)
	class.learner.send(http.MethodPut, "/api/v1/room/hand", api.HandRequest{Exercise: "greet"}).is(http.StatusNoContent)
	class.instructor.get(class.learner.page).is(http.StatusOK, "Hand up just now", "goodbye")
	class.submit(class.learner.page+"/note", "text=First")
	equal(t, true, class.learnersView().Hand)
	class.submit(class.learner.page+"/note", "text=Second&lower=1")
	view := class.learnersView()
	equal(t, false, view.Hand)
	equal(t, 2, len(view.Notes))

	class.learner.post(fmt.Sprint("/api/v1/room/notes/", view.Notes[0].ID, "/read"), nil).is(http.StatusNoContent)
	equal(t, view.Notes[1:], class.learnersView().Notes)
}

func TestInstructorFollowsAStuckLearner(t *testing.T) {
	class := newClassroom(t)
	first := decoded[api.CheckResult](class.learner.greet("one")).Attempt
	class.learner.greet("two")
	class.learner.greet("three")
	class.learner.post(greetAPI+"/solution", nil).is(http.StatusOK)
	class.instructor.get(class.board).is(http.StatusOK, "failed 3 times", ">stuck<")
	class.instructor.get(class.learner.page).is(http.StatusOK, "Latest attempt", "It is three.")
	class.instructor.get(fmt.Sprint(class.learner.page, "?attempt=", first)).is(http.StatusOK, "This attempt", "It is one.")
	class.instructor.get(class.board+"/report").is(http.StatusOK, "<td>0 of 2</td><td>3</td><td>0</td><td>1</td>")

	class.submit(class.learner.page+"/override", "exercise=greet&ruling=passed&reason=Close+enough")
	class.learner.get("/api/v1/progress").is(http.StatusOK, `"passed":true`)
	class.submit(class.learner.page+"/override", "exercise=greet&ruling=&reason=Close+enough")
	class.learner.get("/api/v1/progress").is(http.StatusOK, `"passed":false`)
	class.instructor.get(class.board + "/report").is(http.StatusOK).lacks("Close enough")
}

func TestAFormLeadsBackToItsOwnRoomsPage(t *testing.T) {
	class := newClassroom(t)
	for from, want := range map[string]string{
		class.learner.page + "?exercise=greet": class.learner.page + "?exercise=greet",
		"/glossary":                            class.board,
	} {
		class.instructor.header.Set("Referer", class.instructor.base+from)
		equal(t, want, class.instructor.post(class.learner.page+"/hand", nil).header.Get("Location"))
	}
}

func TestWithoutARoomTheInstructorIsOfferedOne(t *testing.T) {
	class := newClassroom(t)
	class.submit(class.board+"/delete", "code="+class.Workshop.Current().Code)
	equal(t, "/teach/rooms", class.instructor.get("/teach").header.Get("Location"))
}

func TestAnUploadThatBreaksOffSaysSo(t *testing.T) {
	class := newClassroom(t)
	class.instructor.header.Set("Content-Type", "multipart/form-data; boundary=edge")
	class.instructor.post(class.board+"/import", "--edge\r\nnot a header\r\n\r\n").is(http.StatusOK, "The upload broke off")
}

func TestOnlyOpeningAnInvitationUsesItUp(t *testing.T) {
	site := newWorkshopSite(t, nil)
	token := sure(site.Store.InviteInstructor(t.Context()))
	site.stranger().send(http.MethodHead, teach.EnterURL("", token), nil).is(http.StatusMethodNotAllowed)
	site.signIn(token).get("/teach").is(http.StatusOK)
	site.stranger().get(teach.EnterURL("", token)).is(http.StatusForbidden, "has been used")
}
