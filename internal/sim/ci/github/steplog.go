package github

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxLog = 256 << 10

// stepLog keeps the start of a step's output.
type stepLog struct{ text strings.Builder }

func (l *stepLog) Write(data []byte) (int, error) {
	if room := maxLog - l.text.Len(); room >= len(data) {
		l.text.Write(data)
	} else if room >= 0 {
		l.text.Write(data[:room])
		l.text.WriteString("\nThe lab keeps no more of this step's log.\n")
	}
	return len(data), nil
}

// logf writes a line of the runner's own, even after a prompt that did not end its line.
func (x *execution) logf(format string, args ...any) {
	if text := x.log.text.String(); text != "" && !strings.HasSuffix(text, "\n") {
		format = "\n" + format
	}
	fmt.Fprintf(x.log, format+"\n", args...)
}

func (x *execution) fail(format string, args ...any) int {
	x.logf("Error: "+format, args...)
	return 1
}

func (x *execution) mask(secret string) {
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if line != "" {
			x.masks = append(x.masks, line)
		}
	}
	slices.SortStableFunc(x.masks, func(a, b string) int { return len(b) - len(a) })
}

func (x *execution) redact(text string) string {
	for _, secret := range x.masks {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// colours matches the escape codes that GitHub's log viewer draws rather than shows.
var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// readLog obeys the ::commands in the step's output, and returns the log as GitHub shows it.
func (x *execution) readLog() string {
	var shown strings.Builder
	for line := range strings.Lines(colours.ReplaceAllString(x.log.text.String(), "")) {
		line = x.workflowCommand(line)
		shown.WriteString(x.redact(line))
	}
	return strings.ToValidUTF8(shown.String(), "\uFFFD")
}

// workflowCommand obeys a line such as ::add-mask::TEXT, and returns what the log shows for it. Any other line is shown as it is.
func (x *execution) workflowCommand(line string) string {
	rest, marked := strings.CutPrefix(strings.TrimSpace(line), "::")
	head, message, closed := strings.Cut(rest, "::")
	if !marked || !closed {
		return line
	}
	command, parameters, _ := strings.Cut(head, " ")
	message = strings.NewReplacer("%0A", "\n", "%0D", "\r", "%25", "%").Replace(message)
	switch command {
	case "error", "warning", "notice":
		return strings.ToUpper(command[:1]) + command[1:] + ": " + message + "\n"
	case "group":
		return message + "\n"
	case "endgroup", "debug":
		return ""
	case "add-mask":
		x.mask(message)
		return ""
	case "set-output":
		x.step.Outputs[strings.TrimPrefix(parameters, "name=")] = message
		return "Warning: The set-output command is deprecated. Write to $GITHUB_OUTPUT instead.\n"
	}
	return line
}
