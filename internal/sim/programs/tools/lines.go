package tools

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// lineTools pass on their input, or a part of it, or count it.
func lineTools() shell.Commands {
	counts := []shell.Option{shell.Valued("n", "lines"), shell.Valued("c", "bytes")}
	return shell.Commands{
		"cat":  tool(cat, shell.Flag("n")),
		"head": countShorthand(tool(head, counts...)),
		"tac":  tool(tac),
		"tail": countShorthand(tool(tail, counts...)),
		"tee":  tool(tee, shell.Flag("a", "append")),
		"wc":   tool(wc, shell.Flag("l", "lines"), shell.Flag("w", "words"), shell.Flag("c", "bytes")),
	}
}

func cat(c *call) {
	if c.Has("n") {
		for i, line := range c.inputLines() {
			c.Printf("%6d\t%s\n", i+1, line)
		}
		return
	}
	c.each(c.Operands, func(_, content string) {
		_, err := io.WriteString(c.Stdout, content)
		c.check(err, "write error")
	})
}

func tac(c *call) {
	all := c.inputLines()
	slices.Reverse(all)
	c.printLines(all)
}

func tee(c *call) {
	outputs := []io.Writer{c.Stdout}
	for _, name := range c.Operands {
		if output, err := c.Create(name, c.Has("a")); c.check(err, name) {
			outputs = append(outputs, output)
		}
	}
	_, err := io.CopyBuffer(io.MultiWriter(outputs...), c.Stdin, make([]byte, 4096))
	c.check(err, "write error")
}

// countShorthand reads -5 as -n 5.
func countShorthand(command shell.Command) shell.Command {
	return func(p *shell.Process) int {
		if len(p.Args) > 1 && strings.HasPrefix(p.Args[1], "-") {
			if _, err := strconv.Atoi(p.Args[1]); err == nil {
				p.Args[1] = "-n" + p.Args[1][1:]
			}
		}
		return command(p)
	}
}

// count is the -n or -c of head and tail.
func (c *call) count() (count int, spelled string) {
	spelled = cmp.Or(c.Value("c"), c.Value("n"), "10")
	count, err := strconv.Atoi(spelled)
	if err != nil || count < 0 {
		c.unsupported("%s with the count %s", c.Args[0], spelled)
	}
	return max(count, 0), spelled
}

// units are what head and tail count: characters with -c, and otherwise lines.
func (c *call) units(content string) []string {
	if c.Has("c") {
		return strings.Split(content, "")
	}
	return slices.Collect(strings.Lines(content))
}

func head(c *call) {
	count, _ := c.count()
	if len(c.Operands) == 0 && !c.Has("c") { // the input may have no end
		input := bufio.NewReader(c.Stdin)
		for range count {
			line, err := input.ReadString('\n')
			c.Printf("%s", line)
			if err != nil {
				break
			}
		}
		return
	}
	c.each(c.Operands, func(_, content string) {
		units := c.units(content)
		c.Printf("%s", strings.Join(units[:min(count, len(units))], ""))
	})
}

func tail(c *call) {
	count, spelled := c.count()
	c.each(c.Operands, func(_, content string) {
		units := c.units(content)
		from := len(units) - count
		if spelled[0] == '+' {
			from = min(count-1, len(units))
		}
		c.Printf("%s", strings.Join(units[max(from, 0):], ""))
	})
}

func wc(c *call) {
	everything := !c.Has("l") && !c.Has("w") && !c.Has("c")
	c.each(c.Operands, func(name, content string) {
		var counts []string
		if everything || c.Has("l") {
			counts = append(counts, strconv.Itoa(strings.Count(content, "\n")))
		}
		if everything || c.Has("w") {
			counts = append(counts, strconv.Itoa(len(strings.Fields(content))))
		}
		if everything || c.Has("c") {
			counts = append(counts, strconv.Itoa(len(content)))
		}
		if name != "-" {
			counts = append(counts, name)
		}
		c.Printf("%s\n", strings.Join(counts, " "))
	})
}
