package tools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

var awkCommand = leadingOptionsTool(awk, shell.Valued("F"))

const (
	awkItemSyntax      = `\$\d+|\$NF|"[^"\\]*"|,`
	awkConditionSyntax = `/([^/]+)/|NR\s*(==|>)\s*(\d+)`
)

var (
	// awkFilter is a program that only picks lines: /pattern/ or !/pattern/.
	awkFilter = regexp.MustCompile(`^\s*(!?)\s*/([^/]+)/\s*$`)
	// awkPrint is a program that prints columns: [/pattern/ | NR==n | NR>n] { print $1, "text" $NF }.
	awkPrint = regexp.MustCompile(`^\s*(?:` + awkConditionSyntax + `)?\s*\{\s*print((?:\s*(?:` + awkItemSyntax + `))+)\s*;?\s*\}\s*$`)
	awkItem  = regexp.MustCompile(awkItemSyntax)
)

// awk picks lines or columns, which is what scripts use it for.
func awk(c *call) {
	if !c.needs(1) {
		return
	}
	program := c.Operands[0]
	c.Operands = c.Operands[1:]
	if parts := awkFilter.FindStringSubmatch(program); parts != nil {
		pickLines(c, parts[2], parts[1] == "!")
		return
	}
	parts := awkPrint.FindStringSubmatch(program)
	if parts == nil || len(c.Value("F")) > 1 {
		c.unsupported("awk, except to pick lines or columns")
		return
	}
	pattern := c.compile(goSyntax(parts[1], true))
	if pattern == nil {
		return
	}
	comparison := parts[2]
	bound, _ := strconv.Atoi(parts[3])
	items := awkItem.FindAllString(parts[4], -1)
	for i, line := range c.inputLines() {
		if pattern.MatchString(line) && lineNumberFits(i+1, comparison, bound) {
			c.Printf("%s\n", columns(line, c.Value("F"), items))
		}
	}
}

func pickLines(c *call, expression string, negated bool) {
	pattern := c.compile(goSyntax(expression, true))
	if pattern == nil {
		return
	}
	unwanted := func(line string) bool { return pattern.MatchString(line) == negated }
	c.printLines(slices.DeleteFunc(c.inputLines(), unwanted))
}

func lineNumberFits(number int, comparison string, bound int) bool {
	switch comparison {
	case "==":
		return number == bound
	case ">":
		return number > bound
	}
	return true
}

func columns(line, separator string, items []string) string {
	fields := strings.Fields(line)
	if strings.TrimSpace(separator) != "" {
		fields = strings.Split(line, separator)
	}
	fields = slices.Insert(fields, 0, line) // $0
	var output strings.Builder
	for _, item := range items {
		switch number, _ := strconv.Atoi(item[1:]); {
		case item == ",":
			output.WriteString(" ")
		case item[0] == '"':
			output.WriteString(item[1 : len(item)-1])
		case item == "$NF":
			output.WriteString(fields[len(fields)-1])
		case number < len(fields):
			output.WriteString(fields[number])
		}
	}
	return output.String()
}
