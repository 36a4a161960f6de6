package grade

import (
	"slices"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

const readOnlyChanged = "Read-only file changed"

// ReadOnly reports whether name is a starting file that the learner may not change.
func (e *Exercise) ReadOnly(name string) bool {
	_, given := e.starter[name]
	return given && e.spec.Locks(name)
}

// Restore returns files with the read-only ones as the exercise gives them.
func (e *Exercise) Restore(files course.Files) course.Files {
	restored := course.Overlay(files)
	for name, content := range e.starter {
		if e.ReadOnly(name) {
			restored[name] = content
		}
	}
	return restored
}

// ChangedReadOnly lists the read-only files of before that after lacks, or holds with other text.
func (e *Exercise) ChangedReadOnly(before, after course.Files) []string {
	return slices.DeleteFunc(course.Names(before), func(name string) bool {
		text, kept := after[name]
		return !e.ReadOnly(name) || kept && text == before[name]
	})
}

// refusedChanges warns of each read-only file that an answer has changed. An answer may leave them out.
func (e *Exercise) refusedChanges(answer course.Files) (warnings []verdict.Diagnostic) {
	for _, name := range course.Names(answer) {
		if e.ReadOnly(name) && !course.Resaved(answer[name], e.starter[name]) {
			warnings = append(warnings, verdict.Diagnostic{
				Severity: "warning", Summary: readOnlyChanged, File: name, Line: 1,
				Detail: name + " is read-only, so your change to it was refused and the original was graded. " +
					"Make the change in another file.",
			})
		}
	}
	return warnings
}
