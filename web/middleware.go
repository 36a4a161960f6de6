package web

import (
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/tfdojo/tfdojo/web/internal/failure"
)

func recoverPanics(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return next(c)
	}
}

// secureHeaders sets the strictest policy for every answer. Pages and assets loosen only what they need.
func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, "default-src 'none'; frame-ancestors 'none'")
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderReferrerPolicy, "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set(echo.HeaderCacheControl, "no-store")
		return next(c)
	}
}

// checkHost stops a web site from reaching a server that has no sign-in by pointing a name of its own at loopback.
func checkHost(config Config) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if config.Workshop != nil || isOwnHost(c.Request().Host, config.Hosts) {
				return next(c)
			}
			return failure.New(http.StatusForbidden, "This tfdojo has no sign-in, so it answers only to localhost. "+
				"Start it with --workshop to serve other people, or with --allow-host to accept this name.")
		}
	}
}

// isOwnHost reports whether a Host header names loopback, or one of the allowed names.
func isOwnHost(header string, allowed []string) bool {
	parsed := url.URL{Host: header}
	name := strings.ToLower(strings.TrimSuffix(parsed.Hostname(), "."))
	address, _ := netip.ParseAddr(name) // A name gives the zero address, which is not loopback.
	if address.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return true
	}
	return slices.ContainsFunc(allowed, func(host string) bool { return strings.EqualFold(host, name) })
}

func checkOrigin(public *url.URL) echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			// A proxy may pass on a Host of its own, which the browser's Origin would not match.
			fromPublic := public != nil && c.Request().Header.Get(echo.HeaderOrigin) == public.Scheme+"://"+public.Host
			if !fromPublic && protection.Check(c.Request()) != nil {
				return failure.New(http.StatusForbidden, "This request came from another site, so it was refused.")
			}
			return next(c)
		}
	}
}

const (
	// maxBody leaves room for the largest answer with JSON's escapes.
	maxBody   = 2 << 20
	maxImport = 256 << 20
	// maxDrained is how much of a refused body is read and dropped. A client that is cut off while sending never sees the reason.
	maxDrained = 64 << 20
)

func limitBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		incoming := c.Request()
		limit := int64(maxBody)
		if strings.HasSuffix(c.Path(), "/import") {
			limit = maxImport
		}
		if incoming.ContentLength > limit {
			_, _ = io.CopyN(io.Discard, incoming.Body, maxDrained)
			return &http.MaxBytesError{Limit: limit}
		}
		incoming.Body = http.MaxBytesReader(c.Response().Writer, incoming.Body, limit)
		return next(c)
	}
}

func compress() echo.MiddlewareFunc {
	return middleware.GzipWithConfig(middleware.GzipConfig{
		Level:     gzip.BestSpeed,
		MinLength: 1400,
		// Files that are compressed already, and answers too small and frequent to be worth a compressor's reset.
		// A request holds its compressor, a megabyte, for as long as it waits for a worker.
		Skipper: func(c echo.Context) bool {
			route := c.Path()
			return strings.HasPrefix(route, "/static/") || strings.Contains(route, "/download") ||
				route == "/api/v1/room" || c.Request().Method != http.MethodGet
		},
	})
}

// clientAddress believes X-Forwarded-For only from the named proxies.
func clientAddress(proxies []*net.IPNet) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, network := range proxies {
		trust = append(trust, echo.TrustIPRange(network))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
