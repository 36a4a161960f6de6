package store

import (
	"context"
	"time"
)

// MaxSnapshots is how many snapshots a workspace keeps. The oldest go first.
const MaxSnapshots = 100

// Reason says why a snapshot was kept.
type Reason string

// A Conflict is the text of a stale save. The others are the text that the named action replaced.
const (
	Conflict Reason = "conflict"
	Replaced Reason = "replaced"
	Reset    Reason = "reset"
	Restore  Reason = "restore"
	Console  Reason = "console"
	Import   Reason = "import"
)

// Snapshot is text that would otherwise have been lost.
type Snapshot struct {
	ID        int64     `json:"id,omitzero"`
	Reason    Reason    `json:"reason"`
	CreatedAt time.Time `json:"created_at"`
	Files     Files     `json:"files,omitzero"`
}

func snapshotColumns(s *Snapshot) []any {
	return []any{&s.ID, &s.Reason, millis{&s.CreatedAt}, asJSON{&s.Files}}
}

// Snapshots lists a workspace's snapshots, newest first.
func (s *Store) Snapshots(ctx context.Context, learner LearnerID, workspace string) ([]Snapshot, error) {
	return all(ctx, s.readers, snapshotColumns, `SELECT id, reason, created_at, files FROM snapshots
		WHERE learner_id = ? AND workspace = ? ORDER BY created_at DESC, id DESC`, learner, workspace)
}

// Snapshot returns one snapshot with its files.
func (s *Store) Snapshot(ctx context.Context, learner LearnerID, workspace string, id int64) (Snapshot, error) {
	return one(ctx, s.readers, snapshotColumns, `SELECT id, reason, created_at, files FROM snapshots
		WHERE id = ? AND learner_id = ? AND workspace = ?`, id, learner, workspace)
}

// keepSnapshot holds each text once, at its latest date, so that a tab that retries cannot push other text out.
func (tx txn) keepSnapshot(learner LearnerID, workspace string, s Snapshot) error {
	return tx.exec(`
		DELETE FROM snapshots WHERE learner_id = ?1 AND workspace = ?2 AND files = ?5 AND created_at < ?4;
		INSERT INTO snapshots (learner_id, workspace, reason, created_at, files) SELECT ?1, ?2, ?3, ?4, ?5
			WHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE learner_id = ?1 AND workspace = ?2 AND files = ?5);
		DELETE FROM snapshots WHERE id IN (SELECT id FROM snapshots WHERE learner_id = ?1 AND workspace = ?2
			ORDER BY created_at DESC, id DESC LIMIT -1 OFFSET ?6)`,
		learner, workspace, s.Reason, millis{&s.CreatedAt}, asJSON{s.Files}, MaxSnapshots)
}
