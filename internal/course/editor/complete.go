package editor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
)

// The kinds of word, as protocol.Option names them.
const (
	kindType      = "type"
	kindArgument  = "argument"
	kindBlock     = "block"
	kindReference = "reference"
	kindFunction  = "function"
	kindKeyword   = "keyword"
)

// symbol is a word that can stand at some position, and what can follow it after a dot.
type symbol struct {
	protocol.Option
	description string
	members     func() []symbol
}

func newSymbol(label, kind, detail string) symbol {
	return symbol{Option: protocol.Option{Label: label, Kind: kind, Detail: detail}}
}

// Complete offers the words that can stand at the cursor. The editor narrows them to what is typed.
func Complete(request protocol.Request) protocol.Completions {
	text := request.Files[request.File]
	from, _ := wordAround(text, toBytes(text, request.Offset))
	answer := protocol.Completions{From: toUnits(text, from), Options: []protocol.Option{}}
	for _, candidate := range candidates(request, from) {
		answer.Options = append(answer.Options, candidate.Option)
	}
	return answer
}

// Hover describes the word under the pointer.
func Hover(request protocol.Request) protocol.Explanation {
	text := request.Files[request.File]
	from, to := wordAround(text, toBytes(text, request.Offset))
	found, ok := named(candidates(request, from), text[from:to])
	if !ok || found.Detail == "" || found.Kind == kindKeyword {
		return protocol.Explanation{}
	}
	title := found.Label + ": " + found.Detail
	if found.Kind == kindFunction {
		title = found.Label + found.Detail
	}
	return protocol.Explanation{From: toUnits(text, from), To: toUnits(text, to), Title: title, Text: found.description}
}

func wordAround(text string, offset int) (from, to int) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return len(strings.TrimRight(text[:offset], letters)), len(text) - len(strings.TrimLeft(text[offset:], letters))
}

func named(symbols []symbol, label string) (symbol, bool) {
	if index := slices.IndexFunc(symbols, func(s symbol) bool { return s.Label == label }); index >= 0 {
		return symbols[index], true
	}
	return symbol{}, false
}

var (
	firstLabel = regexp.MustCompile(`^\s*(\w+)\s+"$`)
	traversal  = regexp.MustCompile(`([\w-]+(\[[^\]]*\])*\.)+$`)
	step       = regexp.MustCompile(`([\w-]+)(?:\[[^\]]*\])*\.`)
)

// candidates lists the words that can start at a byte of the request's file.
func candidates(request protocol.Request, from int) []symbol {
	text, _ := cutAfter(request.Files[request.File], from)
	tokens := lex(text)
	within, value := outline(text, tokens).at(from)
	line := text[strings.LastIndexByte(text[:from], '\n')+1 : from]
	if header := firstLabel.FindStringSubmatch(line); header != nil && value == nil {
		return labelsOf(header[1], within)
	}
	switch {
	case inText(tokens, from) || !isHCL(request.File):
		return nil
	case value != nil:
		return inValue(request, within, value, positionIn(tokens, value, from), traversal.FindString(line))
	case isConfiguration(request.File) && strings.TrimSpace(line) == "":
		return contentsOf(request, within)
	}
	return nil
}

func isConfiguration(name string) bool { return strings.HasSuffix(name, ".tf") }

// inValue lists the words that can stand at a position in an argument's value, after a path that may be empty.
func inValue(request protocol.Request, within *block, value *argument, p position, path string) []symbol {
	if p.inner().isText() {
		return nil
	}
	if only, found := reserved(within, value.name, p); found {
		return follow(only, path)
	}
	symbols, takesName := grammar(p)
	if takesName && isConfiguration(request.File) {
		symbols = slices.Concat(words(kindReference, "loop variable", p.loopVariables()...), symbols, scope(request, within, value))
	}
	return follow(symbols, path)
}

// inText reports whether a byte is in a comment or in the literal part of a string.
func inText(tokens hclsyntax.Tokens, offset int) bool {
	return slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool {
		switch token.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenCQuote, hclsyntax.TokenOHeredoc:
			return token.Range.ContainsOffset(offset)
		}
		return false
	})
}

// follow goes from the top-level names along a path such as `aws_instance.web[0].`.
func follow(symbols []symbol, path string) []symbol {
	for _, match := range step.FindAllStringSubmatch(path, -1) {
		found, ok := named(symbols, match[1])
		if !ok || found.members == nil {
			return nil
		}
		symbols = found.members()
	}
	return symbols
}
