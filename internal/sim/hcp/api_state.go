package hcp

import (
	"net/http"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

func stateResource(version VersionState) attrs.Map {
	return resource("state-versions", version.ID, attrs.Map{"serial": version.Serial, "status": "finalized"})
}

func (c *apiCall) showState(w workspace) apiResponse {
	if version := c.currentState(w.id); version.ID != "" {
		return reply(http.StatusOK, stateResource(version))
	}
	return notFound()
}

func (c *apiCall) listStates() apiResponse {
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

func (c *apiCall) rollBackState(w workspace) apiResponse {
	if c.token.PlanOnly || c.token.Kind == organizationToken {
		return notFound()
	}
	if err := c.rollBack(w.id, c.related("rollback-state-version")); err != nil {
		return refuse(http.StatusConflict, err.Error())
	}
	return reply(http.StatusCreated, stateResource(c.currentState(w.id)))
}
