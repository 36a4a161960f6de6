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
	// sh always reads backslashes, and prints a -e like any other word.
	end := "\n"
	escapes := sh.dash
	letters := "neE"
	if sh.dash {
		letters = "n"
	}
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], letters) == "" {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(args[0], "e")
		args = args[1:]
	}
	output := strings.Join(args, " ") + end
	if escapes {
		output, _, _ = expand.Format(nil, "%b", []string{output})
	}
	return sh.print(output)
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
	var output strings.Builder
	for rest, first := args[1:], true; first || len(rest) > 0; first = false {
		part, used, err := expand.Format(nil, args[0], rest)
		if err != nil {
			return sh.notSimulated("the printf format %q", args[0])
		}
		output.WriteString(part)
		if used == 0 {
			break
		}
		rest = rest[used:]
	}
	if variable != "" {
		sh.setString(variable, output.String())
		return 0
	}
	return sh.print(output.String())
}

// readLine takes one line and no more, since the next command shares the input.
func (sh *interpreter) readLine(end byte) (line string, complete bool) {
	var taken []byte
	for next := make([]byte, 1); ; taken = append(taken, next[0]) {
		if n, _ := sh.streams.stdin().Read(next); n == 0 || next[0] == end {
			return string(taken), n > 0
		}
	}
}

func (sh *interpreter) read(args []string) int {
	options, ok := sh.process(append([]string{"read"}, args...)).Options("r s p= a= d=")
	if !ok {
		return 2
	}
	if sh.terminal {
		io.WriteString(sh.streams.writer(2), options.Value("p"))
	}
	end := byte('\n')
	if options.Has("d") {
		end = (options.Value("d") + "\x00")[0]
	}
	line, complete := sh.readLine(end)
	names := options.Operands
	switch {
	case options.Has("a"):
		sh.expanded(sh.Set(options.Value("a"), list(expand.ReadFields(sh.expansion(), line, -1, options.Has("r")))))
	case len(names) == 0:
		sh.setString("REPLY", line)
	default:
		fields := expand.ReadFields(sh.expansion(), line, len(names), options.Has("r"))
		fields = append(fields, make([]string, len(names))...)
		for i, name := range names {
			sh.setString(name, fields[i])
		}
	}
	return statusOf(complete)
}

func (sh *interpreter) mapfile(args []string) int {
	if len(args) != 2 || args[0] != "-t" {
		return sh.notSimulated("mapfile, except as mapfile -t NAME")
	}
	var lines []string
	for complete := true; complete; {
		var line string
		line, complete = sh.readLine('\n')
		if complete || line != "" {
			lines = append(lines, line)
		}
	}
	sh.expanded(sh.Set(args[1], list(lines)))
	return 0
}
