package shell

import (
	"errors"
	"io"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (sh *interpreter) print(output string) int {
	_, err := io.WriteString(sh.streams.writer(1), output)
	switch {
	case errors.Is(err, errBrokenPipe):
		sh.exit(statusPipeGone)
	case err != nil:
		return sh.complain("write error: %s", vfs.Reason(err))
	}
	return 0
}

func (sh *interpreter) echo(args []string) int {
	end := "\n"
	// dash always reads backslashes, and prints a -e like any other word.
	escapes := sh.dash
	for len(args) > 0 && sh.isEchoOption(args[0]) {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		if strings.Contains(args[0], "e") {
			escapes = true
		}
		args = args[1:]
	}
	output := strings.Join(args, " ") + end
	if escapes {
		output, _, _ = expand.Format(nil, "%b", []string{output})
	}
	return sh.print(output)
}

func (sh *interpreter) isEchoOption(arg string) bool {
	letters, isOption := strings.CutPrefix(arg, "-")
	if !isOption || letters == "" {
		return false
	}
	if sh.dash {
		return strings.Trim(letters, "n") == ""
	}
	return strings.Trim(letters, "neE") == ""
}

func (sh *interpreter) printf(args []string) int {
	variable := ""
	if len(args) > 2 && args[0] == "-v" && !sh.dash {
		variable = args[1]
		args = args[2:]
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return sh.complain("printf: usage: printf format [arguments]")
	}
	format := args[0]
	values := args[1:]
	var output strings.Builder
	for { // the format is used again until the values run out
		part, used, err := expand.Format(nil, format, values)
		if err != nil {
			return sh.notSimulated("the printf format %q", format)
		}
		output.WriteString(part)
		values = values[used:]
		if used == 0 || len(values) == 0 {
			break
		}
	}
	if variable != "" {
		sh.setString(variable, output.String())
		return 0
	}
	return sh.print(output.String())
}
