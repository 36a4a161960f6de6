package editor

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// block is the outline of a block, or of a whole file. It comes from tokens alone, because text
// that is being typed seldom parses.
type block struct {
	kind      string
	labels    []string
	parent    *block
	blocks    []*block
	arguments []argument
	// from and to are the bytes between the braces.
	from, to int
}

type argument struct {
	name, value string
	// from and to are the bytes after the equals sign.
	from, to int
}

func lex(source string) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig([]byte(source), "", hcl.InitialPos) // Lint reports the faults.
	return tokens
}

var declaration = regexp.MustCompile(`\n((resource|data|variable|output|module) +"|locals *\{)`)

// cutAfter parts source at the first declaration after a byte, so that a bracket or quote which is still open there
// does not swallow the rest.
func cutAfter(source string, offset int) (head, rest string) {
	found := declaration.FindStringIndex(source[offset:])
	if found == nil {
		return source, ""
	}
	cut := offset + found[0] + len("\n")
	return source[:cut], source[cut:]
}

func outline(source string, tokens hclsyntax.Tokens) *block {
	file := &block{to: len(source)}
	current := file
	var header []string
	for index := 0; index < len(tokens); index++ {
		token := tokens[index]
		switch {
		case token.Type == hclsyntax.TokenIdent || token.Type == hclsyntax.TokenQuotedLit:
			header = append(header, string(token.Bytes))
		case token.Type == hclsyntax.TokenEqual && len(header) > 0:
			index += expressionLength(tokens[index+1:])
			from := token.Range.End.Byte
			to := tokens[index+1].Range.Start.Byte
			value := strings.TrimSpace(source[from:to])
			current.arguments = append(current.arguments, argument{name: header[0], value: value, from: from, to: to})
			header = nil
		case token.Type == hclsyntax.TokenOBrace && len(header) > 0:
			inner := &block{kind: header[0], labels: header[1:], parent: current, from: token.Range.End.Byte, to: len(source)}
			current.blocks = append(current.blocks, inner)
			current = inner
			header = nil
		case token.Type == hclsyntax.TokenCBrace && current != file:
			current.to = token.Range.Start.Byte
			current = current.parent
			header = nil
		case endsLine(token):
			header = nil
		}
	}
	return file
}

// expressionLength counts the tokens before the one that ends an argument. The last token is always the end of the file.
func expressionLength(tokens hclsyntax.Tokens) int {
	depth := 0
	for index, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth--
		}
		if depth < 0 || depth == 0 && endsLine(token) {
			return index
		}
	}
	return len(tokens) - 1
}

func endsLine(token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment && token.Bytes[len(token.Bytes)-1] == '\n'
}

// at finds the innermost block around a byte, and the argument whose value holds it, if one does.
func (b *block) at(offset int) (*block, *argument) {
	for _, child := range b.blocks {
		if child.from <= offset && offset <= child.to {
			return child.at(offset)
		}
	}
	for _, argument := range b.arguments {
		if argument.from <= offset && offset <= argument.to {
			return b, &argument
		}
	}
	return b, nil
}

func (b *block) label(index int) string {
	if index < len(b.labels) {
		return b.labels[index]
	}
	return ""
}

// value is an argument's expression as written, or empty.
func (b *block) value(name string) string {
	for _, argument := range b.arguments {
		if argument.name == name {
			return argument.value
		}
	}
	return ""
}

// text is an argument's value without its quotes.
func (b *block) text(name string) string { return strings.Trim(b.value(name), `"`) }
