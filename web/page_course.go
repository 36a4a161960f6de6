package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/course"
)

// renderCoursePage adds to the frame what a workshop's learners and staff need.
func renderCoursePage(c echo.Context, name string, around frame, page any) error {
	v := visitorOf(c)
	around.Room = v.Room != nil
	if v.Staff.Role != "" {
		around.Nav = append([]link{{"Teach", "/teach"}}, courseNav...)
	}
	return render(c, http.StatusOK, name, around, page)
}

func trackLink(track *course.Track) link { return link{course.Plain(track.Title), "/#" + track.ID} }

func (s *Server) homePage(c echo.Context) error {
	all, err := s.syllabus(c)
	if err != nil {
		return err
	}
	return renderCoursePage(c, "home", frame{Layout: "wide"}, all)
}

func (s *Server) progressPage(c echo.Context) error {
	all, err := s.syllabus(c)
	if err != nil {
		return err
	}
	return renderCoursePage(c, "progress", frame{Title: "Progress", Entry: "progress"}, struct {
		syllabus
		MayImport bool
	}{all, visitorOf(c).Room == nil})
}

func (s *Server) summaryPage(c echo.Context) error {
	track := s.course().Track(c.Param("id"))
	if track == nil {
		return fail(http.StatusNotFound, "There is no track with that id.")
	}
	released := slices.DeleteFunc(slices.Clone(track.Lessons), func(lesson *course.Lesson) bool { return !visitorOf(c).SeesLesson(lesson.ID) })
	around := frame{Title: course.Plain(track.Title) + " on one page", Crumbs: []link{trackLink(track)}, Layout: "wide"}
	return renderCoursePage(c, "summary", around, struct {
		Track   *course.Track
		Lessons []*course.Lesson
	}{track, released})
}

func (s *Server) glossaryPage(c echo.Context) error {
	terms := slices.DeleteFunc(s.course().Glossary(), func(term course.Term) bool { return !visitorOf(c).SeesLesson(term.Lesson.ID) })
	return renderCoursePage(c, "glossary", frame{Title: "Glossary"}, terms)
}

func (s *Server) searchPage(c echo.Context) error {
	query := strings.TrimSpace(c.QueryParam("q"))
	results, err := s.searchCourse(c, query)
	if err != nil {
		return err
	}
	return renderCoursePage(c, "search", frame{Title: "Search"}, struct {
		Query   string
		Results []store.Result
	}{query, results})
}
