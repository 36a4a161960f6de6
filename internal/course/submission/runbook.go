package submission

import "github.com/tfdojo/tfdojo/internal/course"

// Typed is a command that the learner ran at the console.
type Typed struct {
	Command string   `json:"command"`
	Answers []string `json:"answers"`
	// Files are the draft as the command found it. They are nil if that is not known.
	Files course.Files `json:"files"`
}

// Runbook is a runbook that was written from console work.
type Runbook struct {
	Text string `json:"text"`
	// Edits names the files that it writes, as the learner did between the commands.
	Edits []string `json:"edits"`
	// DroppedOwn means that commands which the learner had written in it are left out.
	DroppedOwn bool `json:"dropped_own"`
}
