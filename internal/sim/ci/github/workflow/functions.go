package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rhysd/actionlint"
)

// call runs a built-in function. Parse has refused unknown names and wrong numbers of arguments.
func (s *Scope) call(node *actionlint.FuncCallNode) any {
	args := make([]any, len(node.Args))
	texts := make([]string, len(node.Args))
	for i, arg := range node.Args {
		args[i] = s.eval(arg)
		texts[i] = ToText(args[i])
	}
	switch name := strings.ToLower(node.Callee); {
	case name == "success":
		return s.Success
	case name == "failure":
		return s.Failure
	case name == "cancelled":
		return s.Cancelled
	case name == "always":
		return true
	case name == "contains" && len(args) == 2:
		return contains(args[0], args[1])
	case name == "startswith" && len(args) == 2:
		return strings.HasPrefix(strings.ToUpper(texts[0]), strings.ToUpper(texts[1]))
	case name == "endswith" && len(args) == 2:
		return strings.HasSuffix(strings.ToUpper(texts[0]), strings.ToUpper(texts[1]))
	case name == "format" && len(args) > 0:
		return s.format(texts[0], texts[1:])
	case name == "join" && len(args) == 1:
		return join(args[0], ",")
	case name == "join" && len(args) > 1:
		return join(args[0], texts[1])
	case name == "tojson" && len(args) == 1:
		return s.toJSON(args[0])
	case name == "fromjson" && len(args) == 1:
		return s.fromJSON(texts[0])
	case name == "hashfiles" && s.HashFiles != nil:
		return s.HashFiles(texts)
	case name == "case" && len(args)%2 == 1:
		return firstCase(args)
	}
	return s.fail(errors.New(node.Callee + "() cannot be called like this here"))
}

func contains(whole, part any) bool {
	if items, isArray := whole.([]any); isArray {
		return slices.ContainsFunc(items, func(item any) bool { return compare(actionlint.CompareOpNodeKindEq, item, part) })
	}
	return strings.Contains(strings.ToUpper(ToText(whole)), strings.ToUpper(ToText(part)))
}

// firstCase takes pairs of a condition and a value, and then a default.
func firstCase(args []any) any {
	for ; len(args) > 1; args = args[2:] {
		if truthy(args[0]) {
			return args[1]
		}
	}
	return args[0]
}

func (s *Scope) format(template string, values []string) any {
	pairs := []string{"{{", "{", "}}", "}"}
	size := len(template)
	for i, value := range values {
		place := fmt.Sprintf("{%d}", i)
		pairs = append(pairs, place, value)
		size += strings.Count(template, place) * len(value)
	}
	if size > maxText {
		return s.fail(errTooLong)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

func join(value any, separator string) string {
	items, isArray := value.([]any)
	if !isArray {
		return ToText(value)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = ToText(item)
	}
	return strings.Join(texts, separator)
}

func (s *Scope) toJSON(value any) any {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return s.fail(err)
	}
	if text.Len() > maxText {
		return s.fail(errTooLong)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func (s *Scope) fromJSON(text string) any {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return s.fail(fmt.Errorf("fromJSON cannot read %.60q as JSON", text))
	}
	return value
}
