package course

import (
	"slices"
	"strings"
)

func renderTask(file, source string) *Task {
	job, debrief, debriefLine := cutDebrief(source)
	first := parse(file, job, 1)
	second := parse(file, debrief, debriefLine)
	task := &Task{
		Markdown:        job,
		HTML:            first.html(first.root),
		DebriefMarkdown: strings.TrimSpace(debrief),
		Debrief:         second.html(second.root),
	}
	task.Text = first.words(first.root)
	first.survey(&task.Prose)
	second.survey(&task.Prose)
	return task
}

// cutDebrief cuts a task at the heading "## Debrief", however that is spaced: one that was missed would show the answer.
func cutDebrief(source string) (job, debrief string, debriefLine int) {
	lines := strings.Split(source, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return slices.Equal(strings.Fields(line), []string{"##", "Debrief"})
	})
	if at < 0 {
		return source, "", len(lines)
	}
	return strings.Join(lines[:at], "\n"), strings.Join(lines[at+1:], "\n"), at + 2
}
