package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

const (
	archiveFormat  = "tfdojo-progress"
	archiveVersion = 1
)

// Archive is all of one learner's progress, as a file that any later tfdojo can import.
type Archive struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Name is the learner's name in the room that it came from, if it came from one.
	Name       string               `json:"name,omitzero"`
	ExportedAt time.Time            `json:"exported_at"`
	Lessons    map[string]time.Time `json:"lessons"`
	Exercises  map[string]Work      `json:"exercises"`
	Playground Work                 `json:"playground,omitzero"`
}

// Work is what a learner has done in one workspace. Its lists are oldest first.
type Work struct {
	Progress  Progress   `json:"progress,omitzero"`
	Draft     Draft      `json:"draft,omitzero"`
	Attempts  []Attempt  `json:"attempts,omitempty"`
	Snapshots []Snapshot `json:"snapshots,omitempty"`
}

var errNotArchive = errors.New("it is not a tfdojo progress file, or not a whole one")

// ReadArchive reads and checks a progress file. Its error completes the sentence "This file cannot be imported: ".
func ReadArchive(r io.Reader) (*Archive, error) {
	saved, err := io.ReadAll(r)
	if err != nil {
		return nil, errNotArchive
	}
	text, unreadable := course.ExactText(string(saved))
	if unreadable >= 0 {
		return nil, notUTF8(text[:unreadable])
	}
	var archive Archive
	err = json.Unmarshal([]byte(text), &archive)
	switch {
	case archive.Format == archiveFormat && archive.Version > archiveVersion:
		return nil, errors.New("it was made by a newer tfdojo, so upgrade this one first")
	case err != nil || archive.Format != archiveFormat || archive.Version < 1:
		return nil, errNotArchive
	}
	// The standard decoder has replaced any half of a surrogate pair, such as \ud800, without a word.
	if fault := firstFault(text); fault != nil {
		return nil, notUTF8(text[:fault.ByteOffset])
	}
	for id, at := range archive.Lessons {
		if !course.ValidID(id) || !plausible(at) {
			return nil, fmt.Errorf("its entry for the lesson %.60q is damaged", id)
		}
	}
	for id, work := range archive.Exercises {
		if !course.ValidID(id) || !work.sound() {
			return nil, fmt.Errorf("its entry for the exercise %.60q is damaged", id)
		}
	}
	if !archive.Playground.sound() || len(archive.Playground.Attempts) > 0 {
		return nil, errors.New("its entry for the playground is damaged")
	}
	return &archive, nil
}

// firstFault is where text stops being JSON whose strings are all Unicode, or nil.
func firstFault(text string) *jsontext.SyntacticError {
	_, err := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)).ReadValue()
	fault, _ := errors.AsType[*jsontext.SyntacticError](err)
	return fault
}

// notUTF8 names the place in a progress file that follows before.
func notUTF8(before string) error {
	fault := firstFault(before)
	if fault == nil || fault.JSONPointer == "" {
		return errors.New("it is not UTF-8 text. Export it again, and do not save it from an editor")
	}
	place := strings.Join(slices.Collect(fault.JSONPointer.Tokens()), "/")
	return fmt.Errorf("it holds text that is not UTF-8, at %.200q. Export it again, and do not save it from an editor", place)
}

// sound reports whether Export could have written w.
func (w Work) sound() bool {
	for _, snapshot := range w.Snapshots {
		if !fits(snapshot.Files) || !plausible(snapshot.CreatedAt) {
			return false
		}
	}
	for _, attempt := range w.Attempts {
		if !attempt.sound() {
			return false
		}
	}
	return w.Progress.sound() && w.Draft.sound()
}

func (p Progress) sound() bool {
	for _, opened := range p.Hints {
		if opened < 0 {
			return false
		}
	}
	for _, at := range []time.Time{p.AdvancedAt, p.ActiveAt, p.SolutionAt} {
		if !at.IsZero() && !plausible(at) {
			return false
		}
	}
	overrides := []Override{NoOverride, OverridePassed, OverrideFailed}
	return p.Attempts >= 0 && p.Attempts < 1<<30 && slices.Contains(overrides, p.Override)
}

func (d Draft) sound() bool {
	if d.Files == nil {
		return true
	}
	return fits(d.Files) && (d.UpdatedAt.IsZero() || plausible(d.UpdatedAt))
}

func (a Attempt) sound() bool {
	statuses := []verdict.Status{verdict.Passed, verdict.Failed, verdict.Invalid, verdict.Unsupported, verdict.TooLarge}
	return fits(a.Files) && plausible(a.CreatedAt) && a.Verdict != nil && slices.Contains(statuses, a.Verdict.Status)
}

func plausible(t time.Time) bool { return t.Unix() > 0 && t.Year() < 9999 }

func fits(files Files) bool {
	refusal := submission.Screen(files)
	return files != nil && (refusal == nil || refusal.Status != verdict.TooLarge)
}
