package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
)

// savedLab is the lab's file. Its version is that of World.
type savedLab struct {
	World  json.RawMessage `json:"world"`
	Copies []labCopy       `json:"copies"`
}

// storedLab is what .tfdojo holds.
type storedLab struct {
	savedLab
	// encoded is the lab's file, or nil if there is none yet.
	encoded  []byte
	world    *lab.World
	exercise *Exercise
}

const resetRemedy = "`tfdojo lab reset` sets it aside and starts the lab again, and leaves your files alone"

func (f Folder) damaged(name string, reason error, remedy string) error {
	return fmt.Errorf("%s cannot be used: %w. Nothing was changed. %s", f.Path(name), cause(reason), remedy)
}

// readData returns a file of .tfdojo, or nil if there is none.
func (f Folder) readData(name string) ([]byte, error) {
	info, err := os.Lstat(f.Path(dataDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !f.hasDataDir() {
		return nil, f.damaged(dataDir, fmt.Errorf("the lab is kept in a folder of this name, and this is a %s", kindOf(info)), resetRemedy)
	}
	data, err := os.ReadFile(f.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, f.damaged(name, err, "Give yourself the right to read and write "+f.Path(dataDir))
	case err != nil:
		return nil, f.damaged(name, err, resetRemedy)
	}
	return data, nil
}

func kindOf(info fs.FileInfo) string {
	if info.Mode()&fs.ModeSymlink != 0 {
		return "link that leads to no folder"
	}
	return "file"
}

func (f Folder) hasDataDir() bool {
	info, err := os.Stat(f.Path(dataDir))
	return err == nil && info.IsDir()
}

func (f Folder) load() (*storedLab, error) {
	exercise, err := f.Exercise()
	if err != nil {
		return nil, err
	}
	encoded, err := f.readData(labFile)
	if err != nil {
		return nil, err
	}
	stored := &storedLab{encoded: encoded, world: lab.New(), exercise: exercise}
	switch {
	case encoded == nil && exercise != nil:
		return nil, f.damaged(labFile, errors.New("it is missing"), resetRemedy)
	case encoded == nil:
		return stored, nil
	}
	if err := stored.decode(); err != nil {
		return nil, f.damaged(labFile, err, remedyFor(err))
	}
	return stored, nil
}

func remedyFor(err error) string {
	if _, newer := errors.AsType[*stored.NewerError](err); newer {
		return "Upgrade tfdojo to go on with it. Otherwise, " + resetRemedy
	}
	return resetRemedy
}

func (s *storedLab) decode() (err error) {
	if len(bytes.TrimSpace(s.encoded)) == 0 {
		return errors.New("it is empty")
	}
	if err := json.Unmarshal(s.encoded, &s.savedLab); err != nil {
		return fmt.Errorf("it is damaged (%w)", err)
	}
	if s.World == nil {
		return stored.ErrNoLab
	}
	if slices.ContainsFunc(s.Copies, func(kept labCopy) bool { return !fs.ValidPath(kept.Name) || kept.Name == "." }) {
		return errors.New("it is damaged (a file in it has no valid name)")
	}
	s.world, err = lab.Decode(s.World)
	if errors.Is(err, stored.ErrNoLab) {
		return stored.ErrNoLab
	}
	if err == nil && !s.world.Workstation.IsDir("/") {
		return errors.New("it is damaged (it has no disk)")
	}
	return err
}

// HasLab reports whether the folder has a lab of its own. It fails if that is damaged.
func (f Folder) HasLab() (bool, error) {
	stored, err := f.load()
	return err == nil && stored.encoded != nil, err
}

// after returns the lab's new file once a command has run, or nil if the stored one will do.
func (s *storedLab) after(copies []labCopy) ([]byte, error) {
	current, err := encode(s.world, copies)
	if err != nil {
		return nil, err
	}
	earlier := s.encoded
	if earlier == nil { // a command that changes nothing leaves no .tfdojo behind
		untouched := lab.New()
		untouched.Run(lab.Script{})
		untouched.Clock = s.world.Clock
		untouched.Session = s.world.Session
		earlier, err = encode(untouched, nil)
	}
	if err != nil || bytes.Equal(current, earlier) {
		return nil, err
	}
	return current, nil
}

// encode takes the learner's folder out of the world.
func encode(world *lab.World, copies []labCopy) ([]byte, error) {
	if err := world.Workstation.RemoveAll(lab.Work); err != nil {
		return nil, err
	}
	encoded, err := world.Encode()
	if err != nil {
		return nil, err
	}
	return json.Marshal(savedLab{World: encoded, Copies: copies})
}
