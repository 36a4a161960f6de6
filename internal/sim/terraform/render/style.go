// Package render shows diagnostics, plans, state and progress as Terraform does, for people and as JSON.
package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

// Style is how much decoration human output gets.
type Style int

const (
	// Plain is the output of -no-color.
	Plain Style = iota
	// Framed is Terraform's usual output without its escape codes: diagnostics keep their frame.
	Framed
	// Colored is Terraform's usual output.
	Colored
)

// Color is the parameter of a terminal's escape code.
type Color string

// The colours that Terraform uses.
const (
	Bold      Color = "1"
	Red       Color = "31"
	Green     Color = "32"
	Yellow    Color = "33"
	Cyan      Color = "36"
	Gray      Color = "90"
	BoldGreen Color = "1;32"
	BoldRed   Color = "1;31"
	underline Color = "4"
)

// Paint colours text if the style has colour.
func (s Style) Paint(color Color, text string) string {
	if s != Colored || text == "" || color == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// width is where Terraform wraps when it cannot measure a terminal.
const width = 77

// Wrap breaks paragraphs into lines. An indented line, such as a command to copy, stays whole.
func Wrap(text string) string { return wrapAt(text, width) }

func wrapAt(text string, limit uint) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, " ") {
			lines[i] = wordwrap.WrapString(line, limit)
		}
	}
	return strings.Join(lines, "\n")
}

// Rule is the line that separates a plan from the advice after it.
func (s Style) Rule() string { return "\n" + s.Paint(Gray, strings.Repeat("─", width)) + "\n" }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
