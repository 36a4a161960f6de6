package hcp

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func configurationResource(version *Configuration) attrs.Map {
	status := "pending"
	if version.Errored {
		status = "errored"
	} else if version.Files != nil {
		status = "uploaded"
	}
	return resource("configuration-versions", version.ID, attrs.Map{
		"status":          status,
		"speculative":     version.Speculative,
		"provisional":     version.Provisional,
		"auto-queue-runs": version.AutoQueue,
	})
}

func (c *apiCall) createConfiguration(w workspace) apiResponse {
	if c.token.Kind == organizationToken {
		return notFound()
	}
	asked := attrs.Map{"auto-queue-runs": true}.With(c.data.Map("attributes"))
	version := c.addConfiguration(Configuration{
		WorkspaceID: w.id,
		AutoQueue:   asked.Bool("auto-queue-runs"),
		Speculative: asked.Bool("speculative"),
		Provisional: asked.Bool("provisional"),
		PlanOnly:    c.token.PlanOnly,
	})
	created := configurationResource(version)
	created.Map("attributes")["upload-url"] = "https://" + uploadHost + "/v1/object/" + strings.TrimPrefix(version.ID, "cv-")
	return reply(http.StatusCreated, created)
}

func (c *apiCall) showConfiguration() apiResponse {
	if version := c.configuration(c.ids[0]); version != nil {
		return reply(http.StatusOK, configurationResource(version))
	}
	return notFound()
}

// receive takes an archive. As with the real service, a bad one shows only in the version's status.
func (s *Service) receive(id string, archive []byte) apiResponse {
	version := s.configuration(id)
	if version == nil || version.Files != nil || version.Errored {
		return notFound()
	}
	files, err := unpackArchive(archive)
	version.Files = files
	version.Errored = err != nil
	if err == nil && version.AutoQueue {
		w := s.workspace(version.WorkspaceID)
		r := &RunState{
			Run:       Run{Source: sourceAPI, Message: "New configuration uploaded via the API"},
			AutoApply: w.AutoApply && !version.PlanOnly,
		}
		// A workspace that only stores state keeps the upload and runs nothing.
		_ = s.request(w, version, r)
	}
	return apiResponse{status: http.StatusOK}
}

func unpackArchive(archive []byte) (map[string]string, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	reader := tar.NewReader(io.LimitReader(unzipped, vfs.MaxBytes))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg {
			files[path.Join("/", header.Name)[1:]] = string(content)
		}
	}
}
