package api

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

const (
	downloadGuideName = "TFDOJO.md"
	downloadGuide     = "# From tfdojo\n\n" +
		"Run `terraform init` and `terraform validate` in the folder of the root module.\n\n" +
		"`terraform apply` with real credentials creates real resources, which cost money until `terraform destroy`.\n" +
		"Image ids, host names, private modules and anything that the lab had already deployed exist only in the lab:\n" +
		"put your own in their place first.\n"
)

func (h *Handler) downloadDraft(c echo.Context, ws request.Workspace, _ None) (Download, error) {
	draft, err := h.draft(c, ws)
	if err != nil {
		return Download{}, err
	}
	return h.download(ws, draft.Files)
}

func (h *Handler) downloadFiles(_ echo.Context, ws request.Workspace, body FilesRequest) (Download, error) {
	return h.download(ws, body.Files)
}

// download makes a zip of files. It holds none of the lab's state, lock file or providers, which real Terraform would reject.
func (h *Handler) download(ws request.Workspace, draft course.Files) (Download, error) {
	// A name such as ../x would be unpacked outside the folder.
	if refusal := submission.Screen(draft); refusal != nil {
		return Download{}, refusal
	}
	name := "playground"
	guide := downloadGuide
	if ws.Exercise != nil {
		name = ws.Exercise.ID
		guide += "\n# " + ws.Exercise.Title + "\n\n" + ws.Exercise.Task().Markdown
	}
	files := submission.Normalise(ws.WithReadOnly(draft))
	files = course.Overlay(course.Files{downloadGuideName: guide}, files)
	archive, err := zipFiles(files, h.Store.Now())
	return Download{name: name + ".zip", contentType: "application/zip", content: archive}, err
}

func zipFiles(files course.Files, modified time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range course.Names(files) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
		header.SetMode(0o644)
		if strings.HasPrefix(files[name], "#!") {
			header.SetMode(0o755)
		}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(entry, files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
