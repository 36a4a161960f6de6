package tools

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// generatorTools are those that make output from no input.
func generatorTools() shell.Commands {
	return shell.Commands{
		"expr":    expr,
		"seq":     leadingOptionsTool(seq, shell.Valued("s")),
		"uuidgen": tool(uuidgen),
		"yes":     tool(yes),
	}
}

// expr does the one sum that older scripts count with.
func expr(p *shell.Process) int {
	result, ok := calculate(p.Args[1:])
	if !ok {
		return p.NotSimulated("expr, except to add, subtract or multiply two numbers")
	}
	p.Printf("%d\n", result)
	if result == 0 {
		return 1
	}
	return 0
}

func calculate(words []string) (result int, ok bool) {
	if len(words) != 3 {
		return 0, false
	}
	left, leftErr := strconv.Atoi(words[0])
	right, rightErr := strconv.Atoi(words[2])
	if leftErr != nil || rightErr != nil {
		return 0, false
	}
	switch words[1] {
	case "+":
		return left + right, true
	case "-":
		return left - right, true
	case "*":
		return left * right, true
	}
	return 0, false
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
	first := 1
	if len(numbers) > 1 {
		first = numbers[0]
	}
	step := 1
	if len(numbers) > 2 {
		step = numbers[1]
	}
	last := numbers[len(numbers)-1]
	var all []string
	for next := first; step > 0 && next <= last || step < 0 && next >= last; next += step {
		if !c.Sim().Step() {
			break
		}
		all = append(all, strconv.Itoa(next))
	}
	if len(all) > 0 {
		c.Printf("%s\n", strings.Join(all, cmp.Or(c.Value("s"), "\n")))
	}
}

func uuidgen(c *call) { c.Printf("%s\n", c.Sim().UUID()) }

func yes(c *call) {
	const statusBrokenPipe = 141
	line := cmp.Or(strings.Join(c.Operands, " "), "y") + "\n"
	block := strings.Repeat(line, 64)
	for c.Sim().Step() {
		if _, err := io.WriteString(c.Stdout, block); err != nil {
			break
		}
	}
	c.status = statusBrokenPipe
}
