package workflow

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/rhysd/actionlint"
	"go.yaml.in/yaml/v4"
)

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

var statusFunctions = []string{"success", "failure", "cancelled", "always"}

func (s *Scope) noteStatusCall(node, _ actionlint.ExprNode, _ bool) {
	if call, ok := node.(*actionlint.FuncCallNode); ok && slices.Contains(statusFunctions, strings.ToLower(call.Callee)) {
		s.askedStatus = true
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
		left := s.eval(node.Left)
		isOr := node.Kind == actionlint.LogicalOpNodeKindOr
		if isOr && truthy(left) || !isOr && !truthy(left) {
			return left
		}
		return s.eval(node.Right)
	case *actionlint.FuncCallNode:
		return s.call(node)
	}
	return nil
}

// Data evaluates a piece of YAML and every expression in it.
func (s *Scope) Data(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		object := Object{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			object[node.Content[i].Value] = s.Data(node.Content[i+1])
		}
		return object
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, s.Data(item))
		}
		return items
	}
	switch tag := node.ShortTag(); {
	case node.IsZero() || tag == "!!null":
		return nil
	case tag == "!!bool":
		return strings.EqualFold(node.Value, "true")
	case tag == "!!int" || tag == "!!float":
		var number float64
		err := node.Decode(&number)
		// Infinities and NaN stay text, since a stored run is JSON.
		if err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	}
	return s.Value(node.Value)
}

// Env evaluates an `env` section.
func (s *Scope) Env(node *yaml.Node) map[string]string {
	env := map[string]string{}
	object, _ := s.Data(node).(Object)
	for name, value := range object {
		env[name] = ToText(value)
	}
	return env
}
