package worker

import (
	"fmt"
	"strings"
)

// maxShownBytes is how much of one command's output reaches a page.
const maxShownBytes = 256 << 10

// shorten fits output on a page: first by leaving out lines that repeat, and then by keeping the end.
func shorten(output string) string {
	if len(output) > maxShownBytes {
		output = collapse(output)
	}
	if extra := len(output) - maxShownBytes; extra > 0 {
		return "tfdojo: only the end of the output is shown\n" + strings.ToValidUTF8(output[extra:], "")
	}
	return output
}

const maxRepeats = 10

func collapse(output string) string {
	var short strings.Builder
	last := ""
	count := 0
	endRun := func() {
		if count > maxRepeats {
			fmt.Fprintf(&short, "tfdojo: that line came %d more times\n", count-maxRepeats)
		}
	}
	for line := range strings.Lines(output) {
		if line != last {
			endRun()
			last = line
			count = 0
		}
		count++
		if count <= maxRepeats {
			short.WriteString(line)
		}
	}
	endRun()
	return short.String()
}

// withNotes adds the lab's own remarks to a command's output.
func withNotes(output string, notes ...string) string {
	if len(notes) > 0 && output != "" && !strings.HasSuffix(output, "\n") {
		output += "\n"
	}
	for _, note := range notes {
		output += "tfdojo: " + note + "\n"
	}
	return output
}
