package api

import (
	"maps"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

// editOf takes what a command did to the files into the draft as it is now, which may have been edited meanwhile.
func (h *Handler) editOf(c echo.Context, ws request.Workspace, outcome *worker.Outcome) (store.LabEdit, error) {
	if outcome.Files == nil {
		return store.LabEdit{}, nil
	}
	draft, err := h.draft(c, ws)
	if err != nil {
		return store.LabEdit{}, err
	}
	merged, clashes := merge(draft.Files, outcome.Before, outcome.Files)
	if checkSize(merged) != nil {
		merged = draft.Files
		clashes = course.Changed(outcome.Before, outcome.Files)
	}
	var edit store.LabEdit
	if !maps.Equal(merged, draft.Files) {
		edit.Draft = &store.Draft{Files: merged, Revision: draft.Revision}
	}
	if len(clashes) > 0 {
		edit.Unmerged = maps.Clone(merged)
		for _, name := range clashes {
			course.CopyFile(edit.Unmerged, outcome.Files, name)
		}
		outcome.Note("the editor keeps its own " + strings.Join(clashes, ", ") + ". This command's version is in History.")
	}
	return edit, nil
}

// merge makes in draft each change from before to after, except in the files that it holds in some third way.
func merge(draft, before, after course.Files) (merged course.Files, clashes []string) {
	merged = maps.Clone(draft)
	for _, name := range course.Changed(before, after) {
		if sameText(draft, before, name) || sameText(draft, after, name) {
			course.CopyFile(merged, after, name)
		} else {
			clashes = append(clashes, name)
		}
	}
	return merged, clashes
}

func sameText(a, b course.Files, name string) bool {
	first, inA := a[name]
	second, inB := b[name]
	return inA == inB && course.Text(first) == course.Text(second)
}
