package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// maxBatch bounds how long the first write of a batch waits for the last.
const maxBatch = 128

var errClosed = errors.New("the database is closed")

// writer is the only connection that writes. Every commit waits for the disk, so it commits all waiting writes together.
type writer struct {
	db      *statements
	queue   chan *write
	stop    chan struct{}
	stopped chan struct{}
}

type write struct {
	run  func(*transaction) error
	err  error
	done chan struct{}
}

func startWriter(db *sql.DB) *writer {
	w := &writer{db: &statements{DB: db}, queue: make(chan *write), stop: make(chan struct{}), stopped: make(chan struct{})}
	go w.loop()
	return w
}

func (w *writer) close() error {
	close(w.stop)
	<-w.stopped
	return w.db.Close()
}

func (w *writer) loop() {
	defer close(w.stopped)
	for {
		select {
		case <-w.stop:
			return
		case first := <-w.queue:
			batch := w.gather(first)
			err := w.commit(batch)
			for _, job := range batch {
				if err != nil {
					job.err = err
				}
				close(job.done)
			}
		}
	}
}

func (w *writer) gather(first *write) []*write {
	batch := []*write{first}
	for len(batch) < maxBatch {
		select {
		case job := <-w.queue:
			batch = append(batch, job)
		default:
			return batch
		}
	}
	return batch
}

// commit gives each write a savepoint, so that one that fails takes no other with it.
func (w *writer) commit(batch []*write) error {
	begun, err := w.db.Begin()
	if err != nil {
		return err
	}
	defer begun.Rollback() //nolint:errcheck // nothing is left to undo after a commit
	tx := &transaction{tx: begun, pool: w.db}
	for _, job := range batch {
		if err := tx.exec(`SAVEPOINT write`); err != nil {
			return err
		}
		end := `RELEASE write`
		job.err = job.run(tx)
		if job.err != nil {
			end = `ROLLBACK TO write; RELEASE write`
		}
		if err := tx.exec(end); err != nil {
			// A full disk ends the whole transaction, and its savepoints with it.
			return errors.Join(diskError(job.err), err)
		}
	}
	return tx.commit()
}

// txn is a transaction with one timestamp for all that it writes.
type txn struct {
	*transaction
	now time.Time
}

// write runs fn in a transaction. Once fn has begun it is seen through, even if the caller has gone.
func (s *Store) write(ctx context.Context, fn func(txn) error) error {
	defer s.dropReadCache()
	return s.writeWork(ctx, fn)
}

// writeWork is write for an fn that changes no session, learner or note.
func (s *Store) writeWork(ctx context.Context, fn func(txn) error) error {
	job := &write{done: make(chan struct{}), run: func(tx *transaction) error {
		return fn(txn{tx, time.UnixMilli(s.Now().UnixMilli()).UTC()})
	}}
	select {
	case s.writer.queue <- job:
	case <-s.writer.stop:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
	<-job.done
	if full := diskError(job.err); full != nil {
		return full
	}
	if sqliteErr, ok := errors.AsType[*sqlite.Error](job.err); ok {
		switch sqliteErr.Code() {
		case sqlite3.SQLITE_CONSTRAINT_UNIQUE:
			return ErrTaken
		case sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
			return ErrNotFound
		}
	}
	return job.err
}

// diskError returns err as an ErrDiskFull if the disk caused it, and nil otherwise.
func diskError(err error) error {
	sqliteErr, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return nil
	}
	if primary := sqliteErr.Code() & 0xff; primary != sqlite3.SQLITE_FULL && primary != sqlite3.SQLITE_IOERR {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrDiskFull, sqliteErr)
}

// exec writes one statement.
func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(tx txn) error { return tx.exec(query, args...) })
}
