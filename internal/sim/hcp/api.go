package hcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/httpmsg"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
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

// call is a request that has been authenticated and routed.
type call struct {
	*Service
	token Token
	query url.Values
	// ids are the parts of the path that the route leaves open.
	ids []string
	// data is the document's primary data.
	data attrs.Map
}

type answer struct {
	status   int
	document attrs.Map
}

func reply(status int, data any) answer { return answer{status, attrs.Map{"data": data}} }

func refuse(status int, detail string) answer {
	problem := attrs.Map{"status": fmt.Sprint(status), "title": strings.ToLower(http.StatusText(status))}
	if detail != "" {
		problem["detail"] = detail
	}
	return answer{status, attrs.Map{"errors": []any{problem}}}
}

// notFound is also the answer to a token that lacks a right.
func notFound() answer { return refuse(http.StatusNotFound, "") }

const mediaType = "application/vnd.api+json"

// Serve answers one request with a JSON:API document.
func (s *Service) Serve(request httpmsg.Request) httpmsg.Response {
	result := s.route(request)
	response := httpmsg.Response{Status: result.status, Header: http.Header{"Content-Type": {mediaType}}}
	if result.document != nil {
		body, _ := json.Marshal(result.document) // It holds only strings, numbers and booleans.
		response.Body = string(body)
	}
	return response
}

func routes() map[string]func(*call) answer {
	return map[string]func(*call) answer{
		"GET organizations/*/workspaces":           (*call).listWorkspaces,
		"GET organizations/*/workspaces/*":         (*call).workspaceByName,
		"GET workspaces/*":                         inWorkspace((*call).showWorkspace),
		"POST workspaces/*/actions/*":              inWorkspace((*call).actOnWorkspace),
		"POST workspaces/*/configuration-versions": inWorkspace((*call).createConfiguration),
		"GET configuration-versions/*":             (*call).showConfiguration,
		"GET workspaces/*/runs":                    inWorkspace((*call).listRuns),
		"POST runs":                                (*call).createRun,
		"GET runs/*":                               (*call).showRun,
		"POST runs/*/actions/*":                    (*call).actOnRun,
		"GET state-versions":                       (*call).listStates,
		"GET workspaces/*/current-state-version":   inWorkspace((*call).showState),
		"PATCH workspaces/*/state-versions":        inWorkspace((*call).rollBackState),
	}
}

func (s *Service) route(request httpmsg.Request) answer {
	if id, isUpload := strings.CutPrefix(request.Path, "/v1/object/"); isUpload && request.Method == http.MethodPut {
		return s.receive("cv-"+id, []byte(request.Body))
	}
	target, inAPI := strings.CutPrefix(request.Path, "/api/v2/")
	secret, isBearer := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	token, known := s.Authenticate(strings.TrimSpace(secret))
	c := &call{Service: s, token: token}
	c.query, _ = url.ParseQuery(request.Query) // What cannot be read filters nothing.
	// Paths alternate between a fixed word and an id.
	parts := strings.Split(strings.TrimSuffix(target, "/"), "/")
	for i := 1; i < len(parts); i += 2 {
		c.ids = append(c.ids, parts[i])
		parts[i] = "*"
	}
	handle := routes()[request.Method+" "+strings.Join(parts, "/")]
	var document attrs.Map
	switch {
	case !inAPI || slices.Contains(c.ids, "") || slices.Contains(c.ids, "null"):
		return notFound()
	case !known || !isBearer:
		return refuse(http.StatusUnauthorized, "")
	case handle == nil:
		s.sim.NotSimulated("%s /api/v2/%s in the HCP Terraform API", request.Method, target)
		return notFound()
	case len(request.Body) > 0 && !strings.HasPrefix(request.Header.Get("Content-Type"), mediaType):
		return refuse(http.StatusUnsupportedMediaType, "The Content-Type must be "+mediaType+".")
	case len(request.Body) > 0 && json.Unmarshal([]byte(request.Body), &document) != nil:
		return refuse(http.StatusBadRequest, "The body is not a JSON object.")
	}
	c.data = document.Map("data")
	return handle(c)
}

func inWorkspace(handle func(*call, workspace) answer) func(*call) answer {
	return func(c *call) answer {
		if w := c.workspace(c.ids[0]); w.id != "" {
			return handle(c, w)
		}
		return notFound()
	}
}

func resource(kind, id string, attributes attrs.Map) attrs.Map {
	return attrs.Map{"id": id, "type": kind, "attributes": map[string]any(attributes)}
}

func (c *call) related(name string) string {
	return c.data.Map("relationships").Map(name).Map("data").String("id")
}

func (c *call) workspaceResource(w workspace) attrs.Map {
	return resource("workspaces", w.id, attrs.Map{
		"name": w.Name, "auto-apply": w.AutoApply, "locked": c.lockedBy(w.id) != "", "execution-mode": w.ExecutionMode,
		"working-directory": w.WorkingDirectory, "speculative-enabled": w.SpeculativeEnabled, "trigger-patterns": w.TriggerPatterns,
	})
}

func (c *call) showWorkspace(w workspace) answer { return reply(http.StatusOK, c.workspaceResource(w)) }

func (c *call) workspaceByName() answer {
	if found := c.Named(WorkspaceType, c.ids[0], c.ids[1]); found != nil {
		return c.showWorkspace(workspaceFrom(found))
	}
	return notFound()
}

func (c *call) listWorkspaces() answer {
	found := []any{}
	for _, w := range c.workspaces() {
		if w.Organization == c.ids[0] && strings.Contains(w.Name, c.query.Get("search[name]")) {
			found = append(found, c.workspaceResource(w))
		}
	}
	return reply(http.StatusOK, found)
}

func (c *call) actOnWorkspace(w workspace) answer {
	var err error
	switch action := c.ids[1]; {
	case c.token.PlanOnly:
		return notFound()
	case action == "lock":
		err = c.lock(w.id, command.LockInfo{Who: person, Created: c.sim.Now()})
	case action == "unlock":
		err = c.unlock(w.id)
	default:
		c.sim.NotSimulated("the workspace action %q in the HCP Terraform API", action)
	}
	if err != nil {
		return refuse(http.StatusConflict, err.Error())
	}
	return c.showWorkspace(w)
}

func runResource(r *run) attrs.Map {
	return resource("runs", r.ID, attrs.Map{
		"status": r.Status, "message": r.Message, "has-changes": r.HasChanges, "plan-only": r.Speculative, "auto-apply": r.AutoApply,
		"actions": attrs.Map{"is-confirmable": r.awaitsConfirmation(), "is-discardable": r.awaitsConfirmation() || r.Status == Pending},
	})
}

func (c *call) listRuns(w workspace) answer {
	found := []any{}
	for _, r := range slices.Backward(c.state.Runs) {
		if statuses := cmp.Or(c.query.Get("filter[status]"), r.Status); r.WorkspaceID == w.id && slices.Contains(strings.Split(statuses, ","), r.Status) {
			found = append(found, runResource(r))
		}
	}
	return reply(http.StatusOK, found)
}

func (c *call) showRun() answer {
	if r := c.findRun(c.ids[0]); r != nil {
		return reply(http.StatusOK, runResource(r))
	}
	return notFound()
}

func (c *call) createRun() answer {
	w := c.workspace(c.related("workspace"))
	version := c.configuration(c.related("configuration-version"))
	if w.id == "" || c.token.Kind == "organization" || c.related("configuration-version") != "" && (version == nil || version.WorkspaceID != w.id) {
		return notFound()
	}
	asked := attrs.Map{"auto-apply": w.AutoApply, "message": "Queued via the API"}.With(c.data.Map("attributes"))
	r := &run{
		Run:       Run{Source: "api", Message: asked.String("message"), Speculative: asked.Bool("plan-only")},
		AutoApply: asked.Bool("auto-apply") && !c.token.PlanOnly, SavePlan: asked.Bool("save-plan"),
	}
	for _, option := range [][2]string{{"is-destroy", "-destroy"}, {"refresh-only", "-refresh-only"}} {
		if asked.Bool(option[0]) {
			r.PlanArgs = append(r.PlanArgs, option[1])
		}
	}
	for _, option := range []string{"replace", "target"} {
		for _, address := range asked.Strings(option + "-addrs") {
			r.PlanArgs = append(r.PlanArgs, "-"+option+"="+address)
		}
	}
	if asked.Has("variables") {
		c.sim.NotSimulated("run variables in the HCP Terraform API")
	}
	if err := c.request(w, version, r); err != nil {
		return refuse(http.StatusUnprocessableEntity, err.Error())
	}
	return reply(http.StatusCreated, runResource(r))
}

func (c *call) actOnRun() answer {
	r := c.findRun(c.ids[0])
	if r == nil || c.token.Kind == "organization" || c.token.PlanOnly {
		return notFound()
	}
	if strings.HasPrefix(c.ids[1], "force-") {
		c.sim.NotSimulated("the run action %q in the HCP Terraform API", c.ids[1])
	}
	if err := c.act(r, c.ids[1]); err != nil {
		return refuse(http.StatusConflict, err.Error())
	}
	return answer{status: http.StatusAccepted}
}

func stateResource(version stateVersion) attrs.Map {
	return resource("state-versions", version.ID, attrs.Map{"serial": version.Serial, "status": "finalized"})
}

func (c *call) showState(w workspace) answer {
	if version := c.currentState(w.id); version.ID != "" {
		return reply(http.StatusOK, stateResource(version))
	}
	return notFound()
}

func (c *call) listStates() answer {
	w := c.Named(WorkspaceType, c.query.Get("filter[organization][name]"), c.query.Get("filter[workspace][name]"))
	if w == nil {
		return notFound()
	}
	found := []any{}
	for _, version := range slices.Backward(c.history(w.String("id"))) {
		found = append(found, stateResource(version))
	}
	return reply(http.StatusOK, found)
}

func (c *call) rollBackState(w workspace) answer {
	if c.token.PlanOnly || c.token.Kind == "organization" {
		return notFound()
	}
	if err := c.rollBack(w.id, c.related("rollback-state-version")); err != nil {
		return refuse(http.StatusConflict, err.Error())
	}
	return reply(http.StatusCreated, stateResource(c.currentState(w.id)))
}
