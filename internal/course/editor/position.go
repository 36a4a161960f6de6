package editor

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// bracket is an opening bracket or quote that is not yet closed, or the whole expression.
type bracket struct {
	opener hclsyntax.TokenType
	// before is the token in front of the opener, such as a function's name.
	before hclsyntax.Token
	// inside holds the tokens so far. A closed pair of brackets leaves only its closer.
	inside hclsyntax.Tokens
}

// position is a point in an unfinished expression: the brackets around it, outermost first.
type position []bracket

// positionIn finds the position of a byte in an argument's value.
func positionIn(tokens hclsyntax.Tokens, value *argument, offset int) position {
	p := position{{}}
	for _, token := range tokens {
		if token.Range.Start.Byte < value.from || token.Range.Start.Byte >= offset {
			continue
		}
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			p = append(p, bracket{opener: token.Type, before: p.inner().last()})
			continue
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc,
			hclsyntax.TokenTemplateSeqEnd:
			p = p[:max(len(p)-1, 1)]
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			// The end of a line parts an object's items, as a comma does, and means nothing elsewhere.
			if !endsLine(token) || !p.inner().isObject() || len(p.inner().inside) == 0 {
				continue
			}
			token.Type = hclsyntax.TokenComma
		}
		p.inner().inside = append(p.inner().inside, token)
	}
	return p
}

func (p position) inner() *bracket { return &p[len(p)-1] }

func (p position) outermost() bool { return len(p) == 1 }

// loopVariables lists the names that the for expressions around the position declare.
func (p position) loopVariables() []string {
	var names []string
	for _, b := range p {
		if !b.isLoop() || !b.holds(hclsyntax.TokenColon) {
			continue
		}
		for _, token := range b.inside[1:] {
			if isWord(token, "in") {
				break
			}
			if token.Type == hclsyntax.TokenIdent {
				names = append(names, string(token.Bytes))
			}
		}
	}
	return names
}

// last is the zero token if the bracket is empty.
func (b *bracket) last() hclsyntax.Token {
	if len(b.inside) == 0 {
		return hclsyntax.Token{}
	}
	return b.inside[len(b.inside)-1]
}

func (b *bracket) holds(kind hclsyntax.TokenType) bool {
	return slices.ContainsFunc(b.inside, func(token hclsyntax.Token) bool { return token.Type == kind })
}

func (b *bracket) holdsWord(word string) bool {
	return slices.ContainsFunc(b.inside, func(token hclsyntax.Token) bool { return isWord(token, word) })
}

func (b *bracket) isLoop() bool { return len(b.inside) > 0 && isWord(b.inside[0], "for") }

func (b *bracket) isObject() bool { return b.opener == hclsyntax.TokenOBrace && !b.isLoop() }

func (b *bracket) isText() bool {
	return b.opener == hclsyntax.TokenOQuote || b.opener == hclsyntax.TokenOHeredoc
}

// isCollection tells a list or an object from an index.
func (b *bracket) isCollection() bool {
	return b.opener == hclsyntax.TokenOBrace || b.opener == hclsyntax.TokenOBrack && !endsOperand(b.before)
}

// atKey reports whether an object's next key comes here.
func (b *bracket) atKey() bool {
	return b.isObject() && (len(b.inside) == 0 || b.last().Type == hclsyntax.TokenComma)
}

func isWord(token hclsyntax.Token, word string) bool {
	return token.Type == hclsyntax.TokenIdent && string(token.Bytes) == word
}

func endsOperand(token hclsyntax.Token) bool {
	switch token.Type {
	case hclsyntax.TokenIdent:
		return !isWord(token, "in") && !isWord(token, "if")
	case hclsyntax.TokenNumberLit, hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote,
		hclsyntax.TokenCHeredoc, hclsyntax.TokenEllipsis:
		return true
	}
	return false
}
