// Package advice finds habits in an answer that work and are still unwise. Advice never fails an answer.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/outline"
)

// Rule is one habit, and the lesson that says what to do in its place.
type Rule struct {
	ID, Lesson string
	// Message is plain text, in which `backticks` mark code.
	Message string
	// A rule has one of these. block returns the line to point at, or 0.
	block    func(*outline.Block) int
	workflow func(key, value string) bool
}

// Finding is a place where a rule applies.
type Finding struct {
	Rule *Rule
	File string
	Line int
}

// Rules lists every rule.
func Rules() []*Rule { return slices.Concat(provisionerRules, resourceRules, workflowRules) }

// Find applies every rule to the files, and sorts what it finds by place.
func Find(files *outline.Outline) []Finding {
	var found []Finding
	blockRules := slices.Concat(provisionerRules, resourceRules)
	var visit func(blocks []*outline.Block)
	visit = func(blocks []*outline.Block) {
		for _, block := range blocks {
			for _, rule := range blockRules {
				if line := rule.block(block); line > 0 {
					found = append(found, Finding{rule, block.File, line})
				}
			}
			visit(block.Blocks)
		}
	}
	visit(files.Blocks)
	for _, document := range files.YAML() {
		if !strings.HasPrefix(document.File, ".github/workflows/") {
			continue
		}
		document.Pairs(func(key, value string, line int) {
			for _, rule := range workflowRules {
				if rule.workflow(key, value) {
					found = append(found, Finding{rule, document.File, line})
				}
			}
		})
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return found
}

// lineIf is the line of the first of the named arguments that matches, or 0.
func lineIf(block *outline.Block, matches func(*outline.Argument) bool, names ...string) int {
	for _, name := range names {
		if argument := block.Arguments[name]; argument != nil && matches(argument) {
			return argument.Line
		}
	}
	return 0
}

func only(applies bool, line int) int {
	if applies {
		return line
	}
	return 0
}

func isResource(block *outline.Block, types ...string) bool {
	return block.Type == "resource" && slices.Contains(types, block.Label(0))
}

func present(*outline.Argument) bool { return true }

func literal(argument *outline.Argument) bool {
	text, _ := argument.Constant()
	return text != ""
}

func equals(text string) func(*outline.Argument) bool {
	return func(argument *outline.Argument) bool { return argument.Is(text) }
}

func holds(phrases ...string) func(*outline.Argument) bool {
	return func(argument *outline.Argument) bool { return containsAny(argument.Text(), phrases...) }
}

func containsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// soundsSecret reports whether a name ends as the name of a secret does: db_password, not password_length.
func soundsSecret(name string) bool {
	return slices.ContainsFunc([]string{"password", "secret", "token", "secret_key", "private_key", "api_key"},
		func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}
