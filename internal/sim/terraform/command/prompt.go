package command

import (
	"errors"
	"io"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
)

// ask prints a question and reads the answer.
func (r *run) ask(question, description string) (string, error) {
	r.record.Prompts = append(r.record.Prompts, question)
	r.printf("%s\n", r.paint(render.Bold, question))
	if description != "" {
		r.printf("  %s\n\n", strings.ReplaceAll(description, "\n", "\n  "))
	}
	r.printf("  %s ", r.paint(render.Bold, "Enter a value:"))
	if r.Asking != nil {
		soFar := r.record
		soFar.Dir = r.Dir
		r.Asking(&soFar)
	}
	answer, err := r.readLine()
	if r.Asking != nil {
		r.Asking(nil)
	}
	switch {
	case err == nil:
		r.printf("\n")
	case errors.Is(err, ErrInterrupted):
		r.input = false
		r.printf(
			"Interrupt received.\nPlease wait for Terraform to exit or data loss may occur.\nGracefully shutting " +
				"down...\n")
	}
	return answer, err
}

// readLine takes no more than one line, since the rest of the input belongs to later prompts and commands.
func (r *run) readLine() (string, error) {
	var line []byte
	next := make([]byte, 1)
	for {
		_, err := io.ReadFull(r.Stdin, next)
		if err != nil && len(line) == 0 {
			return "", err
		}
		ended := err != nil || next[0] == '\n' // a last line needs no newline
		if ended {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
		line = append(line, next[0])
	}
}
