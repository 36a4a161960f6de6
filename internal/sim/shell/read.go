package shell

import (
	"cmp"
	"io"

	"mvdan.cc/sh/v3/expand"
)

// readLine takes one line and no more, since the next command shares the input.
func (sh *interpreter) readLine(end byte) (line string, complete bool) {
	var taken []byte
	next := make([]byte, 1)
	for {
		n, _ := sh.streams.stdin().Read(next)
		if n == 0 || next[0] == end {
			return string(taken), n > 0
		}
		taken = append(taken, next[0])
	}
}

func (sh *interpreter) read(args []string) int {
	p := sh.process(append([]string{"read"}, args...))
	options, ok := p.ParseOptions(Flag("r"), Flag("s"), Valued("p"), Valued("a"), Valued("d"))
	if !ok {
		return 2
	}
	if sh.terminal {
		io.WriteString(sh.streams.writer(2), options.Value("p"))
	}
	end := byte('\n')
	if options.Has("d") {
		end = cmp.Or(options.Value("d"), "\x00")[0]
	}
	line, complete := sh.readLine(end)
	names := options.Operands
	raw := options.Has("r")
	switch {
	case options.Has("a"):
		sh.setList(options.Value("a"), expand.ReadFields(sh.expansion(), line, -1, raw))
	case len(names) == 0:
		sh.setString("REPLY", line)
	default:
		values := make([]string, len(names)) // names beyond the last field become empty
		copy(values, expand.ReadFields(sh.expansion(), line, len(names), raw))
		for i, name := range names {
			sh.setString(name, values[i])
		}
	}
	return statusOf(complete)
}

func (sh *interpreter) mapfile(args []string) int {
	if len(args) != 2 || args[0] != "-t" {
		return sh.notSimulated("mapfile, except as mapfile -t NAME")
	}
	var lines []string
	for {
		line, complete := sh.readLine('\n')
		if complete || line != "" {
			lines = append(lines, line)
		}
		if !complete {
			break
		}
	}
	sh.setList(args[1], lines)
	return 0
}
