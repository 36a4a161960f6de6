package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rhysd/actionlint"
)

// Object is a mapping in an expression. The other values are nil, bool, float64, string and []any.
type Object = map[string]any

// Scope evaluates expressions. The first fault stays in Err, and what it spoils counts as empty.
type Scope struct {
	// Contexts holds github, env, steps and the rest.
	Contexts Object
	// Success, Failure and Cancelled are what the functions of those names return.
	Success, Failure, Cancelled bool
	HashFiles                   func(patterns []string) string
	Err                         error
	askedStatus                 bool
}

const maxText = 1 << 20

// Text replaces each ${{ }} with its value.
func (s *Scope) Text(template string) string { return ToText(s.Value(template)) }

// Value is like Text, but a template that is one expression keeps that expression's type.
func (s *Scope) Value(template string) any {
	var text strings.Builder
	for rest := template; ; {
		before, source, found := strings.Cut(rest, "${{")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		lexer := actionlint.NewExprLexer(source)
		node, fault := actionlint.NewExprParser().Parse(lexer)
		if fault != nil {
			return s.fail(errors.New(fault.Message))
		}
		actionlint.VisitExprNode(node, s.noteStatusCall)
		value := s.eval(node)
		first := len(rest) == len(template)
		rest = source[lexer.Offset():]
		if first && before == "" && rest == "" {
			return value
		}
		text.WriteString(ToText(value))
		if text.Len() > maxText {
			return s.fail(errTooLong)
		}
	}
}

var errTooLong = errors.New("the value of an expression is longer than 1 MiB")

func (s *Scope) noteStatusCall(node, _ actionlint.ExprNode, _ bool) {
	if call, ok := node.(*actionlint.FuncCallNode); ok {
		s.askedStatus = s.askedStatus || slices.Contains([]string{"success", "failure", "cancelled", "always"}, strings.ToLower(call.Callee))
	}
}

// Condition evaluates an `if`. One that calls no status function also needs success().
func (s *Scope) Condition(source string) bool {
	if strings.TrimSpace(source) == "" {
		return s.Success
	}
	if !strings.Contains(source, "${{") {
		source = "${{" + source + "}}"
	}
	before := s.Err
	s.askedStatus = false
	holds := truthy(s.Value(source))
	if !s.askedStatus && !s.Success {
		s.Err = before // GitHub stops at the implied success(), so it meets no fault after it.
		return false
	}
	return holds
}

// Flag evaluates a boolean setting, which is fallback when it is not written.
func (s *Scope) Flag(template string, fallback bool) bool {
	if template == "" {
		return fallback
	}
	return strings.EqualFold(s.Text(template), "true")
}

// Number evaluates a positive setting, which is fallback when it is not written.
func (s *Scope) Number(template string, fallback float64) float64 {
	if number := toNumber(s.Value(template)); number > 0 {
		return number
	}
	return fallback
}

func (s *Scope) fail(err error) any {
	s.Err = cmp.Or(s.Err, err)
	return nil
}

// filtered is the result of .*, over which a later property is mapped.
type filtered []any

func (s *Scope) eval(node actionlint.ExprNode) any {
	value := s.evalFiltered(node)
	if items, ok := value.(filtered); ok {
		return []any(items)
	}
	return value
}

func (s *Scope) evalFiltered(node actionlint.ExprNode) any {
	switch node := node.(type) {
	case *actionlint.BoolNode:
		return node.Value
	case *actionlint.IntNode:
		return float64(node.Value)
	case *actionlint.FloatNode:
		return node.Value
	case *actionlint.StringNode:
		return node.Value
	case *actionlint.VariableNode:
		return member(s.Contexts, node.Name)
	case *actionlint.ObjectDerefNode:
		return member(s.evalFiltered(node.Receiver), node.Property)
	case *actionlint.IndexAccessNode:
		return member(s.evalFiltered(node.Operand), s.eval(node.Index))
	case *actionlint.ArrayDerefNode:
		return elements(s.evalFiltered(node.Receiver))
	case *actionlint.NotOpNode:
		return !truthy(s.eval(node.Operand))
	case *actionlint.CompareOpNode:
		return compare(node.Kind, s.eval(node.Left), s.eval(node.Right))
	case *actionlint.LogicalOpNode:
		if left := s.eval(node.Left); truthy(left) == (node.Kind == actionlint.LogicalOpNodeKindOr) {
			return left
		}
		return s.eval(node.Right)
	case *actionlint.FuncCallNode:
		return s.call(node)
	}
	return nil
}

func member(of, key any) any {
	switch of := of.(type) {
	case Object:
		name := ToText(key)
		if value, ok := of[name]; ok {
			return value
		}
		for _, known := range sortedKeys(of) {
			if strings.EqualFold(known, name) {
				return of[known]
			}
		}
	case []any:
		if index := toNumber(key); index >= 0 && index < float64(len(of)) {
			return of[int(index)]
		}
	case filtered:
		found := filtered{}
		for _, item := range of {
			if value := member(item, key); value != nil {
				found = append(found, value)
			}
		}
		return found
	}
	return nil
}

func elements(of any) filtered {
	found := filtered{}
	switch of := of.(type) {
	case []any:
		return of
	case Object:
		for _, key := range sortedKeys(of) {
			found = append(found, of[key])
		}
	case filtered:
		for _, item := range of {
			found = append(found, elements(item)...)
		}
	}
	return found
}

// compare ignores case between two strings, and turns anything else into numbers.
func compare(kind actionlint.CompareOpNodeKind, left, right any) bool {
	leftText, leftIsText := left.(string)
	rightText, rightIsText := right.(string)
	a := toNumber(left)
	b := toNumber(right)
	if leftIsText && rightIsText {
		a = float64(strings.Compare(strings.ToUpper(leftText), strings.ToUpper(rightText)))
		b = 0
	}
	switch kind {
	case actionlint.CompareOpNodeKindLess:
		return a < b
	case actionlint.CompareOpNodeKindLessEq:
		return a <= b
	case actionlint.CompareOpNodeKindGreater:
		return a > b
	case actionlint.CompareOpNodeKindGreaterEq:
		return a >= b
	case actionlint.CompareOpNodeKindEq:
		return a == b
	}
	return a != b
}

func truthy(value any) bool {
	switch value := value.(type) {
	case string:
		return value != ""
	case Object, []any:
		return true
	}
	number := toNumber(value)
	return number != 0 && !math.IsNaN(number)
}

func toNumber(value any) float64 {
	switch value := value.(type) {
	case nil:
		return 0
	case float64:
		return value
	case bool:
		if value {
			return 1
		}
		return 0
	case string:
		var number float64
		if json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(value), "0")), &number) == nil {
			return number
		}
	}
	return math.NaN()
}

// ToText is a value as it appears inside a string.
func ToText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case Object:
		return "Object"
	case []any:
		return "Array"
	}
	return fmt.Sprint(value)
}

// Strings turns a map of strings into a context.
func Strings(values map[string]string) Object {
	object := make(Object, len(values))
	for key, value := range values {
		object[key] = value
	}
	return object
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
