package tools

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func lineTools() shell.Commands {
	return shell.Commands{
		"cat":   tool("n", cat),
		"cut":   tool("d|delimiter= f|fields= c|characters=", cut),
		"head":  countShorthand(tool("n|lines= c|bytes=", head)),
		"paste": tool("s d=", paste),
		"seq":   tool("+s=", seq),
		"sort":  tool("r|reverse n|numeric-sort u|unique z|zero-terminated", sortLines),
		"tac":   tool("", func(c *call) { all := c.inputLines(); slices.Reverse(all); c.printLines(all) }),
		"tail":  countShorthand(tool("n|lines= c|bytes=", tail)),
		"tee":   tool("a|append", tee),
		"tr":    tool("+d|delete s|squeeze-repeats", tr),
		"uniq":  tool("c|count d|repeated", uniq),
		"wc":    tool("l|lines w|words c|bytes", wc),
		"yes":   tool("", yes),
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

func (c *call) units(content string) []string {
	if c.Has("c") {
		return strings.Split(content, "")
	}
	return slices.Collect(strings.Lines(content))
}

func head(c *call) {
	count, _ := c.count()
	if len(c.Operands) == 0 && !c.Has("c") { // the input may have no end
		for input := bufio.NewReader(c.Stdin); count > 0; count-- {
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
		for i, count := range []int{strings.Count(content, "\n"), len(strings.Fields(content)), len(content)} {
			if everything || c.Has("lwc"[i:i+1]) {
				counts = append(counts, strconv.Itoa(count))
			}
		}
		if name != "-" {
			counts = append(counts, name)
		}
		c.Printf("%s\n", strings.Join(counts, " "))
	})
}

func sortLines(c *call) {
	var all []string
	if c.Has("z") {
		c.each(c.Operands, func(_, content string) { all = append(all, nulSeparated(content)...) })
	} else {
		all = c.inputLines()
	}
	slices.Sort(all)
	if c.Has("n") {
		leading := func(line string) (number float64) {
			_, _ = fmt.Sscan(line, &number) // a line with no number counts as 0
			return number
		}
		slices.SortStableFunc(all, func(a, b string) int { return cmp.Compare(leading(a), leading(b)) })
	}
	if c.Has("u") {
		all = slices.Compact(all)
	}
	if c.Has("r") {
		slices.Reverse(all)
	}
	if c.Has("z") && len(all) > 0 {
		c.Printf("%s\x00", strings.Join(all, "\x00"))
		return
	}
	c.printLines(all)
}

func nulSeparated(text string) []string {
	return strings.FieldsFunc(text, func(char rune) bool { return char == 0 })
}

func uniq(c *call) {
	for all := c.inputLines(); len(all) > 0; {
		run := 1
		for run < len(all) && all[run] == all[0] {
			run++
		}
		switch {
		case c.Has("d") && run == 1:
		case c.Has("c"):
			c.Printf("%7d %s\n", run, all[0])
		default:
			c.Printf("%s\n", all[0])
		}
		all = all[run:]
	}
}

func paste(c *call) {
	if !c.Has("s") {
		c.unsupported("paste without -s")
		return
	}
	c.Printf("%s\n", strings.Join(c.inputLines(), cmp.Or(c.Value("d"), "\t")))
}

func cut(c *call) {
	list := c.Value("c")
	separator := ""
	if c.Has("f") {
		list = c.Value("f")
		separator = cmp.Or(c.Value("d"), "\t")
	}
	if list == "" || strings.Trim(list, "0123456789,-") != "" {
		c.fail("you must specify a list of characters or fields")
		return
	}
	for _, line := range c.inputLines() {
		var kept []string
		for i, field := range strings.Split(line, separator) {
			if listed(list, i+1) || !strings.Contains(line, separator) {
				kept = append(kept, field)
			}
		}
		c.Printf("%s\n", strings.Join(kept, separator))
	}
}

// listed reports whether a list such as 1,3-5,7- has position.
func listed(list string, position int) bool {
	for span := range strings.SplitSeq(list, ",") {
		first, last, isRange := strings.Cut(span, "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		if position == from || isRange && position >= from && position <= cmp.Or(to, math.MaxInt) {
			return true
		}
	}
	return false
}

func tr(c *call) {
	if !c.needs(1) {
		return
	}
	from := characterSet(c.Operands[0])
	to := characterSet(c.Operands[len(c.Operands)-1])
	c.each(nil, func(_, content string) {
		var output []rune
		for _, char := range content {
			if at := slices.Index(from, char); at >= 0 && c.Has("d") {
				continue
			} else if at >= 0 && len(to) > 0 {
				char = to[min(at, len(to)-1)]
			}
			if !c.Has("s") || len(output) == 0 || output[len(output)-1] != char || !slices.Contains(to, char) {
				output = append(output, char)
			}
		}
		c.Printf("%s", string(output))
	})
}

func characterSet(spec string) (set []rune) {
	chars := []rune(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\0`, "\x00", `\\`, `\`,
		"[:upper:]", "A-Z", "[:lower:]", "a-z", "[:digit:]", "0-9", "[:alpha:]", "A-Za-z", "[:alnum:]", "0-9A-Za-z",
		"[:space:]", " \t\r\n", "[:blank:]", " \t").Replace(spec))
	for i := 0; i < len(chars); i++ {
		first := chars[i]
		last := chars[i]
		if i+2 < len(chars) && chars[i+1] == '-' {
			last = chars[i+2]
			i = i + 2
		}
		for char := first; char <= last; char++ {
			set = append(set, char)
		}
	}
	return set
}

func seq(c *call) {
	var numbers []int
	for _, operand := range c.Operands {
		number, err := strconv.Atoi(operand)
		if err != nil {
			c.unsupported("seq with %q", operand)
			return
		}
		numbers = append(numbers, number)
	}
	if !c.needs(1) {
		return
	}
	next := 1
	step := 1
	last := numbers[len(numbers)-1]
	if len(numbers) > 1 {
		next = numbers[0]
	}
	if len(numbers) > 2 {
		step = numbers[1]
	}
	var all []string
	for ; (step > 0 && next <= last || step < 0 && next >= last) && c.Sim().Step(); next += step {
		all = append(all, strconv.Itoa(next))
	}
	if len(all) > 0 {
		c.Printf("%s\n", strings.Join(all, cmp.Or(c.Value("s"), "\n")))
	}
}

func yes(c *call) {
	block := strings.Repeat(cmp.Or(strings.Join(c.Operands, " "), "y")+"\n", 64)
	for c.Sim().Step() {
		if _, err := io.WriteString(c.Stdout, block); err != nil {
			break
		}
	}
	c.status = 141
}
