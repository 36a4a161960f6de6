package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web"
	"github.com/tfdojo/tfdojo/web/teach"
)

// addressFile is where, in the data folder, a workshop's server leaves its address for instructor-link.
const addressFile = "workshop.url"

type instructorLinkCmd struct{ dataFlag }

func (c *instructorLinkCmd) Run(a *app) error {
	dir, err := c.dir()
	if err != nil {
		return err
	}
	base, err := os.ReadFile(filepath.Join(dir, addressFile))
	if err != nil {
		return fmt.Errorf("no workshop has run in %s; start one with tfdojo serve --workshop, or name its folder with --data", dir)
	}
	db, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer db.Close()
	token, err := db.InviteInstructor(a.ctx)
	if err == nil {
		a.printf("Instructor link: %s\n", teach.EnterURL(string(base), token))
	}
	return err
}

// startInstructing returns a new instructor link. It is on the machine's own address, so that the instructor stays signed in
// when the network changes.
func startInstructing(ctx context.Context, db *store.Store, dir string, site web.Site) (string, error) {
	base := site.LocalURL()
	if site.Public != nil {
		base = site.URLs()[0]
	}
	if err := os.WriteFile(filepath.Join(dir, addressFile), []byte(base), 0o600); err != nil {
		return "", err
	}
	token, err := db.InviteInstructor(ctx)
	return teach.EnterURL(base, token), err
}

// roomDetails is what learners need, as lines for the terminal.
func roomDetails(rooms *workshop.Workshop, site web.Site) string {
	var lines strings.Builder
	for _, address := range site.URLs() {
		fmt.Fprintf(&lines, "Learners join at: %s\n", address)
	}
	for _, room := range rooms.Rooms() {
		if room.Status == store.RoomOpen || room == rooms.Current() {
			fmt.Fprintf(&lines, "Room: %s (%s)\nRoom code: %s\n", room.Name, room.Status, room.Code)
		}
	}
	return lines.String()
}
