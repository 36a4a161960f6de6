package store

import (
	"context"
	"database/sql"
)

// Export gathers all of a learner's progress, as it stood at one moment.
func (s *Store) Export(ctx context.Context, learner Learner) (*Archive, error) {
	tx, err := s.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // it only reads
	archive := &Archive{
		Format: archiveFormat, Version: archiveVersion, Name: learner.Name, ExportedAt: s.Now().UTC(), Exercises: map[string]Work{},
	}
	archive.Lessons, err = readLessons(ctx, tx, learner.ID)
	if err != nil {
		return nil, err
	}
	progress, err := readAllProgress(ctx, tx, learner.ID)
	if err != nil {
		return nil, err
	}
	for exercise, p := range progress {
		work, err := readWork(ctx, tx, learner.ID, exercise)
		if err != nil {
			return nil, err
		}
		work.Progress = p
		archive.Exercises[exercise] = work
	}
	archive.Playground, err = readWork(ctx, tx, learner.ID, Playground)
	return archive, err
}

func readWork(ctx context.Context, q querier, learner LearnerID, workspace string) (work Work, err error) {
	work.Draft, err = readDraft(ctx, q, learner, workspace)
	if err != nil {
		return work, err
	}
	work.Attempts, err = readWholeAttempts(ctx, q, learner, workspace)
	if err != nil {
		return work, err
	}
	for i := range work.Attempts {
		work.Attempts[i].ID = 0 // An id means nothing in another database.
	}
	work.Snapshots, err = all(ctx, q, snapshotColumns, `SELECT 0, reason, created_at, files FROM snapshots
		WHERE learner_id = ? AND workspace = ? ORDER BY created_at, id`, learner, workspace)
	return work, err
}

// Imported counts what an import added.
type Imported struct {
	Drafts   int `json:"drafts"`
	Attempts int `json:"attempts"`
	Lessons  int `json:"lessons"`
}

// Import merges an archive from ReadArchive into a learner's progress, wholly or not at all. Of two drafts the later
// wins and the other becomes a snapshot. Importing a file again adds nothing.
func (s *Store) Import(ctx context.Context, learner LearnerID, archive *Archive) (Imported, error) {
	var added Imported
	err := s.write(ctx, func(tx txn) error {
		for lesson, at := range archive.Lessons {
			inserted, err := all(ctx, tx, scalar[int], `INSERT OR IGNORE INTO lessons_read VALUES (?, ?, ?) RETURNING 1`,
				learner, lesson, millis{&at})
			if err != nil {
				return err
			}
			added.Lessons += len(inserted)
		}
		for exercise, work := range archive.Exercises {
			if err := tx.importText(ctx, learner, exercise, work, &added); err != nil {
				return err
			}
			if err := tx.importAttempts(ctx, learner, exercise, work, &added); err != nil {
				return err
			}
		}
		return tx.importText(ctx, learner, Playground, archive.Playground, &added)
	})
	return added, err
}

func (tx txn) importText(ctx context.Context, learner LearnerID, workspace string, work Work, added *Imported) error {
	for _, snapshot := range work.Snapshots {
		if err := tx.keepSnapshot(learner, workspace, snapshot); err != nil {
			return err
		}
	}
	current, err := readDraft(ctx, tx, learner, workspace)
	if err != nil || work.Draft.Files == nil || current.holds(work.Draft.Files) {
		return err
	}
	loser := work.Draft
	if current.Revision == 0 || work.Draft.UpdatedAt.UnixMilli() > current.UpdatedAt.UnixMilli() {
		added.Drafts++
		loser = current
		work.Draft.Revision = current.Revision + 1
		if err := tx.putDraft(learner, workspace, work.Draft); err != nil || current.Revision == 0 {
			return err
		}
	}
	return tx.keepSnapshot(learner, workspace, Snapshot{Reason: Import, CreatedAt: tx.now, Files: loser.Files})
}

func (tx txn) importAttempts(ctx context.Context, learner LearnerID, exercise string, work Work, added *Imported) error {
	newest, err := one(ctx, tx, scalar[int64], `SELECT coalesce(max(id), 0) FROM attempts`)
	if err != nil {
		return err
	}
	for _, attempt := range work.Attempts {
		known, err := one(ctx, tx, scalar[bool], `SELECT EXISTS (SELECT 1 FROM attempts
			WHERE learner_id = ? AND exercise = ? AND created_at = ? AND files = ? AND id <= ?)`,
			learner, exercise, millis{&attempt.CreatedAt}, asJSON{attempt.Files}, newest)
		if err != nil {
			return err
		}
		if known {
			continue
		}
		attempt.Learner = learner
		attempt.Exercise = exercise
		attempt.SetVerdict(attempt.Verdict)
		if _, err := tx.addAttempt(ctx, attempt); err != nil {
			return err
		}
	}
	if err := tx.pruneAttempts(learner, exercise); err != nil {
		return err
	}
	fresh, err := one(ctx, tx, scalar[int], `SELECT count(*) FROM attempts WHERE id > ?`, newest)
	if err != nil {
		return err
	}
	added.Attempts += fresh
	if err := tx.updateProgress(ctx, learner, exercise, func(p *Progress) { p.merge(work.Progress, fresh) }); err != nil {
		return err
	}
	return tx.recount(ctx, learner, exercise)
}

// merge takes from other what its attempts do not show. fresh is how many of those were new.
func (p *Progress) merge(other Progress, fresh int) {
	p.Attempts = max(p.Attempts+fresh, other.Attempts)
	p.SolutionAt = earliest(p.SolutionAt, other.SolutionAt)
	if other.ActiveAt.After(p.ActiveAt) {
		p.ActiveAt = other.ActiveAt
		p.AdvancedAt = other.AdvancedAt
	}
	for check, opened := range other.Hints {
		p.raiseHints(check, opened)
	}
	// A ruling from elsewhere can add a pass, but cannot take one away.
	if p.Override == NoOverride && other.Override == OverridePassed {
		p.Override = other.Override
		p.OverrideReason = other.OverrideReason
	}
}
