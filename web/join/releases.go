package join

import (
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/web/internal/request"
)

// releases lists the archives and checksums in the downloads folder. Nothing else there is offered, in case the folder was
// a home folder's Downloads.
func (h *Handler) releases() []string {
	if h.Downloads == "" {
		return nil
	}
	entries, _ := os.ReadDir(h.Downloads) // A folder that has gone offers nothing.
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && isRelease(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func isRelease(name string) bool {
	if name == "SHA256SUMS" || name == "checksums.txt" {
		return true
	}
	archive := strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tar.gz")
	return archive && strings.HasPrefix(name, "tfdojo")
}

func (h *Handler) getRelease(c echo.Context) error {
	name := c.Param("name")
	if !slices.Contains(h.releases(), name) {
		return echo.ErrNotFound
	}
	request.Attach(c, name)
	http.ServeFileFS(c.Response(), c.Request(), os.DirFS(h.Downloads), name)
	return nil
}
