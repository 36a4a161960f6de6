package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// hugeNumber finds an exponent that would take ruinously long to write out.
var hugeNumber = regexp.MustCompile(`[:,\[]\s*-?[\d.]+[eE][-+]?\d{4}`)

func scalarDiff(before, after cty.Value) *diff {
	d := &diff{before: scalarText(before), after: scalarText(after)}
	d.verb = verbFor(before, after, d.before == d.after)
	oldDoc, oldIsJSON := document(before)
	newDoc, newIsJSON := document(after)
	oldLines := lines(before)
	newLines := lines(after)
	switch {
	case oldIsJSON && newIsJSON:
		d.shape = jsonText
		d.children = []*diff{differ{untyped: true}.value(oldDoc, newDoc)}
		if d.verb == change && d.children[0].verb == keep {
			d.note = " # whitespace changes"
		}
	case d.verb != change && len(oldLines) <= 1 && len(newLines) <= 1:
	case d.verb == change && (oldIsJSON || newIsJSON || len(oldLines) == 0 || len(newLines) == 0):
		d.shape = retyped
		d.children = []*diff{scalarDiff(before, absent), scalarDiff(absent, after)}
	case len(oldLines) > 1 || len(newLines) > 1:
		d.shape = heredoc
		d.children = lineDiffs(oldLines, newLines)
	}
	return d
}

func scalarText(value cty.Value) string {
	if isNothing(value) {
		return "null"
	}
	return primitive(value)
}

// document decodes a string that holds a JSON object or array. An absent value is an absent document.
func document(value cty.Value) (cty.Value, bool) {
	if isAbsent(value) {
		return absent, true
	}
	if value.IsNull() || value.Type() != cty.String {
		return absent, false
	}
	text := value.AsString()
	opensCollection := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if !opensCollection || hugeNumber.MatchString(text) {
		return absent, false
	}
	var decoded ctyjson.SimpleJSONValue
	if err := decoded.UnmarshalJSON([]byte(text)); err != nil {
		return absent, false
	}
	return decoded.Value, true
}

// lines splits a string. One that ends in a newline counts as several lines, so it gets an empty last one.
func lines(value cty.Value) []string {
	if isNothing(value) || value.Type() != cty.String {
		return nil
	}
	text := value.AsString()
	if !strings.Contains(text, "\n") {
		return []string{text}
	}
	return append(strings.Split(strings.TrimSpace(text), "\n"), "")
}

// withoutEmptyLast drops the line that lines added, if it did.
func withoutEmptyLast(lines []string) []string {
	if len(lines) > 1 {
		return lines[:len(lines)-1]
	}
	return lines
}

func lineDiffs(before, after []string) []*diff {
	var children []*diff
	emit := func(v verb, lines []string) {
		for _, line := range lines {
			children = append(children, &diff{verb: v, after: line})
		}
	}
	before = withoutEmptyLast(before)
	after = withoutEmptyLast(after)
	if len(before) == 0 || len(after) == 0 {
		emit(keep, slices.Concat(before, after))
		return children
	}
	at := 0
	for _, edit := range lcs.DiffLines(before, after) {
		emit(keep, before[at:edit.Start])
		emit(remove, before[edit.Start:edit.End])
		emit(add, after[edit.ReplStart:edit.ReplEnd])
		at = edit.End
	}
	emit(keep, before[at:])
	return children
}
