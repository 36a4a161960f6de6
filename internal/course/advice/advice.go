// Package advice finds habits in an answer that work and are still unwise. Advice never fails an answer.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/outline"
)

// Rule is one habit. A lesson lists the rules that it explains, by ID, in its front matter.
type Rule struct {
	ID string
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
	found := slices.Concat(findInBlocks(files.Blocks, slices.Concat(provisionerRules, resourceRules)), findInWorkflows(files))
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return found
}

func findInBlocks(blocks []*outline.Block, rules []*Rule) []Finding {
	var found []Finding
	for _, block := range blocks {
		for _, rule := range rules {
			if line := rule.block(block); line > 0 {
				found = append(found, Finding{Rule: rule, File: block.File, Line: line})
			}
		}
		found = append(found, findInBlocks(block.Blocks, rules)...)
	}
	return found
}

func findInWorkflows(files *outline.Outline) []Finding {
	var found []Finding
	for _, document := range files.YAML() {
		if !strings.HasPrefix(document.File, ".github/workflows/") {
			continue
		}
		document.Pairs(func(key, value string, line int) {
			for _, rule := range workflowRules {
				if rule.workflow(key, value) {
					found = append(found, Finding{Rule: rule, File: document.File, Line: line})
				}
			}
		})
	}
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

// has reports whether one of the named arguments matches.
func has(block *outline.Block, matches func(*outline.Argument) bool, names ...string) bool {
	return lineIf(block, matches, names...) > 0
}

func isVariable(reference string) bool { return strings.HasPrefix(reference, "var.") }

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
