package api

import (
	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/web/internal/access"
)

// SearchResults are in order, best first.
type SearchResults struct {
	Results []store.Result `json:"results"`
}

func (h *Handler) search(c echo.Context, _ access.Visitor, _ None) (SearchResults, error) {
	results, err := h.Search.Find(c, h.Course(), c.QueryParam("q"))
	return SearchResults{Results: results}, err
}
