package github

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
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

// say writes a line of the runner's own, even after a prompt that did not end its line.
func (x *execution) say(format string, args ...any) {
	if text := x.log.text.String(); text != "" && !strings.HasSuffix(text, "\n") {
		format = "\n" + format
	}
	fmt.Fprintf(x.log, format+"\n", args...)
}

func (x *execution) fail(format string, args ...any) int {
	x.say("Error: "+format, args...)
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

func (x *execution) hide(text string) string {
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
		rest, marked := strings.CutPrefix(strings.TrimSpace(line), "::")
		head, message, closed := strings.Cut(rest, "::")
		if command, parameters, _ := strings.Cut(head, " "); marked && closed {
			message = strings.NewReplacer("%0A", "\n", "%0D", "\r", "%25", "%").Replace(message)
			switch command {
			case "error", "warning", "notice":
				line = strings.ToUpper(command[:1]) + command[1:] + ": " + message + "\n"
			case "group":
				line = message + "\n"
			case "endgroup", "debug":
				line = ""
			case "add-mask":
				x.mask(message)
				line = ""
			case "set-output":
				x.step.Outputs[strings.TrimPrefix(parameters, "name=")] = message
				line = "Warning: The set-output command is deprecated. Write to $GITHUB_OUTPUT instead.\n"
			}
		}
		shown.WriteString(x.hide(line))
	}
	return strings.ToValidUTF8(shown.String(), "\uFFFD")
}

// openCommandFiles gives a step the empty files through which it talks to the runner.
func (x *execution) openCommandFiles(p *shell.Process) (err error) {
	for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		p.Env[name] = path.Join(x.temp(), strings.ToLower(name))
		err = cmp.Or(err, x.disk.Put(p.Env[name], ""))
	}
	return err
}

func (x *execution) readCommandFiles(p *shell.Process) error {
	read := func(name string) string {
		data, _ := x.disk.ReadFile(p.Env[name]) // A step may remove the file, which then says nothing.
		return string(data)
	}
	x.job.Summary += x.hide(read("GITHUB_STEP_SUMMARY"))
	for dir := range strings.Lines(read("GITHUB_PATH")) {
		x.pathPrefix = strings.TrimSpace(dir) + ":" + x.pathPrefix
	}
	return cmp.Or(readPairs("output", read("GITHUB_OUTPUT"), x.step.Outputs), readPairs("env", read("GITHUB_ENV"), x.env))
}

// readPairs reads lines of name=value, and values between name<<END and END.
func readPairs(kind, text string, into map[string]string) error {
	for lines := strings.Split(text, "\n"); len(lines) > 0; lines = lines[1:] {
		name, value, simple := strings.Cut(lines[0], "=")
		long, end, delimited := strings.Cut(lines[0], "<<")
		switch {
		case lines[0] == "":
		case simple && (!delimited || len(name) < len(long)):
			into[name] = value
		case !delimited:
			return fmt.Errorf("unable to process file command '%s': invalid format '%s'; a value of several lines needs name<<DELIMITER", kind, lines[0])
		default:
			length := slices.Index(lines[1:], end)
			if length < 0 {
				return fmt.Errorf("unable to process file command '%s': matching delimiter not found '%s'", kind, end)
			}
			into[long] = strings.Join(lines[1:1+length], "\n")
			lines = lines[1+length:]
		}
	}
	return nil
}
