package store

import (
	"context"
	"strings"
	"time"
)

// Override is an instructor's ruling on an exercise. It stands above the learner's attempts.
type Override string

// The rulings.
const (
	NoOverride     Override = ""
	OverridePassed Override = "passed"
	OverrideFailed Override = "failed"
)

// Sitting is the longest pause that still counts as time spent on an exercise.
const Sitting = 15 * time.Minute

// Progress is where one learner stands on one exercise. The zero value is an exercise not begun.
type Progress struct {
	Learner  LearnerID `json:"-"`
	Exercise string    `json:"-"`
	// Attempts counts every attempt, including those too old to be kept.
	Attempts int `json:"attempts"`
	// Best is the most goals that one attempt met.
	Best int `json:"best"`
	// Failing holds the checks that the last attempt failed, each with how many attempts in a row have failed it.
	// An attempt whose checks never ran fails one named by its status, such as "invalid".
	Failing  map[string]int `json:"failing,omitempty"`
	PassedAt time.Time      `json:"passed_at,omitzero"`
	// AdvancedAt is when the learner last sat down to the exercise or met a new goal.
	AdvancedAt time.Time `json:"advanced_at,omitzero"`
	ActiveAt   time.Time `json:"active_at,omitzero"`
	// SolutionAt is when the learner asked for the solution.
	SolutionAt time.Time `json:"solution_at,omitzero"`
	// Hints counts the hints opened, by check.
	Hints          map[string]int `json:"hints,omitempty"`
	Override       Override       `json:"override,omitzero"`
	OverrideReason string         `json:"override_reason,omitzero"`
}

// Passed reports whether the exercise counts as done.
func (p Progress) Passed() bool {
	if p.Override != NoOverride {
		return p.Override == OverridePassed
	}
	return !p.PassedAt.IsZero()
}

// HintsOpened counts the hints opened for all checks.
func (p Progress) HintsOpened() int {
	total := 0
	for _, opened := range p.Hints {
		total += opened
	}
	return total
}

func (p *Progress) touch(now time.Time) {
	if now.Sub(p.ActiveAt) > Sitting {
		p.AdvancedAt = now
	}
	p.ActiveAt = now
}

// progressColumns follows the table's order, so it serves to write a row as well as to read one.
func progressColumns(p *Progress) []any {
	return []any{&p.Learner, &p.Exercise, &p.Attempts, &p.Best, asJSON{&p.Failing}, millis{&p.PassedAt}, millis{&p.AdvancedAt},
		millis{&p.ActiveAt}, millis{&p.SolutionAt}, asJSON{&p.Hints}, &p.Override, &p.OverrideReason}
}

// Progress returns a learner's progress by exercise id.
func (s *Store) Progress(ctx context.Context, learner LearnerID) (map[string]Progress, error) {
	return readAllProgress(ctx, s.readers, learner)
}

func readAllProgress(ctx context.Context, q querier, learner LearnerID) (map[string]Progress, error) {
	rows, err := all(ctx, q, progressColumns, `SELECT * FROM progress WHERE learner_id = ?`, learner)
	byExercise := make(map[string]Progress, len(rows))
	for _, p := range rows {
		byExercise[p.Exercise] = p
	}
	return byExercise, err
}

// ExerciseProgress returns a learner's progress on one exercise.
func (s *Store) ExerciseProgress(ctx context.Context, learner LearnerID, exercise string) (Progress, error) {
	return readProgress(ctx, s.readers, learner, exercise)
}

func readProgress(ctx context.Context, q querier, learner LearnerID, exercise string) (Progress, error) {
	return oneOrZero(ctx, q, progressColumns, `SELECT * FROM progress WHERE learner_id = ? AND exercise = ?`, learner, exercise)
}

// RoomProgress returns the progress of everyone in a room.
func (s *Store) RoomProgress(ctx context.Context, room RoomID) ([]Progress, error) {
	return all(ctx, s.readers, progressColumns,
		`SELECT p.* FROM members l JOIN progress p ON p.learner_id = l.id WHERE l.room_id = ?`, room)
}

// RoomOverview is RoomProgress made cheap enough to poll. Most rows are passes, and of those it reads only which they are:
// they come back with an OverridePassed and nothing else, except for each learner's latest.
func (s *Store) RoomOverview(ctx context.Context, room RoomID) ([]Progress, error) {
	const passed = `iif(override = '', passed_at > 0, override = 'passed')`
	type passes struct {
		latest    Progress
		exercises string
	}
	// Beside max(), SQLite takes a bare column from the row that has the maximum.
	done, err := all(ctx, s.readers,
		func(p *passes) []any {
			return []any{&p.latest.Learner, &p.latest.Exercise, millis{&p.latest.ActiveAt}, &p.exercises}
		},
		`SELECT learner_id, exercise, max(active_at), group_concat(exercise) FROM progress
		WHERE learner_id IN (SELECT id FROM members WHERE room_id = ?) AND `+passed+` GROUP BY learner_id`, room)
	if err != nil {
		return nil, err
	}
	progress, err := all(ctx, s.readers, progressColumns,
		`SELECT p.* FROM members l JOIN progress p ON p.learner_id = l.id WHERE l.room_id = ? AND NOT `+passed, room)
	for _, each := range done {
		for exercise := range strings.SplitSeq(each.exercises, ",") {
			p := Progress{Learner: each.latest.Learner, Exercise: exercise, Override: OverridePassed}
			if exercise == each.latest.Exercise {
				p.ActiveAt = each.latest.ActiveAt
			}
			progress = append(progress, p)
		}
	}
	return progress, err
}

func (tx txn) updateProgress(ctx context.Context, learner LearnerID, exercise string, change func(*Progress)) error {
	p, err := readProgress(ctx, tx, learner, exercise)
	if err != nil {
		return err
	}
	change(&p)
	p.Learner = learner
	p.Exercise = exercise
	return tx.exec(`REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, progressColumns(&p)...)
}

func (s *Store) updateProgress(ctx context.Context, learner LearnerID, exercise string, change func(p *Progress, now time.Time)) error {
	return s.writeWork(ctx, func(tx txn) error {
		return tx.updateProgress(ctx, learner, exercise, func(p *Progress) { change(p, tx.now) })
	})
}

// OpenHint opens the next of a check's total hints.
func (s *Store) OpenHint(ctx context.Context, learner LearnerID, exercise, check string, total int) error {
	return s.updateProgress(ctx, learner, exercise, func(p *Progress, now time.Time) {
		p.touch(now)
		p.raiseHints(check, min(p.Hints[check]+1, total))
	})
}

func (p *Progress) raiseHints(check string, opened int) {
	if p.Hints == nil {
		p.Hints = map[string]int{}
	}
	p.Hints[check] = max(p.Hints[check], opened)
}

// RequestSolution records that the learner asked for the solution.
func (s *Store) RequestSolution(ctx context.Context, learner LearnerID, exercise string) error {
	return s.updateProgress(ctx, learner, exercise, func(p *Progress, now time.Time) {
		p.touch(now)
		p.SolutionAt = earliest(p.SolutionAt, now)
	})
}

// SetOverride records an instructor's ruling, or withdraws it with NoOverride.
func (s *Store) SetOverride(ctx context.Context, learner LearnerID, exercise string, ruling Override, reason string) error {
	return s.updateProgress(ctx, learner, exercise, func(p *Progress, _ time.Time) {
		p.Override = ruling
		p.OverrideReason = reason
	})
}

// earliest returns the earlier of two times, where the zero time means never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// MarkRead records that a learner has read a lesson.
func (s *Store) MarkRead(ctx context.Context, learner LearnerID, lesson string) error {
	return s.writeWork(ctx, func(tx txn) error {
		return tx.exec(`REPLACE INTO lessons_read VALUES (?, ?, ?)`, learner, lesson, millis{&tx.now})
	})
}

// LessonsRead returns when the learner last read each lesson, by id.
func (s *Store) LessonsRead(ctx context.Context, learner LearnerID) (map[string]time.Time, error) {
	return readLessons(ctx, s.readers, learner)
}

func readLessons(ctx context.Context, q querier, learner LearnerID) (map[string]time.Time, error) {
	type reading struct {
		lesson string
		at     time.Time
	}
	rows, err := all(ctx, q, func(r *reading) []any { return []any{&r.lesson, millis{&r.at}} },
		`SELECT lesson, read_at FROM lessons_read WHERE learner_id = ?`, learner)
	read := make(map[string]time.Time, len(rows))
	for _, r := range rows {
		read[r.lesson] = r.at
	}
	return read, err
}
