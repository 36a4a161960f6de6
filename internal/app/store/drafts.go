package store

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/course"
)

// Playground is the workspace that belongs to no exercise. No exercise can have this id.
const Playground = "/playground"

// Files maps relative paths to text.
type Files = map[string]string

// Draft is a learner's current text in one workspace. Before the first save its revision is 0 and it has no files.
type Draft struct {
	Files    Files `json:"files"`
	Revision int64 `json:"revision"`
	// UpdatedAt is zero while the files are as the course gave them.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	// Kept means that the save which returned this draft made a snapshot. It is not stored.
	Kept bool `json:"kept,omitzero"`
}

func draftColumns(d *Draft) []any { return []any{&d.Revision, millis{&d.UpdatedAt}, asJSON{&d.Files}} }

// Draft returns the saved draft of a workspace: an exercise's id, or Playground.
func (s *Store) Draft(ctx context.Context, learner LearnerID, workspace string) (Draft, error) {
	return readDraft(ctx, s.readers, learner, workspace)
}

func readDraft(ctx context.Context, q querier, learner LearnerID, workspace string) (Draft, error) {
	return oneOrZero(ctx, q, draftColumns,
		`SELECT revision, updated_at, files FROM drafts WHERE learner_id = ? AND workspace = ?`, learner, workspace)
}

// SaveDraft saves edit, whose revision is the one that was edited, and returns the saved draft. The text that it replaces
// becomes a snapshot if keep gives a reason, or if most of a file has gone. If the draft has moved on, the edit becomes a
// snapshot instead, and the newer draft is returned with ErrStale.
func (s *Store) SaveDraft(ctx context.Context, learner LearnerID, workspace string, edit Draft, keep Reason) (Draft, error) {
	var saved Draft
	var stale bool
	err := s.writeWork(ctx, func(tx txn) (err error) {
		saved, stale, err = tx.saveDraft(ctx, learner, workspace, edit, keep)
		return err
	})
	if err == nil && stale {
		err = ErrStale
	}
	return saved, err
}

func (tx txn) saveDraft(
	ctx context.Context, learner LearnerID, workspace string, edit Draft, keep Reason,
) (saved Draft, stale bool, err error) {
	current, err := readDraft(ctx, tx, learner, workspace)
	if err != nil {
		return Draft{}, false, err
	}
	// The same text at any revision is a repeat of a save whose answer went missing.
	if edit.Revision != current.Revision && !current.holds(edit.Files) {
		return current, true, tx.keepSnapshot(learner, workspace, Snapshot{Reason: Conflict, CreatedAt: tx.now, Files: edit.Files})
	}
	if keep == "" && wipes(current.Files, edit.Files) {
		keep = Replaced
	}
	saved, err = tx.replaceDraft(ctx, learner, workspace, current, edit.Files, keep)
	return saved, false, err
}

// minWipedLines keeps the mending of a short file out of the history.
const minWipedLines = 4

// wipes reports whether an edit drops most of a file's lines, as a key pressed after "select all" does. The editor can undo
// that only until its page is left. Lines that are only moved or formatted are not dropped.
func wipes(before, after Files) bool {
	remaining := map[string]bool{}
	for _, text := range after {
		maps.Copy(remaining, bareLines(text))
	}
	for _, text := range before {
		lines := bareLines(text)
		had := len(lines)
		maps.DeleteFunc(lines, func(line string, _ bool) bool { return remaining[line] })
		if len(lines) >= minWipedLines && len(lines) > had/2 {
			return true
		}
	}
	return false
}

// bareLines is the set of lines that are not blank, without their spaces.
func bareLines(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.Join(strings.Fields(line), "")] = true
	}
	delete(lines, "")
	return lines
}

// ReplaceDraft makes files the draft, and keeps the text that it had as a snapshot. Unless revision is nil, it must be
// the draft's: if the draft has moved on, nothing changes, and it is returned with ErrStale.
func (s *Store) ReplaceDraft(
	ctx context.Context, learner LearnerID, workspace string, files Files, revision *int64, keep Reason,
) (Draft, error) {
	var saved Draft
	err := s.writeWork(ctx, func(tx txn) (err error) {
		saved, err = readDraft(ctx, tx, learner, workspace)
		if err != nil {
			return err
		}
		if revision != nil && *revision != saved.Revision && !saved.holds(files) {
			return ErrStale
		}
		saved, err = tx.replaceDraft(ctx, learner, workspace, saved, files, keep)
		return err
	})
	return saved, err
}

func (tx txn) overwriteDraft(ctx context.Context, learner LearnerID, workspace string, files Files, keep Reason) (Draft, error) {
	current, err := readDraft(ctx, tx, learner, workspace)
	if err != nil {
		return Draft{}, err
	}
	return tx.replaceDraft(ctx, learner, workspace, current, files, keep)
}

// loses reports whether a change does more than add files.
func loses(before, after Files) bool {
	for name := range before {
		if !course.SameFile(before, after, name) {
			return true
		}
	}
	return false
}

func (d Draft) holds(files Files) bool { return d.Revision > 0 && maps.Equal(d.Files, files) }

func (tx txn) replaceDraft(
	ctx context.Context, learner LearnerID, workspace string, current Draft, files Files, keep Reason,
) (Draft, error) {
	if current.holds(files) {
		return current, nil
	}
	kept := keep != "" && !current.UpdatedAt.IsZero() && loses(current.Files, files)
	if kept {
		if err := tx.keepSnapshot(learner, workspace, Snapshot{Reason: keep, CreatedAt: tx.now, Files: current.Files}); err != nil {
			return Draft{}, err
		}
	}
	next := Draft{Files: files, Revision: current.Revision + 1, UpdatedAt: tx.now, Kept: kept}
	if err := tx.putDraft(learner, workspace, next); err != nil || workspace == Playground {
		return next, err
	}
	return next, tx.updateProgress(ctx, learner, workspace, func(p *Progress) { p.touch(tx.now) })
}

func (tx txn) putDraft(learner LearnerID, workspace string, d Draft) error {
	return tx.exec(`INSERT INTO drafts VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET revision = excluded.revision, updated_at = excluded.updated_at, files = excluded.files`,
		learner, workspace, d.Revision, millis{&d.UpdatedAt}, asJSON{d.Files})
}
