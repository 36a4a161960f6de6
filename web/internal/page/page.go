// Package page renders HTML pages inside the site's layout.
package page

import (
	"bytes"
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course"
)

//go:embed templates
var layoutFiles embed.FS

// Frame is what the layout draws around a page.
type Frame struct {
	Title string
	// Crumbs lead from the home page to this one, which is not among them.
	Crumbs []Link
	// Nav is the right side of the header.
	Nav []Link
	// Entry names the page's own script and styles, which are built from web/client/src/entries/<Entry>.ts.
	Entry  string
	Layout Layout
	// Room is true where a workshop's learner should see announcements, the timer and their hand.
	Room bool
}

// Layout is how a page uses the window.
type Layout string

const (
	// Column is a column of text.
	Column Layout = ""
	// Wide has room for columns side by side.
	Wide Layout = "wide"
	// App fills the window.
	App Layout = "app"
	// Bare has no header.
	Bare Layout = "bare"
)

// Link is a link in the header.
type Link struct{ Text, URL string }

// LessonURL is the address of a lesson's page.
func LessonURL(lesson *course.Lesson) string { return "/lessons/" + lesson.ID }

// ExerciseURL is the address of an exercise's page.
func ExerciseURL(exercise *course.Exercise) string { return "/exercises/" + exercise.ID }

// Template is a page whose dot is a View.
type Template[View any] struct {
	parsed func() (*template.Template, error)
}

// New returns the page whose "main" is defined in templates/<name> of files. It can use what templates/partials defines.
// It is parsed when first rendered, which keeps start-up quick.
func New[View any](files fs.FS, name string) Template[View] {
	return Template[View]{sync.OnceValues(func() (*template.Template, error) { return parse(files, name) })}
}

func parse(files fs.FS, name string) (*template.Template, error) {
	layout, err := template.New("").Funcs(functions).ParseFS(layoutFiles, "templates/*.html")
	if err != nil {
		return nil, err
	}
	partials, _ := fs.Glob(files, "templates/partials/*.html") // Only a malformed pattern fails.
	return layout.ParseFS(files, append(partials, "templates/"+name)...)
}

// layoutData is the dot of layout.html. A page's "main" template gets only Page.
type layoutData[View any] struct {
	Frame
	Path  string
	Nonce string
	Page  View
}

// contentPolicy allows nothing inline and nothing from elsewhere. The editor writes its own style
// element, which is what the nonce is for.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-%s'; img-src 'self' data:; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Render answers 200 with the page.
func (t Template[View]) Render(c echo.Context, frame Frame, view View) error {
	return t.RenderStatus(c, http.StatusOK, frame, view)
}

// RenderStatus answers with the page, under any status.
func (t Template[View]) RenderStatus(c echo.Context, status int, frame Frame, view View) error {
	parsed, err := t.parsed()
	if err != nil {
		return err
	}
	data := layoutData[View]{Frame: frame, Path: c.Request().URL.Path, Nonce: rand.Text(), Page: view}
	var out bytes.Buffer
	if err := parsed.ExecuteTemplate(&out, "layout.html", data); err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentSecurityPolicy, fmt.Sprintf(contentPolicy, data.Nonce))
	// A page holds the draft and progress of its moment, so Back must fetch it again.
	header.Set(echo.HeaderCacheControl, "no-store")
	return c.HTMLBlob(status, out.Bytes())
}
