package web

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
)

const (
	downloadGuideName = "TFDOJO.md"
	downloadGuide     = "# From tfdojo\n\n" +
		"Run `terraform init` and `terraform validate` in the folder of the root module.\n\n" +
		"`terraform apply` with real credentials creates real resources, which cost money until `terraform destroy`.\n" +
		"Image ids, host names, private modules and anything that the lab had already deployed exist only in the lab:\n" +
		"put your own in their place first.\n"
)

func (s *Server) downloadDraft(c echo.Context, ws workspace) error {
	draft, err := s.draft(c, ws)
	if err != nil {
		return err
	}
	return s.download(c, ws, draft.Files)
}

// downloadFiles is for a page, whose text may not be the saved draft.
func (s *Server) downloadFiles(c echo.Context, ws workspace) error {
	var body struct {
		Files course.Files `json:"files"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if err := checkSize(body.Files); err != nil {
		return err
	}
	return s.download(c, ws, body.Files)
}

// download sends files as a zip. It holds none of the lab's state, lock file or providers, which real Terraform would reject.
func (s *Server) download(c echo.Context, ws workspace, draft course.Files) error {
	// A name such as ../x would be unpacked outside the folder.
	if refusal := submission.Screen(draft); refusal != nil {
		return refusal
	}
	name := "playground"
	guide := downloadGuide
	if ws.exercise != nil {
		name = ws.exercise.ID
		guide += "\n# " + ws.exercise.Title + "\n\n" + ws.exercise.Task().Markdown
	}
	files := course.Overlay(course.Files{downloadGuideName: guide}, submission.Normalise(ws.withReadOnly(draft)))
	archive, err := zipFiles(files, s.store.Now())
	if err != nil {
		return err
	}
	attach(c, name+".zip")
	return c.Blob(http.StatusOK, "application/zip", archive)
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
		if err == nil {
			_, err = io.WriteString(entry, files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
