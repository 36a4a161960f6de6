package store

import (
	"context"
	"time"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

// Limits on one learner's attempts at one exercise. The oldest go first, but never the first pass.
const (
	MaxAttempts     = 500
	MaxAttemptBytes = 32 << 20
)

// Attempt is one graded answer.
type Attempt struct {
	ID       int64          `json:"id,omitzero"`
	Learner  LearnerID      `json:"-"`
	Exercise string         `json:"-"`
	Status   verdict.Status `json:"status"`
	// Passed of Checks goals were met.
	Passed    int       `json:"passed"`
	Checks    int       `json:"checks"`
	CreatedAt time.Time `json:"created_at"`
	// Verdict is kept without its runs, which grading the files again gives back.
	Verdict *verdict.Verdict `json:"verdict,omitzero"`
	Files   Files            `json:"files,omitzero"`
}

const (
	attemptHead  = `SELECT id, learner_id, exercise, status, passed, checks, created_at, `
	attemptBrief = attemptHead + `'null', 'null' FROM attempts `
	attemptWhole = attemptHead + `verdict, files FROM attempts `
)

func attemptColumns(a *Attempt) []any {
	return []any{
		&a.ID, &a.Learner, &a.Exercise, &a.Status, &a.Passed, &a.Checks,
		millis{&a.CreatedAt}, asJSON{&a.Verdict}, asJSON{&a.Files},
	}
}

// SetVerdict gives the attempt a verdict, and the summary that follows from it.
func (a *Attempt) SetVerdict(graded *verdict.Verdict) {
	brief := *graded
	brief.Runs = []verdict.Run{}
	a.Verdict = &brief
	a.Status = brief.Status
	a.Passed = 0
	a.Checks = len(brief.Checks)
	for _, check := range brief.Checks {
		if check.Passed {
			a.Passed++
		}
	}
}

// RecordAttempt stores a graded answer and brings the learner's progress up to date.
func (s *Store) RecordAttempt(
	ctx context.Context, learner LearnerID, exercise string, files Files, graded *verdict.Verdict,
) (Attempt, error) {
	attempt := Attempt{Learner: learner, Exercise: exercise, Files: files}
	attempt.SetVerdict(graded)
	err := s.writeWork(ctx, func(tx txn) (err error) {
		attempt.CreatedAt = tx.now
		attempt.ID, err = tx.addAttempt(ctx, attempt)
		if err != nil {
			return err
		}
		if err := tx.pruneAttempts(learner, exercise); err != nil {
			return err
		}
		return tx.updateProgress(ctx, learner, exercise, func(p *Progress) {
			p.touch(tx.now)
			if attempt.Passed > p.Best {
				p.AdvancedAt = tx.now
			}
			p.Attempts++
			p.count(attempt)
		})
	})
	return attempt, err
}

// count folds the next attempt into what the earlier ones showed.
func (p *Progress) count(a Attempt) {
	p.Best = max(p.Best, a.Passed)
	failed := a.Verdict.FailedChecks()
	if a.Status == verdict.Passed {
		p.PassedAt = earliest(p.PassedAt, a.CreatedAt)
	} else if a.Status != verdict.Failed {
		failed = []string{string(a.Status)}
	}
	streaks := map[string]int{}
	for _, check := range failed {
		streaks[check] = p.Failing[check] + 1
	}
	p.Failing = streaks
}

func (tx txn) addAttempt(ctx context.Context, a Attempt) (int64, error) {
	allButID := attemptColumns(&a)[1:]
	return one(ctx, tx, scalar[int64], `INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`, allButID...)
}

func (tx txn) pruneAttempts(learner LearnerID, exercise string) error {
	return tx.exec(`DELETE FROM attempts WHERE id IN (
		SELECT id FROM (
			SELECT id, count(*) OVER newest AS place, sum(octet_length(verdict) + octet_length(files)) OVER newest AS bytes
			FROM attempts WHERE learner_id = ?1 AND exercise = ?2 WINDOW newest AS (ORDER BY created_at DESC, id DESC))
		WHERE (place > ?3 OR bytes > ?4) AND id IS NOT
			(SELECT id FROM attempts WHERE learner_id = ?1 AND exercise = ?2 AND status = 'passed' ORDER BY created_at, id LIMIT 1))`,
		learner, exercise, MaxAttempts, MaxAttemptBytes)
}

// Attempts lists a learner's attempts at an exercise, newest first, without their verdicts and files.
func (s *Store) Attempts(ctx context.Context, learner LearnerID, exercise string) ([]Attempt, error) {
	return all(ctx, s.readers, attemptColumns,
		attemptBrief+`WHERE learner_id = ? AND exercise = ? ORDER BY created_at DESC, id DESC`, learner, exercise)
}

// Attempt returns one of a learner's attempts at an exercise, whole.
func (s *Store) Attempt(ctx context.Context, learner LearnerID, exercise string, id int64) (Attempt, error) {
	return one(ctx, s.readers, attemptColumns, attemptWhole+`WHERE id = ? AND learner_id = ? AND exercise = ?`, id, learner, exercise)
}

// RoomAttempt returns an attempt by any learner of a room, whole.
func (s *Store) RoomAttempt(ctx context.Context, room RoomID, id int64) (Attempt, error) {
	return one(ctx, s.readers, attemptColumns,
		attemptWhole+`WHERE id = ? AND (SELECT room_id FROM members WHERE members.id = learner_id) = ?`, id, room)
}

// WholeAttempts lists a learner's attempts at an exercise, oldest first, with their verdicts and files.
func (s *Store) WholeAttempts(ctx context.Context, learner LearnerID, exercise string) ([]Attempt, error) {
	return readWholeAttempts(ctx, s.readers, learner, exercise)
}

func readWholeAttempts(ctx context.Context, q querier, learner LearnerID, exercise string) ([]Attempt, error) {
	return all(ctx, q, attemptColumns, attemptWhole+`WHERE learner_id = ? AND exercise = ? ORDER BY created_at, id`, learner, exercise)
}

// Regrade stores new verdicts for attempts, and works out again the progress that follows from them.
func (s *Store) Regrade(ctx context.Context, regraded []Attempt) error {
	type place struct {
		learner  LearnerID
		exercise string
	}
	return s.write(ctx, func(tx txn) error {
		touched := map[place]bool{}
		for _, a := range regraded {
			touched[place{a.Learner, a.Exercise}] = true
			err := tx.exec(`UPDATE attempts SET status = ?, passed = ?, checks = ?, verdict = ? WHERE id = ?`,
				a.Status, a.Passed, a.Checks, asJSON{a.Verdict}, a.ID)
			if err != nil {
				return err
			}
		}
		for each := range touched {
			if err := tx.recount(ctx, each.learner, each.exercise); err != nil {
				return err
			}
		}
		return nil
	})
}

// recount derives from the stored attempts all the progress that follows from them.
func (tx txn) recount(ctx context.Context, learner LearnerID, exercise string) error {
	attempts, err := readWholeAttempts(ctx, tx, learner, exercise)
	if err != nil || len(attempts) == 0 {
		return err
	}
	return tx.updateProgress(ctx, learner, exercise, func(p *Progress) {
		p.Best = 0
		p.Failing = nil
		p.PassedAt = time.Time{}
		for _, attempt := range attempts {
			p.count(attempt)
		}
	})
}
