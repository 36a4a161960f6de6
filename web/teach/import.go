package teach

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
	"github.com/tfdojo/tfdojo/web/internal/failure"
	"github.com/tfdojo/tfdojo/web/internal/page"
	"github.com/tfdojo/tfdojo/web/internal/request"
)

var importTemplate = page.New[importView](templates, "import.html")

type importView struct {
	roomView
	Files []importedFile
}

// importedFile is what came of one progress file.
type importedFile struct {
	File    string
	Problem string
	importTarget
	Added store.Imported
}

// importTarget is whose work a file becomes.
type importTarget struct {
	Learner store.Learner
	// RecoveryCode is set for a learner whom the file added.
	RecoveryCode string
}

type targetChooser func(fileName string, archive *store.Archive) (importTarget, error)

// importLearners adds a learner for each file. It never merges into one who is there: a file can claim any name.
func (h *Handler) importLearners(c echo.Context, room roomView) error {
	return h.importFiles(c, room, func(fileName string, archive *store.Archive) (importTarget, error) {
		name := cmp.Or(archive.Name, strings.TrimSuffix(fileName, path.Ext(fileName)))
		return h.enrol(c.Request().Context(), room.Room.ID, name)
	})
}

func (h *Handler) enrol(ctx context.Context, room store.RoomID, name string) (importTarget, error) {
	if !utf8.ValidString(name) {
		return importTarget{}, failure.New(http.StatusBadRequest,
			"This file's name would be the learner's, and it is not UTF-8. Rename the file.")
	}
	learner, code, err := h.Workshop.Enrol(ctx, room, name)
	if refused := failure.Explain(err); refused != nil && refused.Status == http.StatusConflict {
		return importTarget{}, failure.New(http.StatusConflict,
			"%s is already in this room. To add this file to their work, import it on their own page.", name)
	}
	return importTarget{Learner: learner, RecoveryCode: code}, err
}

func (h *Handler) importForLearner(c echo.Context, room roomView, learner store.Learner) error {
	return h.importFiles(c, room, func(string, *store.Archive) (importTarget, error) {
		return importTarget{Learner: learner}, nil
	})
}

// importFiles imports each file of a form. One bad file does not stop the others.
func (h *Handler) importFiles(c echo.Context, room roomView, choose targetChooser) error {
	form, err := c.Request().MultipartReader()
	if err != nil {
		return failure.New(http.StatusBadRequest, "Choose one or more progress files.")
	}
	var results []importedFile
	for {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			results = append(results, importedFile{File: "The rest", Problem: "The upload broke off. Import the other files again."})
			break
		}
		result, err := h.importFile(c.Request().Context(), part, choose)
		if refused := failure.Explain(err); refused != nil {
			result = importedFile{File: part.FileName(), Problem: refused.Message}
		} else if err != nil {
			return err
		}
		results = append(results, result)
	}
	return importTemplate.Render(c, room.frame("Import"), importView{roomView: room, Files: results})
}

func (h *Handler) importFile(ctx context.Context, file *multipart.Part, choose targetChooser) (importedFile, error) {
	archive, err := request.Archive(file)
	if err != nil {
		return importedFile{}, err
	}
	target, err := choose(file.FileName(), archive)
	if err != nil {
		return importedFile{}, err
	}
	// Only this room's instructor makes its rulings.
	for id, work := range archive.Exercises {
		work.Progress.Override = store.NoOverride
		work.Progress.OverrideReason = ""
		archive.Exercises[id] = work
	}
	added, err := h.Store.Import(ctx, target.Learner.ID, archive)
	return importedFile{File: file.FileName(), importTarget: target, Added: added}, err
}
