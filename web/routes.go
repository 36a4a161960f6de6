package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"
)

// route is one row of the route table.
type route struct {
	method, path string
	access       access
	handler      echo.HandlerFunc
}

const (
	get  = http.MethodGet
	post = http.MethodPost
	put  = http.MethodPut
	del  = http.MethodDelete
)

// routes is every route that the server has.
func (s *Server) routes() []route {
	return slices.Concat(
		[]route{
			{get, "/healthz", anyone, func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }},
			{get, "/static/:name", anyone, serveAsset},
		},
		s.pageRoutes(),
		s.courseRoutes(),
		s.workspaceRoutes("/api/v1/exercises/:id"),
		s.workspaceRoutes("/api/v1/playground"),
		s.memberRoutes(),
		s.teachRoutes(),
	)
}

func (s *Server) courseRoutes() []route {
	const exercise = "/api/v1/exercises/:id"
	return []route{
		{post, exercise + "/check", learner, s.inWorkspace(s.check)},
		{get, exercise + "/attempts/:n/runs", learner, s.inWorkspace(s.getRuns)},
		{post, exercise + "/step", learner, s.inWorkspace(s.showStep)},
		{post, exercise + "/replay", learner, s.inWorkspace(s.replayStep)},
		{post, exercise + "/runbook", learner, s.inWorkspace(s.writeRunbook)},
		{get, exercise + "/hints", learner, s.inWorkspace(s.getHints)},
		{post, exercise + "/hints", learner, s.inWorkspace(s.openHint)},
		{get, exercise + "/solution", learner, s.inWorkspace(s.getSolution)},
		{post, exercise + "/solution", learner, s.inWorkspace(s.requestSolution)},
		{get, exercise + "/debrief", learner, s.inWorkspace(s.getDebrief)},
		{post, "/api/v1/lessons/:id/read", learner, s.markRead},
		{get, "/api/v1/lessons/:id/examples/:n", learner, s.getExample},
		{post, "/api/v1/lessons/:id/examples/:n/open", learner, s.openExample},
		{post, "/api/v1/playground/templates/:template/open", learner, s.openTemplate},
		{get, "/api/v1/progress", learner, s.getProgress},
		{get, "/api/v1/search", learner, s.getSearch},
		{get, "/api/v1/export", learner, s.exportProgress},
		{post, "/api/v1/import", learner, s.importProgress},
	}
}

func (s *Server) workspaceRoutes(base string) []route {
	return []route{
		{get, base + "/draft", learner, s.inWorkspace(s.getDraft)},
		{put, base + "/draft", learner, s.inWorkspace(s.putDraft)},
		{post, base + "/reset", learner, s.inWorkspace(s.resetDraft)},
		{get, base + "/history", learner, s.inWorkspace(s.getHistory)},
		{get, base + "/attempts/:n", learner, s.inWorkspace(s.getAttempt)},
		{post, base + "/attempts/:n/restore", learner, s.inWorkspace(s.restoreAttempt)},
		{get, base + "/snapshots/:n", learner, s.inWorkspace(s.getSnapshot)},
		{post, base + "/snapshots/:n/restore", learner, s.inWorkspace(s.restoreSnapshot)},
		{get, base + "/console", learner, s.inWorkspace(s.getConsole)},
		{post, base + "/console", learner, s.inWorkspace(s.runCommand)},
		{del, base + "/console", learner, s.inWorkspace(s.resetLab)},
		{get, base + "/console/file", learner, s.inWorkspace(s.getLabFile)},
		{post, base + "/console/return", learner, s.inWorkspace(s.returnToLab)},
		{get, base + "/download", learner, s.inWorkspace(s.downloadDraft)},
		{post, base + "/download", learner, s.inWorkspace(s.downloadFiles)},
	}
}
