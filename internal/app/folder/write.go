package folder

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

func (t *Tree) path(name string) string { return filepath.Join(t.top, filepath.FromSlash(name)) }

// resolveNew is resolve for a name whose last parts need not exist.
func (t *Tree) resolveNew(name string) (string, error) {
	resolved, err := t.resolve(name)
	if !errors.Is(err, fs.ErrNotExist) || name == "." {
		return resolved, err
	}
	dir, err := t.resolveNew(path.Dir(name))
	return path.Join(dir, path.Base(name)), err
}

func (t *Tree) copyTo(name, backup string) error {
	data, err := t.readNow(name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, cause(err))
	}
	return os.WriteFile(backup, data, 0o600)
}

// write sets a real file's content wholly or not at all. The file keeps its mode and owner: mode is
// for a new one.
func (t *Tree) write(name string, data []byte, mode fs.FileMode) error {
	resolved, err := t.resolveNew(name)
	if err == nil {
		err = overwrite(t.root, resolved, data, mode)
	}
	if err != nil {
		return fmt.Errorf("%s could not be written, and is as it was: %w", name, cause(err))
	}
	return nil
}

func overwrite(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	// Opening it respects a read-only mode, which a rename would not.
	file, err := root.OpenFile(name, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(root, name, data, mode, nil)
	}
	if err != nil {
		return err
	}
	old, err := file.Stat()
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return replace(root, name, data, mode, old)
}

// replace renames a finished file over name. That file takes after old, if there is one.
func replace(root *os.Root, name string, data []byte, mode fs.FileMode, old fs.FileInfo) error {
	staged := path.Join(path.Dir(name), ".tfdojo-"+rand.Text())
	file, err := root.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		keepOwner(file, old)
		err = file.Chmod(old.Mode())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = root.Rename(staged, name)
	}
	if err != nil {
		return errors.Join(err, root.Remove(staged))
	}
	return nil
}
