//go:build unix

package upgrade

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// roomView is what a learner is told of their room.
type roomView struct {
	Name, Announcement string
	Hand               bool
	Notes              []struct{ Text string }
	Released           []string
}

func (v *visitor) room() roomView {
	v.t.Helper()
	return decode[roomView](v.t, v.get(api+"/room"))
}

func eachRoom(t *testing.T, test func(*testing.T, *server, roomKeys)) {
	eachRelease(t, func(t *testing.T, r release) {
		server := serve(t, r.unpack(t, workshopZip), "--workshop")
		test(t, server, decode[roomKeys](t, r.read(t, keysFile)))
	})
}

func TestALearnerInARoomCarriesOn(t *testing.T) {
	eachRoom(t, func(t *testing.T, server *server, keys roomKeys) {
		learner := server.visit(t, keys.Learner1)
		room := learner.room()
		same(t, room.Name, "Learner 1")
		same(t, room.Hand, true)
		same(t, room.Announcement, "Lunch is at noon.")
		same(t, len(room.Notes), 1)
		same(t, room.Notes[0].Text, "Read the second plan.")

		shipTheNewScript(t, learner)
		same(t, learner.status(bootScript+"/solution"), http.StatusForbidden)

		report := server.visit(t, keys.Instructor).get(firstRoom + "/report.csv")
		for _, row := range []string{
			`Learner 1,ship-new-boot-script,.*,passed,2,2,no,`,
			`Learner 2,ship-new-boot-script,.*,passed,0,0,no,.*,passed,Shown at the desk\.`,
		} {
			if !regexp.MustCompile(row).MatchString(report) {
				t.Errorf("no row like %s in:\n%s", row, report)
			}
		}
	})
}

func TestAnInstructorCarriesOn(t *testing.T) {
	eachRoom(t, func(t *testing.T, server *server, keys roomKeys) {
		instructor := server.visit(t, keys.Instructor)
		learner := server.visit(t, keys.Learner1)
		says(t, instructor.get("/teach"), "Learner 1", "Learner 2", "Why is the page old?")
		says(t, instructor.get(firstRoom+"/agenda"), "Tea on the terrace")

		instructor.submit(pageOf(instructor, "Learner 1")+"/hand", nil)
		same(t, learner.room().Hand, false)

		same(t, strings.Join(learner.room().Released, " "), "changing-user-data")
		same(t, learner.status(cutOver+"/draft"), http.StatusForbidden)
		instructor.submit(firstRoom+"/agenda/release", url.Values{})
		same(t, learner.status(cutOver+"/draft"), http.StatusOK)
	})
}

func TestARoomsCodesAndLinksStillWork(t *testing.T) {
	eachRoom(t, func(t *testing.T, server *server, keys roomKeys) {
		same(t, server.printed["Room code"], keys.Code)
		newcomer := server.visit(t, nil)
		same(t, newcomer.status(api+"/room"), http.StatusUnauthorized)
		newcomer.post(api+"/join", object{"code": keys.Code, "name": "Learner 3"})
		same(t, newcomer.room().Name, "Learner 3")

		recovered := server.visit(t, nil)
		recovered.post(api+"/recover", object{"recovery_code": keys.Learner2})
		same(t, recovered.room().Name, "Learner 2")
		says(t, recovered.draft(bootScript).Files["main.tf"], "page-of-learner-2")

		assistant := server.visit(t, nil)
		says(t, assistant.get(keys.AssistantLink), "Why is the page old?")
		same(t, assistant.status(firstRoom+"/settings"), http.StatusForbidden)
	})
}
