package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// courseFlags choose the course. Embed them in a subcommand.
type courseFlags struct {
	Course    string   `env:"TFDOJO_COURSE" placeholder:"DIR" help:"Use the course in this folder in place of the built-in one."`
	AddCourse []string `env:"TFDOJO_ADD_COURSE" placeholder:"DIR" help:"Add the course in this folder to it."`
}

func (f courseFlags) sources() []course.Source {
	sources := []course.Source{course.Builtin()}
	if f.Course != "" {
		sources[0] = course.Folder(f.Course)
	}
	for _, dir := range f.AddCourse {
		sources = append(sources, course.Folder(dir))
	}
	return sources
}

// exercise loads the course and finds one exercise in it, listed or not.
func (f courseFlags) exercise(id string) (*course.Exercise, error) {
	loaded, err := course.Load(f.sources()...)
	if err != nil {
		return nil, err
	}
	exercise, problems := loaded.Draft(id)
	switch {
	case problems != nil:
		return nil, problems[0]
	case exercise != nil:
		return exercise, nil
	}
	remedy := "`tfdojo list` shows them all"
	best := 0.6
	for _, known := range loaded.Exercises {
		if likeness := levenshtein.Match(id, known.ID, nil); likeness > best {
			remedy = "did you mean " + known.ID + "?"
			best = likeness
		}
	}
	return nil, fmt.Errorf("there is no exercise %q: %s", id, remedy)
}

// orThoseOf returns the flags, or, if none is given, those with which a folder was started.
func (f courseFlags) orThoseOf(started *folder.Exercise) courseFlags {
	if f.Course != "" || len(f.AddCourse) > 0 || started == nil {
		return f
	}
	return courseFlags{Course: started.Course, AddCourse: started.AddCourse}
}

// onDisk finds the folder that holds one of the course's files.
// If none has the file itself, it takes one that has the file's folder.
func (f courseFlags) onDisk(name string) string {
	dirs := f.AddCourse
	if f.Course != "" {
		dirs = slices.Concat([]string{f.Course}, f.AddCourse)
	}
	for _, wanted := range []string{name, filepath.Dir(name)} {
		for _, dir := range slices.Backward(dirs) {
			if _, err := os.Stat(filepath.Join(dir, wanted)); err == nil {
				return filepath.Join(dir, name)
			}
		}
	}
	return filepath.Join(f.Course, name)
}

// asTyped spells the flags for a command that a message suggests.
func (f courseFlags) asTyped() string {
	typed := ""
	if f.Course != "" {
		typed = " --course " + shellWord(f.Course)
	}
	for _, dir := range f.AddCourse {
		typed += " --add-course " + shellWord(dir)
	}
	return typed
}

func shellWord(text string) string {
	if strings.ContainsAny(text, " '\"$&;()") {
		return shell.Quote(text)
	}
	return text
}
