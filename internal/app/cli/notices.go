package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/submission"
)

// fromHere spells a path from the folder's root as one from the current folder.
func fromHere(place folder.Folder, name string) string {
	short, err := filepath.Rel(place.Path(place.Dir), place.Path(name))
	if err != nil {
		return name
	}
	return short
}

// someOf lists names, or the first few of many.
func someOf(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func listFromHere(place folder.Folder, names []string) string {
	short := make([]string, len(names))
	for index, name := range names {
		short[index] = fromHere(place, name)
	}
	return someOf(short)
}

func listDifferences(place folder.Folder, differences []folder.Difference) string {
	listed := make([]string, len(differences))
	for index, difference := range differences {
		listed[index] = fmt.Sprintf("%s (%s)", fromHere(place, difference.Name), difference.Kind)
	}
	return someOf(listed)
}

const copyRemedy = "`tfdojo lab save` puts that in your folder, and `tfdojo lab drop` goes back to your files."

// standingNotices hold for as long as the lab would run something other than what the folder shows, or grading would.
func standingNotices(place folder.Folder, report folder.Report) []string {
	var notices []string
	misleading := slices.DeleteFunc(slices.Clone(report.Differences), func(d folder.Difference) bool {
		return !d.Hides() && !isTerraform(d.Name)
	})
	if len(misleading) > 0 {
		listed := listDifferences(place, misleading)
		notices = append(notices, fmt.Sprintf("the lab differs from your real files: %s.\n        %s", listed, copyRemedy))
	}
	return append(notices, exerciseNotices(place)...)
}

// exerciseNotices say where the folder is not as its exercise needs it.
func exerciseNotices(place folder.Folder) []string {
	started, err := place.Exercise()
	if err != nil { // the command itself has reported any damage
		return nil
	}
	tree, err := place.Open()
	if err != nil {
		return nil
	}
	defer tree.Close()
	if started != nil {
		return readOnlyNotices(place, started, tree)
	}
	task, _ := tree.ReadStart(taskFile, submission.MaxFileBytes) // most folders have none
	if strings.Contains(course.Text(string(task)), goalsHeading) {
		return []string{"this folder has an exercise's " + taskFile + " but not its lab, so the account began empty. " +
			"`tfdojo lab reset ID` gives it that lab."}
	}
	return nil
}

func readOnlyNotices(place folder.Folder, started *folder.Exercise, tree *folder.Tree) []string {
	var notices []string
	restore := fmt.Sprintf("`%s` writes it again.", restartCommand(place, started))
	for _, name := range slices.Sorted(maps.Keys(started.ReadOnly)) {
		content, err := tree.ReadStart(name, 2*submission.MaxFileBytes)
		var fault string
		switch {
		case errors.Is(err, fs.ErrNotExist):
			fault = "it is missing. The lab and `check` use the original, and " + restore
		case err != nil || !course.Resaved(string(content), started.ReadOnly[name]):
			fault = "your change to it is refused: the lab and `check` use the original. Move yours away, and " + restore
		default:
			continue
		}
		notices = append(notices, fromHere(place, name)+" is read-only in this exercise, and "+fault)
	}
	return notices
}

func restartCommand(place folder.Folder, started *folder.Exercise) string {
	return "tfdojo start " + started.ID + " " + shellWord(fromHere(place, ".")) + courseFlags{}.orThoseOf(started).asTyped()
}

// passingNotices are about one command.
func passingNotices(place folder.Folder, outcome *folder.Outcome) []string {
	var notices []string
	add := func(names []string, format string) {
		if len(names) > 0 {
			notices = append(notices, fmt.Sprintf(format, listFromHere(place, names)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outcome.Refused)) {
		if reason := outcome.Refused[name]; !mentionsRefusal(string(outcome.Output), reason) {
			notices = append(notices, fmt.Sprintf("%s could not be read: %s.", fromHere(place, name), reason))
		}
	}
	add(outcome.Edited, "%s changed while the prompt waited. The command went on with the files as they were when it began.")
	add(outcome.Tampered, "the change to %s was refused: that is read-only in this exercise, and is as it was.")
	var overtaken []string
	for _, change := range outcome.Overtaken {
		overtaken = append(overtaken, change.Name)
	}
	add(overtaken, "your real files have changed, and so replace the lab's copy of %s.")
	if outcome.Backup != "" {
		notices = append(notices, "what the lab had is in "+outcome.Backup+".")
	}
	add(outcome.Locks, "the lab has changed its copy of %s. Your real lock file is never changed.")
	made := slices.DeleteFunc(slices.Clone(outcome.Made), isTerraform)
	add(made, "made in the lab, and not in your folder: %s. `tfdojo lab save FILE` puts one there.")
	return notices
}

// mentionsRefusal allows for Terraform's wrapped, framed and coloured lines.
func mentionsRefusal(output, reason string) bool {
	squeeze := strings.NewReplacer(" ", "", "\n", "", "│", "")
	return strings.Contains(squeeze.Replace(escapeCode.ReplaceAllString(output, "")), squeeze.Replace(reason))
}

// ungradedNotices say what a learner may take for a part of the answer in dir, though it is not.
func ungradedNotices(dir, id string) []string {
	place, err := folder.At(dir)
	if err != nil {
		return nil
	}
	var notices []string
	if started, _ := place.Exercise(); started != nil && started.ID != id { // Differences reports any damage
		notices = append(notices, fmt.Sprintf("%s was started for the exercise %s, not %s.", dir, started.ID, id))
	}
	differences, err := place.Differences()
	if err != nil {
		return append(notices, "the lab plays no part in grading, but "+err.Error())
	}
	differences = slices.DeleteFunc(differences, func(d folder.Difference) bool { return d.Kind == folder.Generated })
	if len(differences) > 0 {
		notices = append(notices, fmt.Sprintf("your real files were graded, and the lab differs from them: %s.\n        In %s, %s",
			listDifferences(place, differences), dir, copyRemedy))
	}
	return notices
}
