package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/course"
)

// taskFile is written beside the starter files, and is no part of an answer.
const taskFile = "TASK.md"

const goalsHeading = "\n## Goals\n\n"

type startCmd struct {
	ID  string `arg:"" help:"The exercise, from tfdojo list."`
	Dir string `arg:"" help:"The folder to write. No file in it is overwritten."`
	courseFlags
}

func (c *startCmd) Run(a *app) error {
	exercise, err := c.exercise(c.ID)
	if err != nil {
		return err
	}
	files := course.Overlay(exercise.Starter(), course.Files{taskFile: taskText(exercise)})
	if err := writeNew(a, c.Dir, files); err != nil {
		return err
	}
	if err := c.giveLab(a, exercise); err != nil {
		return err
	}
	a.printf("\nRead %s, do the job, and then run: tfdojo check %s %s%s\n",
		filepath.Join(c.Dir, taskFile), c.ID, shellWord(c.Dir), c.asTyped())
	a.printf("In that folder, `tfdojo tf` is Terraform and `tfdojo sh` the console.\n")
	return nil
}

func (c *startCmd) giveLab(a *app, exercise *course.Exercise) error {
	place, err := folder.At(c.Dir)
	if err != nil {
		return err
	}
	whose, exists, err := whoseLab(place)
	if err != nil {
		return err
	}
	if exists {
		a.printf("kept   %s (already there). To start afresh, run in that folder: tfdojo lab reset %s%s\n", whose, c.ID, c.asTyped())
		return nil
	}
	if _, err := beginLab(a, place, c.courseFlags, exercise); err != nil {
		return err
	}
	a.printf("made   the exercise's lab, in %s\n", filepath.Join(c.Dir, ".tfdojo"))
	return nil
}

func taskText(exercise *course.Exercise) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n%s\n%s", exercise.Title, strings.TrimSpace(exercise.Task().Markdown), goalsHeading)
	for index, goal := range exercise.Goals() {
		fmt.Fprintf(&text, "%d. %s\n", index+1, goal.Text)
	}
	readOnly := slices.DeleteFunc(course.Names(exercise.Starter()), func(name string) bool { return !exercise.ReadOnly(name) })
	if len(readOnly) > 0 {
		text.WriteString("\n## Read-only files\n\nThe lab and grading use the originals of these, whatever you do to them.\n\n")
	}
	for _, name := range readOnly {
		fmt.Fprintf(&text, "- `%s`\n", name)
	}
	text.WriteString(commandsText)
	return text.String()
}

const commandsText = `
## On the command line

In the exercise's folder:

    tfdojo tf plan      Terraform, in the exercise's lab
    tfdojo sh           the console
    tfdojo lab save     put the files that the console changed in this folder
    tfdojo lab reset    start the lab again, and keep your files
    tfdojo check        grade your files
    tfdojo hint         the next hint; there are also "solution" and "debrief"
`

// writeNew writes those of files that are not yet in dir, and reports on each.
func writeNew(a *app, dir string, files course.Files) error {
	for _, name := range course.Names(files) {
		target := filepath.Join(dir, name)
		switch err := createFile(target, files[name]); {
		case errors.Is(err, fs.ErrExist):
			a.printf("kept   %s (already there)\n", target)
		case err != nil:
			return err
		default:
			a.printf("wrote  %s\n", target)
		}
	}
	return nil
}

// createFile leaves it to the user's umask who may read the file.
func createFile(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if strings.HasPrefix(content, "#!") {
		mode = 0o777
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name)) // or the next run would keep half a file
	}
	return nil
}
