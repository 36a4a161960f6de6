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

// jqArguments holds the values of --arg and --argjson.
type jqArguments struct {
	names  []string
	values []any
}

func jq(p *shell.Process) int {
	var arguments jqArguments
	var rest []string
	for args := p.Args; len(args) > 0; args = args[1:] {
		if args[0] != "--arg" && args[0] != "--argjson" || len(args) < 3 {
			rest = append(rest, args[0])
			continue
		}
		var value any = args[2]
		if args[0] == "--argjson" && json.Unmarshal([]byte(args[2]), &value) != nil {
			p.Fail("invalid JSON text passed to --argjson")
			return 2
		}
		arguments.names = append(arguments.names, "$"+args[1])
		arguments.values = append(arguments.values, value)
		args = args[2:]
	}
	p.Args = rest
	return tool("r|raw-output j|join-output c|compact-output e|exit-status n|null-input s|slurp R|raw-input S|sort-keys M|monochrome-output",
		arguments.run)(p)
}

func (a jqArguments) run(c *call) {
	if len(c.Operands) == 0 {
		c.Operands = []string{"."}
	}
	code, err := a.compile(c)
	if err != nil {
		c.fail("error: %s", err)
		c.status = 3
		return
	}
	verdict := 4 // what -e gives when there is no output
	for _, input := range jqInputs(c) {
		for results := code.Run(input, a.values...); c.Sim().Step(); {
			result, more := results.Next()
			if !more {
				break
			}
			if err, failed := result.(error); failed {
				c.fail("error: %s", strings.TrimPrefix(err.Error(), "error: "))
				c.status = 5
				break
			}
			verdict = 0
			if result == nil || result == false {
				verdict = 1
			}
			jqPrint(c, result)
		}
	}
	if c.Has("e") && c.status == 0 {
		c.status = verdict
	}
}

func (a jqArguments) compile(c *call) (*gojq.Code, error) {
	// The library's own would read the host's clock and time zone.
	clock := fmt.Sprintf("def now: %d; def localtime: gmtime; def strflocaltime(f): strftime(f); ", c.Sim().Now().Unix())
	query, err := gojq.Parse(clock + c.Operands[0])
	if err != nil {
		return nil, err
	}
	return gojq.Compile(query, gojq.WithVariables(a.names), gojq.WithEnvironLoader(func() []string { return environment(c.Process) }))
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
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			c.fail("parse error: %s", err)
			c.status = 5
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
	text, raw := result.(string)
	if !raw || !c.Has("r") && !c.Has("j") {
		encoded, _ := gojq.Marshal(result) // it takes every value that a query gives
		var indented bytes.Buffer
		text = string(encoded)
		if !c.Has("c") && json.Indent(&indented, encoded, "", "  ") == nil {
			text = indented.String()
		}
	}
	if !c.Has("j") {
		text += "\n"
	}
	c.Printf("%s", text)
}
