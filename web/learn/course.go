package learn

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

var (
	homeTemplate     = page.New[syllabus](templates, "home.html")
	progressTemplate = page.New[progressView](templates, "progress.html")
)

func (h *Handler) homePage(c echo.Context) error {
	all, err := h.syllabus(c)
	if err != nil {
		return err
	}
	return render(c, homeTemplate, page.Frame{Layout: page.Wide}, all)
}

// trackLink leads to a track's part of the home page.
func trackLink(track *course.Track) page.Link {
	return page.Link{Text: course.Plain(track.Title), URL: "/#" + track.ID}
}

type progressView struct {
	syllabus
	MayImport bool
}

func (h *Handler) progressPage(c echo.Context) error {
	all, err := h.syllabus(c)
	if err != nil {
		return err
	}
	view := progressView{syllabus: all, MayImport: access.VisitorOf(c).Room == nil}
	return render(c, progressTemplate, page.Frame{Title: "Progress", Entry: "progress"}, view)
}
