//go:build ruleguard

// Package lint holds the project's own rules for golangci-lint, which reads this file through gocritic.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

func assignmentInHeader(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`,
		`switch $init; { $*_ }`,
		`switch $init; $_ { $*_ }`,
	).
		Where(!m["init"].Text.Matches(`^[\w, ]+ := `)).
		Report(`a header may only declare: put this statement on a line of its own`)
}

func severalAssignments(m dsl.Matcher) {
	m.Match(`$a, $b = $x, $y`).
		Where(m["a"].Text != m["y"].Text || m["b"].Text != m["x"].Text).
		Report(`assign one value in a statement, unless it is a swap`)
	m.Match(`$_, $_ := $_, $_`, `$_, $_, $_, $*_ := $_, $_, $_, $*_`, `$_, $_, $_, $*_ = $_, $_, $_, $*_`).
		Report(`assign one value in a statement`)
}

func mapAsTernary(m dsl.Matcher) {
	m.Match(`map[bool]$_{$*_}`).
		Report(`use an if`)
}

func listInString(m dsl.Matcher) {
	m.Match(`strings.Fields($text)`, `strings.FieldsSeq($text)`, `strings.Split($text, $_)`, `strings.SplitSeq($text, $_)`).
		Where(m["text"].Const).
		Report(`write the list as a slice`)
}
