package hcp

import (
	"net/http"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

func (c *apiCall) workspaceResource(w workspace) attrs.Map {
	return resource("workspaces", w.id, attrs.Map{
		"name":                w.Name,
		"auto-apply":          w.AutoApply,
		"locked":              c.lockedBy(w.id) != "",
		"execution-mode":      w.ExecutionMode,
		"working-directory":   w.WorkingDirectory,
		"speculative-enabled": w.SpeculativeEnabled,
		"trigger-patterns":    w.TriggerPatterns,
	})
}

func (c *apiCall) showWorkspace(w workspace) apiResponse {
	return reply(http.StatusOK, c.workspaceResource(w))
}

func (c *apiCall) workspaceByName() apiResponse {
	if found := c.Named(WorkspaceType, c.ids[0], c.ids[1]); found != nil {
		return c.showWorkspace(workspaceFrom(found))
	}
	return notFound()
}

func (c *apiCall) listWorkspaces() apiResponse {
	found := []any{}
	for _, w := range c.workspaces() {
		if w.Organization == c.ids[0] && strings.Contains(w.Name, c.query.Get("search[name]")) {
			found = append(found, c.workspaceResource(w))
		}
	}
	return reply(http.StatusOK, found)
}

func (c *apiCall) actOnWorkspace(w workspace) apiResponse {
	var err error
	switch action := c.ids[1]; {
	case c.token.PlanOnly:
		return notFound()
	case action == "lock":
		err = c.lockByHand(w.id)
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
