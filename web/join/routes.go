// Package join serves the pages by which a learner joins a workshop's room, comes back to it and leaves.
package join

import (
	"embed"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/workshop"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

//go:embed templates
var templates embed.FS

// Handler answers the routes of Routes.
type Handler struct {
	Store    *store.Store
	Workshop *workshop.Workshop
	Sessions *access.Sessions
	// Downloads is a folder of release archives to offer, or empty.
	Downloads string
	// CourseNav is the header's links for someone who has joined.
	CourseNav []page.Link
}

// Routes is the route table.
func (h *Handler) Routes() []access.Route {
	return []access.Route{
		access.AnyoneInWorkshop.Get("/join", h.joinPage),
		access.AnyoneInWorkshop.Post("/join", h.join),
		access.AnyoneInWorkshop.Post("/recover", h.recover),
		access.AnyoneInWorkshop.Post("/leave", h.leave),
		access.AnyoneInWorkshop.Get("/downloads/:name", h.getRelease),
		access.Member.Get("/me", h.mePage),
		access.Member.Post("/me/recovery", h.renewRecoveryCode),
	}
}
