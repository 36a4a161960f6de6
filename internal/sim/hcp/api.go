package hcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
)

// uploadHost takes configuration archives, with no token: the address is the secret.
const uploadHost = "archivist.terraform.io"

// Listen calls register with each host name under which Serve answers, now and as more are added.
func (s *Service) Listen(register func(host string)) {
	s.register = register
	for _, host := range append([]string{DefaultHost, uploadHost}, s.state.Hosts...) {
		register(host)
	}
}

// apiCall is a request that has been authenticated and routed.
type apiCall struct {
	*Service
	token Token
	query url.Values
	// ids are the parts of the path that the route leaves open.
	ids []string
	// data is the document's primary data.
	data attrs.Map
}

type apiResponse struct {
	status   int
	document attrs.Map
}

func reply(status int, data any) apiResponse { return apiResponse{status, attrs.Map{"data": data}} }

func refuse(status int, detail string) apiResponse {
	problem := attrs.Map{"status": fmt.Sprint(status), "title": strings.ToLower(http.StatusText(status))}
	if detail != "" {
		problem["detail"] = detail
	}
	return apiResponse{status, attrs.Map{"errors": []any{problem}}}
}

// notFound is also the answer to a token that lacks a right.
func notFound() apiResponse { return refuse(http.StatusNotFound, "") }

const mediaType = "application/vnd.api+json"

// Serve answers one request with a JSON:API document.
func (s *Service) Serve(request httpmsg.Request) httpmsg.Response {
	result := s.dispatch(request)
	response := httpmsg.Response{Status: result.status, Header: http.Header{"Content-Type": {mediaType}}}
	if result.document != nil {
		body, _ := json.Marshal(result.document) // It holds only strings, numbers and booleans.
		response.Body = string(body)
	}
	return response
}

// route is a method and a path under /api/v2, with * for each id.
type route struct{ method, path string }

func routes() map[route]func(*apiCall) apiResponse {
	return map[route]func(*apiCall) apiResponse{
		{http.MethodGet, "organizations/*/workspaces"}:           (*apiCall).listWorkspaces,
		{http.MethodGet, "organizations/*/workspaces/*"}:         (*apiCall).workspaceByName,
		{http.MethodGet, "workspaces/*"}:                         inWorkspace((*apiCall).showWorkspace),
		{http.MethodPost, "workspaces/*/actions/*"}:              inWorkspace((*apiCall).actOnWorkspace),
		{http.MethodPost, "workspaces/*/configuration-versions"}: inWorkspace((*apiCall).createConfiguration),
		{http.MethodGet, "configuration-versions/*"}:             (*apiCall).showConfiguration,
		{http.MethodGet, "workspaces/*/runs"}:                    inWorkspace((*apiCall).listRuns),
		{http.MethodPost, "runs"}:                                (*apiCall).createRun,
		{http.MethodGet, "runs/*"}:                               (*apiCall).showRun,
		{http.MethodPost, "runs/*/actions/*"}:                    (*apiCall).actOnRun,
		{http.MethodGet, "state-versions"}:                       (*apiCall).listStates,
		{http.MethodGet, "workspaces/*/current-state-version"}:   inWorkspace((*apiCall).showState),
		{http.MethodPatch, "workspaces/*/state-versions"}:        inWorkspace((*apiCall).rollBackState),
	}
}

// cutIDs takes the ids out of a path, in which a fixed word and an id alternate, and leaves * in their places.
func cutIDs(target string) (pattern string, ids []string) {
	parts := strings.Split(strings.TrimSuffix(target, "/"), "/")
	for i := 1; i < len(parts); i += 2 {
		ids = append(ids, parts[i])
		parts[i] = "*"
	}
	return strings.Join(parts, "/"), ids
}

func (s *Service) dispatch(request httpmsg.Request) apiResponse {
	if id, isUpload := strings.CutPrefix(request.Path, "/v1/object/"); isUpload && request.Method == http.MethodPut {
		return s.receive("cv-"+id, []byte(request.Body))
	}
	target, inAPI := strings.CutPrefix(request.Path, "/api/v2/")
	secret, isBearer := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	token, known := s.Authenticate(strings.TrimSpace(secret))
	pattern, ids := cutIDs(target)
	handle := routes()[route{request.Method, pattern}]
	switch {
	case !inAPI || slices.Contains(ids, "") || slices.Contains(ids, "null"):
		return notFound()
	case !known || !isBearer:
		return refuse(http.StatusUnauthorized, "")
	case handle == nil:
		s.sim.NotSimulated("%s /api/v2/%s in the HCP Terraform API", request.Method, target)
		return notFound()
	}
	var document attrs.Map
	if request.Body != "" {
		if !strings.HasPrefix(request.Header.Get("Content-Type"), mediaType) {
			return refuse(http.StatusUnsupportedMediaType, "The Content-Type must be "+mediaType+".")
		}
		if err := json.Unmarshal([]byte(request.Body), &document); err != nil {
			return refuse(http.StatusBadRequest, "The body is not a JSON object.")
		}
	}
	query, _ := url.ParseQuery(request.Query) // What cannot be read filters nothing.
	return handle(&apiCall{Service: s, token: token, query: query, ids: ids, data: document.Map("data")})
}

func inWorkspace(handle func(*apiCall, workspace) apiResponse) func(*apiCall) apiResponse {
	return func(c *apiCall) apiResponse {
		if w := c.workspace(c.ids[0]); w.id != "" {
			return handle(c, w)
		}
		return notFound()
	}
}

func resource(kind, id string, attributes attrs.Map) attrs.Map {
	return attrs.Map{"id": id, "type": kind, "attributes": map[string]any(attributes)}
}

func (c *apiCall) related(name string) string {
	return c.data.Map("relationships").Map(name).Map("data").String("id")
}
