// Package teach serves the pages of a workshop's instructor and assistants. They are HTML forms.
package teach

import (
	"embed"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

//go:embed templates
var templates embed.FS

// EnterPath accepts an instructor's or an assistant's invitation, and uses it up.
const EnterPath = "/teach/enter"

// EnterURL is the link to EnterPath at base.
func EnterURL(base, token string) string { return base + EnterPath + "?token=" + token }

// Handler answers the routes of Routes.
type Handler struct {
	// Course returns the course as it is now.
	Course   func() *course.Course
	Store    *store.Store
	Pool     *worker.Pool
	Workshop *workshop.Workshop
	Sessions *access.Sessions
	// Addresses lists where other machines find the server, likeliest first. It is never empty.
	Addresses func() []string
}

// Routes is the route table.
func (h *Handler) Routes() []access.Route {
	const room = "/teach/rooms/:room"
	const learner = room + "/learners/:learner"
	return []access.Route{
		access.AnyoneInWorkshop.Get(EnterPath, h.enter),
		access.Staff.Get("/teach", h.teachPage),
		access.Staff.Post("/teach/leave", h.leave),
		access.Instructor.Get("/teach/rooms", h.roomsPage),
		access.Instructor.Post("/teach/rooms", h.createRoom),

		access.Staff.Get(room, h.inRoom(h.boardPage)),
		access.Staff.Get(room+"/projector", h.inRoom(h.projectorPage)),
		access.Instructor.Post(room+"/show", h.changeRoom(h.showAttempt)),
		access.Instructor.Post(room+"/announce", h.changeRoom(announce)),
		access.Instructor.Post(room+"/timer", h.changeRoom(h.setTimer)),
		access.Instructor.Post(room+"/solutions", h.changeRoom(setSolutions)),

		access.Staff.Get(room+"/agenda", h.inRoom(h.agendaPage)),
		access.Instructor.Post(room+"/agenda", h.changeRoom(h.chooseLessons)),
		access.Instructor.Post(room+"/agenda/ready", h.changeRoom(h.chooseReady)),
		access.Instructor.Post(room+"/agenda/release", h.changeRoom(releaseAll)),
		access.Instructor.Post(room+"/agenda/steps", h.changeRoom(addBreak)),
		access.Instructor.Post(room+"/agenda/steps/:step", h.changeRoom(changeStep)),

		access.Instructor.Get(room+"/settings", h.inRoom(h.settingsPage)),
		access.Instructor.Post(room+"/settings", h.changeRoom(setNameAndStatus)),
		access.Instructor.Post(room+"/assistants", h.inRoom(h.inviteAssistant)),
		access.Instructor.Post(room+"/assistants/dismiss", h.inRoom(h.dismissAssistants)),
		access.Instructor.Post(room+"/import", h.inRoom(h.importLearners)),
		access.Instructor.Post(room+"/delete", h.inRoom(h.deleteRoom)),

		access.Instructor.Get(room+"/report", h.inRoom(h.reportPage)),
		access.Instructor.Get(room+"/report.csv", h.inRoom(h.reportCSV)),
		access.Instructor.Post(room+"/regrade", h.inRoom(h.previewRegrade)),
		access.Instructor.Post(room+"/regrade/apply", h.inRoom(h.applyRegrade)),

		access.Staff.Get(learner, h.withLearner(h.learnerPage)),
		access.Staff.Post(learner+"/note", h.withLearner(h.sendNote)),
		access.Staff.Post(learner+"/hand", h.withLearner(h.lowerHand)),
		access.Staff.Post(learner+"/recovery", h.withLearner(h.renewRecoveryCode)),
		access.Instructor.Post(learner+"/override", h.withLearner(h.override)),
		access.Instructor.Post(learner+"/rename", h.withLearner(h.renameLearner)),
		access.Instructor.Post(learner+"/import", h.withLearner(h.importForLearner)),
		access.Instructor.Post(learner+"/remove", h.withLearner(h.removeLearner)),
	}
}

var (
	roomsLink  = page.Link{Text: "Rooms", URL: "/teach/rooms"}
	courseLink = page.Link{Text: "Course", URL: "/"}
)

// nav is the header's links on the pages about one room.
func (r roomView) nav() []page.Link {
	links := []page.Link{
		{Text: "Board", URL: r.URL},
		{Text: "Agenda", URL: r.URL + "/agenda"},
		{Text: "Projector", URL: r.URL + "/projector"},
	}
	if r.Instructor {
		links = append(links,
			page.Link{Text: "Report", URL: r.URL + "/report"},
			page.Link{Text: "Settings", URL: r.URL + "/settings"},
			roomsLink,
		)
	}
	return append(links, courseLink)
}
