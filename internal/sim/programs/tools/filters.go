package tools

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// filterTools rearrange or rewrite the lines of their input.
func filterTools() shell.Commands {
	return shell.Commands{
		"cut":   tool(cut, shell.Valued("d", "delimiter"), shell.Valued("f", "fields"), shell.Valued("c", "characters")),
		"paste": tool(paste, shell.Flag("s"), shell.Valued("d")),
		"sort": tool(sortLines,
			shell.Flag("r", "reverse"),
			shell.Flag("n", "numeric-sort"),
			shell.Flag("u", "unique"),
			shell.Flag("z", "zero-terminated"),
		),
		"tr":   leadingOptionsTool(tr, shell.Flag("d", "delete"), shell.Flag("s", "squeeze-repeats")),
		"uniq": tool(uniq, shell.Flag("c", "count"), shell.Flag("d", "repeated")),
	}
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
	content, ok := c.read("-")
	if !ok {
		return
	}
	var output []rune
	for _, char := range content {
		at := slices.Index(from, char)
		if at >= 0 && c.Has("d") {
			continue
		}
		if at >= 0 && len(to) > 0 {
			char = to[min(at, len(to)-1)]
		}
		repeated := len(output) > 0 && output[len(output)-1] == char
		if repeated && c.Has("s") && slices.Contains(to, char) {
			continue
		}
		output = append(output, char)
	}
	c.Printf("%s", string(output))
}

// characterNames spells out the escapes and the classes in a set of tr.
var characterNames = strings.NewReplacer(
	`\n`, "\n",
	`\t`, "\t",
	`\r`, "\r",
	`\0`, "\x00",
	`\\`, `\`,
	"[:upper:]", "A-Z",
	"[:lower:]", "a-z",
	"[:digit:]", "0-9",
	"[:alpha:]", "A-Za-z",
	"[:alnum:]", "0-9A-Za-z",
	"[:space:]", " \t\r\n",
	"[:blank:]", " \t",
)

func characterSet(spec string) (set []rune) {
	chars := []rune(characterNames.Replace(spec))
	for len(chars) > 0 {
		if len(chars) < 3 || chars[1] != '-' {
			set = append(set, chars[0])
			chars = chars[1:]
			continue
		}
		for char := chars[0]; char <= chars[2]; char++ {
			set = append(set, char)
		}
		chars = chars[3:]
	}
	return set
}
