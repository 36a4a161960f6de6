package grade

import (
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// admit screens and cleans an answer. It fails with a *submission.Refusal.
func (e *Exercise) admit(files course.Files) (*attempt, error) {
	if refused := submission.Screen(files); refused != nil {
		return nil, refused
	}
	answer := e.Restore(submission.Normalise(files))
	for _, name := range course.Names(answer) {
		_, given := e.starter[name]
		base := strings.TrimSuffix(path.Base(name), ".json")
		switch {
		case e.ReadOnly(name):
		case base == "override.tf" || strings.HasSuffix(base, "_override.tf"):
			return nil, submission.Refusef(verdict.Invalid, name, "Override files are not graded",
				"Terraform would merge %s over the other files, the read-only ones too. "+
					"Make the change in the block itself, and delete this file.", name)
		case strings.ContainsRune(answer[name], 0):
			return nil, submission.Refusef(verdict.Invalid, name, "Not a text file",
				"%s holds NUL bytes, so it is binary, or UTF-16 without a byte order mark. Save it as UTF-8.", name)
		case !given && Generated(name):
			delete(answer, name)
		}
	}
	return &attempt{Exercise: e, answer: answer, entered: map[*scenarioState]*entry{}}, nil
}

// Generated reports whether a path is one that Terraform, Git or tfdojo writes. Grading ignores
// those, so that an answer cannot bring its own state.
func Generated(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return lab.IsToolData(part) || strings.Contains(part, ".tfstate")
	})
}
