package web

import (
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/static"
)

// serveAsset answers GET /static/:name, compressed in advance.
func serveAsset(c echo.Context) error {
	name := c.Param("name")
	asset, err := static.Find(name)
	if err != nil {
		return echo.ErrNotFound
	}
	header := c.Response().Header()
	header.Set(echo.HeaderVary, echo.HeaderAcceptEncoding)
	header.Set(echo.HeaderCacheControl, "no-cache")
	if asset.IsChunk || c.QueryParam("v") == asset.Version {
		header.Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	content := asset.Content
	if strings.Contains(c.Request().Header.Get(echo.HeaderAcceptEncoding), "gzip") {
		header.Set(echo.HeaderContentEncoding, "gzip")
		content = asset.Gzipped()
	}
	return c.Blob(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)
}
