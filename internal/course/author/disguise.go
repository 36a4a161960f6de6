package author

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdojo/tfdojo/internal/course"
)

// disguise is a change to an answer that must not change its verdict.
type disguise struct {
	name  string
	apply func(name, content string) string
}

func disguises(exercise *course.Exercise) []disguise {
	// Where an exercise runs `terraform fmt`, layout is part of the answer.
	formatted := mentionsFmt(exercise.Files())
	inHCL := func(change func(source []byte) []byte) func(name, content string) string {
		return func(name, content string) string {
			if path.Ext(name) != ".tf" || formatted && formatHCL(content) != content {
				return content
			}
			changed := string(change([]byte(content)))
			if formatted {
				return formatHCL(changed)
			}
			return changed
		}
	}
	return []disguise{
		{"with comments added", inHCL(comment)},
		{"with its blocks reversed", inHCL(reorder)},
		{"reformatted", inHCL(reformat)},
		{"saved with CRLF and a BOM", savedOnWindows},
	}
}

func mentionsFmt(files course.Files) bool {
	for _, content := range files {
		words := strings.Fields(strings.ReplaceAll(content, `"`, " "))
		if slices.Contains(words, "fmt") {
			return true
		}
	}
	return false
}

func formatHCL(content string) string { return string(hclwrite.Format([]byte(content))) }

func savedOnWindows(_, content string) string {
	return "\uFEFF" + strings.ReplaceAll(content, "\n", "\r\n")
}

func (d disguise) on(files course.Files) course.Files {
	changed := course.Files{}
	for name, content := range files {
		changed[name] = d.apply(name, content)
	}
	return changed
}

// nonAnswers are what no exercise may pass, by name.
func nonAnswers(exercise *course.Exercise) map[string]course.Files {
	hello := course.Files{}
	pasted := course.Overlay(exercise.Starter())
	for name, content := range exercise.Solution() {
		hello[name] = "hello"
		if content != pasted[name] {
			pasted[name] += "# " + strings.ReplaceAll(content, "\n", "\n# ") + "\n"
		}
	}
	return map[string]course.Files{
		"an empty answer":       {},
		"`hello` in every file": hello,
		"the starter, with the solution pasted in as comments,": pasted,
	}
}

// rewriteTokens rewrites the tokens of a file that parses.
func rewriteTokens(source []byte, change func(previous, token *hclwrite.Token)) []byte {
	file, diagnostics := hclwrite.ParseConfig(source, "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return source
	}
	tokens := file.BuildTokens(nil)
	previous := &hclwrite.Token{Type: hclsyntax.TokenNewline}
	for _, token := range tokens {
		change(previous, token)
		previous = token
	}
	return tokens.Bytes()
}

func reformat(source []byte) []byte {
	return rewriteTokens(source, func(previous, token *hclwrite.Token) {
		switch {
		case token.Type == hclsyntax.TokenEqual, previous.Type == hclsyntax.TokenEqual:
			token.SpacesBefore = 0
		case previous.Type == hclsyntax.TokenNewline:
			token.SpacesBefore *= 2
		}
	})
}

func comment(source []byte) []byte {
	return rewriteTokens(source, func(previous, token *hclwrite.Token) {
		if previous.Type == hclsyntax.TokenOBrace && token.Type == hclsyntax.TokenNewline {
			token.Bytes = []byte("\n# provisioner \"local-exec\" { command = \"rm -rf ${var.all}\" }\n")
		}
	})
}

// reorder reverses the top-level blocks, each with the comments above it.
func reorder(source []byte) []byte {
	file, diagnostics := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
	body, native := file.Body.(*hclsyntax.Body)
	if diagnostics.HasErrors() || !native {
		return source
	}
	lines := strings.SplitAfter(string(source), "\n")
	start := 0
	var blocks []string
	for _, block := range body.Blocks {
		end := block.Range().End.Line
		blocks = append(blocks, strings.TrimSpace(strings.Join(lines[start:end], ""))+"\n")
		start = end
	}
	slices.Reverse(blocks)
	return []byte(strings.Join(blocks, "\n") + strings.Join(lines[start:], ""))
}

// withoutLayout is what is left of files without their layout and their HCL comments.
func withoutLayout(files course.Files) string {
	var words []string
	for _, name := range course.Names(files) {
		words = append(words, name)
		if path.Ext(name) != ".tf" {
			words = append(words, files[name])
			continue
		}
		tokens, _ := hclsyntax.LexConfig([]byte(files[name]), name, hcl.InitialPos)
		for _, token := range tokens {
			if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
				words = append(words, string(token.Bytes))
			}
		}
	}
	return strings.Join(words, " ")
}
