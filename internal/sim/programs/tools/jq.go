package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

const (
	jqStatusFalse        = 1
	jqStatusUsage        = 2
	jqStatusCompileError = 3
	jqStatusNoOutput     = 4
	jqStatusError        = 5
)

var jqOptions = []shell.Option{
	shell.Flag("r", "raw-output"),
	shell.Flag("j", "join-output"),
	shell.Flag("c", "compact-output"),
	shell.Flag("e", "exit-status"),
	shell.Flag("n", "null-input"),
	shell.Flag("s", "slurp"),
	shell.Flag("R", "raw-input"),
	shell.Flag("S", "sort-keys"),
	shell.Flag("M", "monochrome-output"),
}

// jqArguments holds the values of --arg and --argjson.
type jqArguments struct {
	names  []string
	values []any
}

// jq takes out --arg and --argjson itself, since each has two values.
func jq(p *shell.Process) int {
	var arguments jqArguments
	var rest []string
	for args := p.Args; len(args) > 0; {
		isArgument := (args[0] == "--arg" || args[0] == "--argjson") && len(args) >= 3
		if !isArgument {
			rest = append(rest, args[0])
			args = args[1:]
			continue
		}
		var value any = args[2]
		if args[0] == "--argjson" {
			if err := json.Unmarshal([]byte(args[2]), &value); err != nil {
				p.Fail("invalid JSON text passed to --argjson")
				return jqStatusUsage
			}
		}
		arguments.names = append(arguments.names, "$"+args[1])
		arguments.values = append(arguments.values, value)
		args = args[3:]
	}
	p.Args = rest
	return tool(arguments.run, jqOptions...)(p)
}

func (a jqArguments) run(c *call) {
	if len(c.Operands) == 0 {
		c.Operands = []string{"."}
	}
	code, err := a.compile(c)
	if err != nil {
		c.fail("error: %s", err)
		c.status = jqStatusCompileError
		return
	}
	lastStatus := jqStatusNoOutput // what -e exits with
	for _, input := range jqInputs(c) {
		results := code.Run(input, a.values...)
		for c.Sim().Step() {
			result, more := results.Next()
			if !more {
				break
			}
			if err, failed := result.(error); failed {
				c.fail("error: %s", strings.TrimPrefix(err.Error(), "error: "))
				c.status = jqStatusError
				break
			}
			lastStatus = 0
			if result == nil || result == false {
				lastStatus = jqStatusFalse
			}
			jqPrint(c, result)
		}
	}
	if c.Has("e") && c.status == 0 {
		c.status = lastStatus
	}
}

func (a jqArguments) compile(c *call) (*gojq.Code, error) {
	// The library's own would read the host's clock and time zone.
	clock := fmt.Sprintf("def now: %d; def localtime: gmtime; def strflocaltime(f): strftime(f); ", c.Sim().Now().Unix())
	query, err := gojq.Parse(clock + c.Operands[0])
	if err != nil {
		return nil, err
	}
	loadEnvironment := func() []string { return environment(c.Process) }
	return gojq.Compile(query, gojq.WithVariables(a.names), gojq.WithEnvironLoader(loadEnvironment))
}

func jqInputs(c *call) []any {
	if c.Has("n") {
		return []any{nil}
	}
	var text string
	c.each(c.Operands[1:], func(_, content string) { text += content })
	inputs := []any{}
	switch {
	case c.Has("R") && c.Has("s"):
		return []any{text}
	case c.Has("R"):
		for _, line := range lines(text) {
			inputs = append(inputs, line)
		}
		return inputs
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value any
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			c.fail("parse error: %s", err)
			c.status = jqStatusError
			break
		}
		inputs = append(inputs, value)
	}
	if c.Has("s") {
		return []any{inputs}
	}
	return inputs
}

func jqPrint(c *call, result any) {
	text, isString := result.(string)
	raw := isString && (c.Has("r") || c.Has("j"))
	if !raw {
		text = jqEncode(result, c.Has("c"))
	}
	if !c.Has("j") {
		text += "\n"
	}
	c.Printf("%s", text)
}

func jqEncode(value any, compact bool) string {
	encoded, _ := gojq.Marshal(value) // it takes every value that a query gives
	if compact {
		return string(encoded)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, encoded, "", "  "); err != nil {
		return string(encoded)
	}
	return indented.String()
}
