package learn

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/access"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
)

var (
	summaryTemplate  = page.New[summaryView](templates, "summary.html")
	glossaryTemplate = page.New[[]course.Term](templates, "glossary.html")
	searchTemplate   = page.New[searchView](templates, "search.html")
)

type summaryView struct {
	Track   *course.Track
	Lessons []*course.Lesson
}

func (h *Handler) summaryPage(c echo.Context) error {
	track := h.Course().Track(c.Param("id"))
	if track == nil {
		return failure.New(http.StatusNotFound, "There is no track with that id.")
	}
	frame := page.Frame{
		Title:  course.Plain(track.Title) + " on one page",
		Crumbs: []page.Link{trackLink(track)},
		Layout: page.Wide,
	}
	return render(c, summaryTemplate, frame, summaryView{Track: track, Lessons: released(c, track.Lessons)})
}

func (h *Handler) glossaryPage(c echo.Context) error {
	visitor := access.VisitorOf(c)
	terms := filter(h.Course().Glossary(), func(term course.Term) bool { return visitor.SeesLesson(term.Lesson.ID) })
	return render(c, glossaryTemplate, page.Frame{Title: "Glossary"}, terms)
}

type searchView struct {
	Query   string
	Results []store.Result
}

func (h *Handler) searchPage(c echo.Context) error {
	query := strings.TrimSpace(c.QueryParam("q"))
	results, err := h.Search.Find(c, h.Course(), query)
	if err != nil {
		return err
	}
	return render(c, searchTemplate, page.Frame{Title: "Search"}, searchView{Query: query, Results: results})
}
