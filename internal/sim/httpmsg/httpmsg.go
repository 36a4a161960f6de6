// Package httpmsg holds the HTTP requests and responses that pass between simulated programs and servers.
package httpmsg

import (
	"fmt"
	"net/http"
)

// Request is an HTTP request.
type Request struct {
	Method string
	// Host has no port.
	Host, Path, Query string
	Header            http.Header
	Body              string
}

// Response is an HTTP response.
type Response struct {
	Status int
	Header http.Header
	Body   string
	// Server names the software that answered.
	Server string
}

// Page is the stock page that a server sends for a status.
func Page(status int, server string) Response {
	title := fmt.Sprintf("%d %s", status, http.StatusText(status))
	body := "<html>\n<head><title>" + title + "</title></head>\n<body><h1>" + title + "</h1></body>\n</html>\n"
	return Response{Status: status, Body: body, Server: server}
}

// Redirect sends the client to location.
func Redirect(status int, location, server string) Response {
	response := Page(status, server)
	response.Header = http.Header{"Location": {location}}
	return response
}
