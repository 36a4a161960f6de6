package tools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// awk picks columns, which is what scripts use it for: [/pattern/ | NR==n | NR>n] { print $1, "text" $NF }.
// A bare /pattern/ or !/pattern/ picks lines.
func awk(c *call) {
	if !c.needs(1) {
		return
	}
	if filter := regexp.MustCompile(`^\s*(!?)\s*/([^/]+)/\s*$`).FindStringSubmatch(c.Operands[0]); filter != nil {
		if pattern := c.compile(goSyntax(filter[2], true)); pattern != nil {
			c.Operands = c.Operands[1:]
			c.printLines(slices.DeleteFunc(c.inputLines(), func(line string) bool { return pattern.MatchString(line) == (filter[1] == "!") }))
		}
		return
	}
	const item = `\$\d+|\$NF|"[^"\\]*"|,`
	program := regexp.MustCompile(`^\s*(?:/([^/]+)/|NR\s*(==|>)\s*(\d+))?\s*\{\s*print((?:\s*(?:` + item + `))+)\s*;?\s*\}\s*$`)
	parts := program.FindStringSubmatch(c.Operands[0])
	if parts == nil || len(c.Value("F")) > 1 {
		c.unsupported("awk, except to pick lines or columns")
		return
	}
	pattern := c.compile(goSyntax(parts[1], true))
	if pattern == nil {
		return
	}
	items := regexp.MustCompile(item).FindAllString(parts[4], -1)
	bound, _ := strconv.Atoi(parts[3])
	c.Operands = c.Operands[1:]
	for i, line := range c.inputLines() {
		if pattern.MatchString(line) && (parts[2] == "" || parts[2] == "==" && i+1 == bound || parts[2] == ">" && i+1 > bound) {
			c.Printf("%s\n", columns(line, c.Value("F"), items))
		}
	}
}

func columns(line, separator string, items []string) string {
	fields := append([]string{line}, strings.Fields(line)...)
	if strings.TrimSpace(separator) != "" {
		fields = append(fields[:1], strings.Split(line, separator)...)
	}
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
