package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// importedFile is what came of one progress file.
type importedFile struct {
	File    string
	Problem string
	Learner store.Learner
	// RecoveryCode is set for a learner whom the file added.
	RecoveryCode string
	Added        store.Imported
}

// importLearners adds a learner for each file. It never merges into one who is there: a file can claim any name.
func (s *Server) importLearners(c echo.Context, d desk) error {
	return s.importFiles(c, d, func(result *importedFile, archive *store.Archive) (err error) {
		name := cmp.Or(archive.Name, strings.TrimSuffix(result.File, path.Ext(result.File)))
		if !utf8.ValidString(name) {
			return fail(http.StatusBadRequest, "This file's name would be the learner's, and it is not UTF-8. Rename the file.")
		}
		result.Learner, result.RecoveryCode, err = s.workshop.Enrol(c.Request().Context(), d.Room.ID, name)
		if refused := explain(err); refused != nil && refused.status == http.StatusConflict {
			return fail(refused.status, "%s is already in this room. To add this file to their work, import it on their own page.", name)
		}
		return err
	})
}

func (s *Server) importForLearner(c echo.Context, d desk, who store.Learner) error {
	return s.importFiles(c, d, func(result *importedFile, _ *store.Archive) error {
		result.Learner = who
		return nil
	})
}

// importFiles imports each file of a form for the learner that owner picks. One bad file does not stop the others.
func (s *Server) importFiles(c echo.Context, d desk, owner func(*importedFile, *store.Archive) error) error {
	form, err := c.Request().MultipartReader()
	if err != nil {
		return fail(http.StatusBadRequest, "Choose one or more progress files.")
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
		result := importedFile{File: part.FileName()}
		err = s.importFile(c, part, &result, owner)
		if refused := explain(err); refused != nil {
			result.Problem = refused.Message
		} else if err != nil {
			return err
		}
		results = append(results, result)
	}
	return render(c, http.StatusOK, "teach_import", d.frame("Import"), struct {
		desk
		Files []importedFile
	}{d, results})
}

func (s *Server) importFile(c echo.Context, file io.Reader, result *importedFile, owner func(*importedFile, *store.Archive) error) error {
	archive, err := readArchive(file)
	if err != nil {
		return err
	}
	if err := owner(result, archive); err != nil {
		return err
	}
	// Only this room's instructor makes its rulings.
	for id, work := range archive.Exercises {
		work.Progress.Override = store.NoOverride
		work.Progress.OverrideReason = ""
		archive.Exercises[id] = work
	}
	result.Added, err = s.store.Import(c.Request().Context(), result.Learner.ID, archive)
	return err
}
