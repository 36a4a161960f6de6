package worker

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// drafted picks the lab's copy of the draft from its files.
func drafted(world *lab.World, files course.Files) course.Files {
	copies := maps.Clone(files)
	maps.DeleteFunc(copies, func(name, _ string) bool { return !world.Drafted(name) })
	return copies
}

// asHeld keeps the lab's own bytes where only normalising tells them from the draft's, as after printf.
func asHeld(draft, held course.Files) course.Files {
	files := maps.Clone(draft)
	for name, text := range draft {
		if own, found := held[name]; found && own != text && submission.IsText(own) && course.Text(own) == text {
			files[name] = own
		}
	}
	return files
}

// withEdits lays over a replayed step's files what the editor has changed since the lab saw the draft.
func withEdits(replayed, seen, draft course.Files) (files course.Files, notes []string) {
	files = maps.Clone(replayed)
	for _, name := range course.Changed(seen, draft) {
		if course.Text(replayed[name]) != seen[name] {
			notes = append(notes, name+" is now as in the editor, and no longer as the replayed step had it.")
		}
		course.CopyFile(files, draft, name)
	}
	return files, notes
}

// adopt adds to draft each of the learner's files in the lab that it can hold. It gives the reason for each that it cannot.
func adopt(world *lab.World, draft course.Files) (files course.Files, left map[string]string) {
	files = maps.Clone(draft)
	left = map[string]string{}
	all := world.Files()
	for _, name := range course.Names(all) {
		if _, known := files[name]; known {
			continue
		}
		files[name] = all[name]
		if reason := unfit(files, name); reason != "" {
			delete(files, name)
			left[name] = reason
		}
	}
	for _, name := range world.Links() {
		left[name] = "It is a symbolic link."
	}
	// From now on a new file is the draft's, and goes when the learner deletes it there.
	world.Draft = slices.Sorted(maps.Keys(files))
	return files, left
}

// unfit says why a draft cannot be files, of which name has changed. It is empty if it can.
func unfit(files course.Files, name string) string {
	if !submission.IsText(files[name]) {
		return "It is not UTF-8 text."
	}
	if refusal := submission.Screen(files); refusal != nil {
		return refusal.Detail
	}
	return ""
}

// refuseChanges says why a command may not change the draft from before to after. It is empty if it may.
func refuseChanges(exercise *grade.Exercise, before, after course.Files) string {
	if exercise != nil {
		if locked := exercise.ChangedReadOnly(before, after); len(locked) > 0 {
			return locked[0] + " is read-only, so this whole command was undone."
		}
	}
	for _, name := range course.Changed(before, after) {
		if _, kept := after[name]; !kept {
			continue
		}
		if reason := unfit(after, name); reason != "" {
			return fmt.Sprintf("the editor could not hold %s, so this whole command was undone. %s", name, reason)
		}
	}
	return ""
}

const maxLeftNotes = 3

// leftNotes tells of the files that stay in the lab, except those that were there before the command.
func leftNotes(left map[string]string, before course.Files, links []string) (notes []string) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(left)), func(name string) bool {
		_, old := before[name]
		return old || slices.Contains(links, name)
	})
	for _, name := range names[:min(len(names), maxLeftNotes)] {
		notes = append(notes, fmt.Sprintf("%.200q stays in the lab, where Check and Download do not see it. %s", name, left[name]))
	}
	if more := len(names) - maxLeftNotes; more > 0 {
		notes = append(notes, fmt.Sprintf("so do %d more files.", more))
	}
	return notes
}
