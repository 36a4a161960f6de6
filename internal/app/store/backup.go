package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

// Backup writes a consistent copy of the database in dir to a new file. A server may be running.
func Backup(ctx context.Context, dir, file string) error {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("there is nothing to back up in %s; name the data folder with --data", dir)
	}
	db, err := connect(path, 1, "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	// SQLite would read a relative name that starts with "file:" as an address.
	file, err = filepath.Abs(file)
	if err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer out.Close()
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, file); err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", file, err), os.Remove(file))
	}
	return out.Sync()
}
