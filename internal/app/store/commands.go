package store

import (
	"maps"
	"slices"
	"strings"
)

// Limits on a console's history. The oldest commands and output go first.
const (
	MaxConsoleCommands = 200
	MaxConsoleOutput   = 256 << 10
	// MaxCommandOutput keeps one flood from pushing out all that came before it.
	MaxCommandOutput = 64 << 10
	maxConsoleFiles  = 2 << 20
)

// Command is one line of a console's history.
type Command struct {
	Command string `json:"command"`
	Output  string `json:"output"`
	Exit    int    `json:"exit"`
	// Dir is the folder that its prompt showed.
	Dir string `json:"dir,omitempty"`
	// Answers and Files let a runbook repeat it. Files are the draft that it found, or nil if FilesAt gives the same.
	Answers []string `json:"answers,omitempty"`
	Files   Files    `json:"files,omitzero"`
}

// History is a console's commands, oldest first.
type History []Command

// Add returns h with a command at its end.
func (h History) Add(command Command) History {
	if earlier := h.FilesAt(len(h) - 1); earlier != nil && maps.Equal(earlier, command.Files) {
		command.Files = nil
	}
	return append(h, command)
}

// FilesAt returns the draft that a command found, or nil if that was not kept.
func (h History) FilesAt(index int) Files {
	for _, command := range slices.Backward(h[:index+1]) {
		if command.Files != nil {
			return command.Files
		}
	}
	return nil
}

func (h History) trimmed() History {
	first := len(h)
	room := maxConsoleFiles
	for first > 0 && len(h)-first < MaxConsoleCommands && room >= 0 {
		first--
		for _, text := range h[first].Files {
			room -= len(text)
		}
	}
	kept := slices.Clone(h[first:])
	if len(kept) > 0 {
		kept[0].Files = h.FilesAt(first)
	}
	room = MaxConsoleOutput
	for index := range slices.Backward(kept) {
		kept[index].Output = ending(kept[index].Output, min(room, MaxCommandOutput))
		room -= len(kept[index].Output)
	}
	return kept
}

const cutNote = "tfdojo: the start of this output was not kept\n"

// ending returns as many of the last lines of output as fit in size bytes.
func ending(output string, size int) string {
	if len(output) <= size {
		return output
	}
	if size < len(cutNote) {
		return ""
	}
	_, lines, _ := strings.Cut(output[len(output)-size+len(cutNote):], "\n")
	return cutNote + lines
}
