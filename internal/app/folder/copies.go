package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// labCopy is a change that the lab made to the real tree, and keeps to itself.
type labCopy struct {
	vfs.Change
	// Real is the checksum of the real file at the time. Once that differs, the real file wins.
	Real string `json:"real,omitempty"`
	// Given says that an exercise's setup left it so.
	Given bool `json:"given,omitempty"`
	// Generated says that a tool made it, as a resource does a key or an archive.
	Generated bool `json:"generated,omitempty"`
}

func (c labCopy) stands(tree *Tree) bool {
	return c.Real == tree.checksum(c.Name) || c.Real == tree.deepChecksum(c.Name)
}

// hides reports whether something real has the copy's name.
func (c labCopy) hides() bool { return c.Real != "" || c.Removed }

// Kind is how a file of the lab differs from the real one.
type Kind string

// The kinds of difference.
const (
	Changed Kind = "changed"
	Removed Kind = "removed"
	New     Kind = "new"
	// Generated is New, for a file that a tool made.
	Generated Kind = "generated"
)

// Difference is a file that the lab and the real folder do not agree on.
type Difference struct {
	// Name is a slash-separated path from the folder's root.
	Name string
	Kind Kind
}

// Hides reports whether there is a real file that the lab does not see as it is.
func (d Difference) Hides() bool { return d.Kind == Changed || d.Kind == Removed }

// difference reports false for a copy that is no work of the learner's, and for a mere change of mode.
func (c labCopy) difference() (Difference, bool) {
	switch {
	case c.Name == "" || c.Given || isBookkeeping(c.Name):
	case c.Removed:
		return Difference{c.Name, Removed}, true
	case c.Mode.IsDir() && c.Real != "" && c.Real != anyFolder:
		return Difference{c.Name, Removed}, true
	case c.Mode.IsDir():
	case c.Real == "" && (command.IsPlanFile(c.Data) || strings.Contains(c.Name, ".tfstate")):
	case c.Real == "" && c.Generated:
		return Difference{c.Name, Generated}, true
	case c.Real == "":
		return Difference{c.Name, New}, true
	default:
		return Difference{c.Name, Changed}, c.Real != checksum(c.Data)
	}
	return Difference{}, false
}

// isBookkeeping reports whether a file belongs to the simulated tools, and would mislead the real ones.
func isBookkeeping(name string) bool {
	return path.Base(name) == install.LockFile || slices.ContainsFunc(strings.Split(name, "/"), lab.IsToolData)
}

func differences(copies []labCopy) []Difference {
	var found []Difference
	for _, kept := range copies {
		if difference, told := kept.difference(); told {
			found = append(found, difference)
		}
	}
	slices.SortFunc(found, func(a, b Difference) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// within reports whether name is dir or lies below it.
func within(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Differences lists the files that the lab and the real folder do not agree on.
func (f Folder) Differences() ([]Difference, error) {
	stored, err := f.load()
	if err != nil {
		return nil, err
	}
	tree, err := f.openFor(stored)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return differences(slices.DeleteFunc(stored.Copies, func(kept labCopy) bool { return !kept.stands(tree) })), nil
}

// settle ends the differences that are among names. act sees their copies before they go.
func (f Folder) settle(names []string, act func(*Tree, []labCopy) error) ([]Difference, error) {
	if !f.hasDataDir() {
		_, err := f.load()
		return nil, errors.Join(err, unmatched(names, nil))
	}
	unlock, err := f.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	stored, err := f.load()
	if err != nil {
		return nil, err
	}
	tree, err := f.openFor(stored)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	var chosen, rest []labCopy
	for _, kept := range stored.Copies {
		if kept.among(names) && kept.stands(tree) {
			chosen = append(chosen, kept)
		} else {
			rest = append(rest, kept)
		}
	}
	if err := unmatched(names, chosen); err != nil || chosen == nil {
		return nil, err
	}
	if err := act(tree, chosen); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(savedLab{World: stored.World, Copies: rest})
	if err != nil {
		return nil, err
	}
	return differences(chosen), f.writeData(labFile, encoded)
}

// among reports whether the copy is a difference in the named files and folders. Nil names all that were not generated.
func (c labCopy) among(names []string) bool {
	difference, told := c.difference()
	if names == nil {
		return told && difference.Kind != Generated
	}
	return told && slices.ContainsFunc(names, func(name string) bool { return within(name, c.Name) })
}

func unmatched(names []string, chosen []labCopy) error {
	for _, name := range names {
		if !slices.ContainsFunc(chosen, func(kept labCopy) bool { return within(name, kept.Name) }) {
			return fmt.Errorf("the lab has no change to %s: `tfdojo lab status` lists those that it has", name)
		}
	}
	return nil
}

// DropCopies makes the lab see the named real files again. Nil names all that were not generated.
func (f Folder) DropCopies(names []string) ([]Difference, error) {
	return f.settle(names, func(*Tree, []labCopy) error { return nil })
}

// SaveCopies makes the named real files as the lab has them. Nil names all that were not generated.
// What that replaces or removes is kept in the folder backup, which is "" if there was nothing.
func (f Folder) SaveCopies(names []string) (saved []Difference, backup string, err error) {
	saved, err = f.settle(names, func(tree *Tree, chosen []labCopy) (err error) {
		for _, kept := range chosen {
			if kept.Mode&fs.ModeSymlink != 0 {
				return fmt.Errorf("%[1]s is a link, which would lead elsewhere outside the lab. "+
					"Nothing was saved: run `tfdojo lab drop %[1]s`, or name the other files", kept.Name)
			}
		}
		if slices.ContainsFunc(chosen, labCopy.hides) {
			backup, err = f.newBackup()
		}
		for _, kept := range chosen {
			if err == nil {
				err = saveCopy(tree, kept, filepath.Join(backup, filepath.FromSlash(kept.Name)))
			}
		}
		return err
	})
	return saved, backup, err
}

// saveCopy puts what is real at backup first.
func saveCopy(tree *Tree, kept labCopy, backup string) error {
	if kept.hides() {
		if err := os.MkdirAll(filepath.Dir(backup), 0o700); err != nil {
			return err
		}
	}
	dir, err := tree.resolveNew(path.Dir(kept.Name))
	if err != nil {
		return fmt.Errorf("%s: %w", kept.Name, err)
	}
	name := path.Join(dir, path.Base(kept.Name))
	if kept.Removed || kept.Mode.IsDir() || strings.HasPrefix(kept.Real, anyFolder) {
		err = os.Rename(tree.path(name), backup)
	} else if kept.hides() {
		err = tree.copyTo(name, backup)
	}
	if err != nil || kept.Removed || kept.Mode.IsDir() {
		return err
	}
	if err := tree.root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return tree.write(name, kept.Data, kept.Mode.Perm())
}
