// Package store keeps learners' work and workshop rooms in one SQLite file.
//
// A method that writes returns only once its change is on disk. Several processes may open one data folder; Lock keeps
// servers to one.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver
)

// FileName is the database's name within a data folder.
const FileName = "tfdojo.db"

//go:embed migrations/*.sql
var migrations embed.FS

// Errors that callers act on.
var (
	ErrNotFound = errors.New("not found")
	ErrStale    = errors.New("changed since it was read")
	ErrTaken    = errors.New("already in use")
	ErrDiskFull = errors.New("the disk is full or cannot be written")
	ErrNewer    = errors.New("was written by a newer tfdojo; upgrade tfdojo, or choose another folder with --data")
)

// Store is an open data folder.
type Store struct {
	// Now is the clock that dates every record.
	Now func() time.Time

	readers   *statements
	writer    *writer
	readCache atomic.Pointer[sync.Map]
}

// DefaultDir is the user's own data folder.
func DefaultDir() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a data folder (%w); choose one with --data", err)
	}
	return filepath.Join(dir, "tfdojo"), nil
}

// Lock claims the data folder for one server, until the result is closed or the process ends.
func Lock(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unwritable(dir, err)
	}
	lock := flock.New(filepath.Join(dir, "server.lock"))
	got, err := lock.TryLock()
	if err != nil {
		return nil, unwritable(dir, err)
	}
	if !got {
		return nil, fmt.Errorf("another tfdojo is already serving the data folder %s; stop it, or choose another with --data", dir)
	}
	return lock, nil
}

func unwritable(dir string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write to the data folder %s (%w); choose another with --data", dir, err)
}

// Open opens the database in dir, creating or upgrading it as needed.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unwritable(dir, err)
	}
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := refuseNewer(path); err != nil {
		return nil, err
	}
	// SQLite would quietly open a file that it cannot write, and make a new one readable by all.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return nil, unwritable(dir, err)
	}
	// secure_delete overwrites what is deleted, so that a deleted room leaves no names in free pages.
	db, err := connect(path, 1, "_txlock=immediate&_pragma=journal_mode(wal)&_pragma=synchronous(full)"+
		"&_pragma=foreign_keys(on)&_pragma=secure_delete(on)&_pragma=journal_size_limit(16777216)")
	if err != nil {
		return nil, err
	}
	if err := migrate(db); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), db.Close())
	}
	readers, err := connect(path, 4, "_pragma=query_only(on)")
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s := &Store{Now: time.Now, readers: &statements{DB: readers}, writer: startWriter(db)}
	s.dropReadCache()
	return s, nil
}

// Close finishes the writes under way and closes the database.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.writer.close())
}

// connect puts the settings in the address, so that every connection of the pool gets them.
func connect(path string, connections int, settings string) (*sql.DB, error) {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(10000)&" + settings,
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func migrate(db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return err
	}
	_, err = provider.Up(context.Background())
	return err
}

// refuseNewer reads the schema version through a read-only connection, which cannot even checkpoint the file.
func refuseNewer(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := connect(path, 1, "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	var migrated bool
	var version int
	err = db.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&migrated)
	if err == nil && migrated {
		err = db.QueryRow(`SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	}
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", path, err)
	}
	known, err := migrations.ReadDir("migrations")
	if err == nil && version > len(known) {
		return fmt.Errorf("%s %w", path, ErrNewer)
	}
	return err
}
