package hcp

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

func runResource(r *RunState) attrs.Map {
	return resource("runs", r.ID, attrs.Map{
		"status":      r.Status,
		"message":     r.Message,
		"has-changes": r.HasChanges,
		"plan-only":   r.Speculative,
		"auto-apply":  r.AutoApply,
		"actions":     attrs.Map{"is-confirmable": r.awaitsConfirmation(), "is-discardable": r.discardable()},
	})
}

func (c *apiCall) listRuns(w workspace) apiResponse {
	statuses := c.query.Get("filter[status]")
	found := []any{}
	for _, r := range slices.Backward(c.state.Runs) {
		wanted := statuses == "" || slices.Contains(strings.Split(statuses, ","), r.Status)
		if r.WorkspaceID == w.id && wanted {
			found = append(found, runResource(r))
		}
	}
	return reply(http.StatusOK, found)
}

func (c *apiCall) showRun() apiResponse {
	if r := c.findRun(c.ids[0]); r != nil {
		return reply(http.StatusOK, runResource(r))
	}
	return notFound()
}

func (c *apiCall) createRun() apiResponse {
	w := c.workspace(c.related("workspace"))
	if w.id == "" || c.token.Kind == organizationToken {
		return notFound()
	}
	versionID := c.related("configuration-version")
	version := c.configuration(versionID)
	if versionID != "" && (version == nil || version.WorkspaceID != w.id) {
		return notFound()
	}
	asked := attrs.Map{"auto-apply": w.AutoApply, "message": "Queued via the API"}.With(c.data.Map("attributes"))
	r := &RunState{
		Run:       Run{Source: sourceAPI, Message: asked.String("message"), Speculative: asked.Bool("plan-only")},
		AutoApply: asked.Bool("auto-apply") && !c.token.PlanOnly,
		SavePlan:  asked.Bool("save-plan"),
		PlanArgs:  planArgs(asked),
	}
	if asked.Has("variables") {
		c.sim.NotSimulated("run variables in the HCP Terraform API")
	}
	if err := c.request(w, version, r); err != nil {
		return refuse(http.StatusUnprocessableEntity, err.Error())
	}
	return reply(http.StatusCreated, runResource(r))
}

// planArgs turns the attributes of a new run into options of terraform plan.
func planArgs(asked attrs.Map) []string {
	var args []string
	if asked.Bool("is-destroy") {
		args = append(args, "-destroy")
	}
	if asked.Bool("refresh-only") {
		args = append(args, "-refresh-only")
	}
	for _, address := range asked.Strings("replace-addrs") {
		args = append(args, "-replace="+address)
	}
	for _, address := range asked.Strings("target-addrs") {
		args = append(args, "-target="+address)
	}
	return args
}

func (c *apiCall) actOnRun() apiResponse {
	r := c.findRun(c.ids[0])
	if r == nil || c.token.Kind == organizationToken || c.token.PlanOnly {
		return notFound()
	}
	if strings.HasPrefix(c.ids[1], "force-") {
		c.sim.NotSimulated("the run action %q in the HCP Terraform API", c.ids[1])
	}
	if err := c.act(r, runAction(c.ids[1])); err != nil {
		return refuse(http.StatusConflict, err.Error())
	}
	return apiResponse{status: http.StatusAccepted}
}
