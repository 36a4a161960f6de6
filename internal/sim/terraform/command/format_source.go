package command

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// Format gives a file's content as `terraform fmt` leaves it. A file with a syntax error has none.
func Format(name string, src []byte) ([]byte, hcl.Diagnostics) {
	if _, diags := config.Parse(name, src); diags.HasErrors() {
		return nil, diags
	}
	file, diags := hclwrite.ParseConfig(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	modernize(file.Body(), nil)
	return file.Bytes(), nil
}

// modernize rewrites the spellings that date from before Terraform 0.12. within lists the types of the blocks around body.
func modernize(body *hclwrite.Body, within []string) {
	inVariable := slices.Equal(within, []string{"variable"})
	for name, attribute := range body.Attributes() {
		tokens := attribute.Expr().BuildTokens(nil)
		if inVariable && name == "type" {
			body.SetAttributeRaw(name, modernType(tokens))
		} else {
			body.SetAttributeRaw(name, unwrapInterpolation(tokens))
		}
	}
	for _, block := range body.Blocks() {
		block.SetLabels(block.Labels()) // this puts quotes around bare labels
		modernize(block.Body(), append(slices.Clone(within), block.Type()))
	}
}

var modernTypes = map[string]string{
	"list":     "list(any)",
	"map":      "map(any)",
	"set":      "set(any)",
	`"string"`: "string",
	`"list"`:   "list(string)",
	`"map"`:    "map(string)",
}

func modernType(tokens hclwrite.Tokens) hclwrite.Tokens {
	written := strings.TrimSpace(string(tokens.Bytes()))
	if modern, found := modernTypes[written]; found {
		return hclwrite.TokensForIdentifier(modern)
	}
	return tokens
}

// unwrapInterpolation turns "${x}" into x.
func unwrapInterpolation(tokens hclwrite.Tokens) hclwrite.Tokens {
	inside, ok := soleInterpolation(tokens)
	if !ok {
		return tokens
	}
	isNewline := func(token *hclwrite.Token) bool { return token.Type == hclsyntax.TokenNewline }
	for isNewline(inside[0]) {
		inside = inside[1:]
	}
	for isNewline(inside[len(inside)-1]) {
		inside = inside[:len(inside)-1]
	}
	if !slices.ContainsFunc(inside, isNewline) || enclosedBy(inside, hclsyntax.TokenOParen, hclsyntax.TokenCParen) {
		return inside
	}
	// Outside the template, an expression can span lines only in brackets.
	opening := hclwrite.Tokens{{Type: hclsyntax.TokenOParen, Bytes: []byte("(")}}
	closing := hclwrite.Tokens{{Type: hclsyntax.TokenCParen, Bytes: []byte(")")}}
	return slices.Concat(opening, inside, closing)
}

// soleInterpolation returns the expression in a string that is one ${ } and nothing else.
func soleInterpolation(tokens hclwrite.Tokens) (hclwrite.Tokens, bool) {
	if !enclosedBy(tokens, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote) {
		return nil, false
	}
	template := tokens[1 : len(tokens)-1]
	if !enclosedBy(template, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateSeqEnd) {
		return nil, false
	}
	inside := template[1 : len(template)-1]
	openQuotes := 0
	for _, token := range inside {
		switch token.Type {
		case hclsyntax.TokenOQuote:
			openQuotes++
		case hclsyntax.TokenCQuote:
			openQuotes--
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenQuotedLit:
			if openQuotes <= 0 { // it belongs to the outer string, as in "${a}-${b}"
				return nil, false
			}
		}
	}
	return inside, true
}

// enclosedBy reports whether there are tokens between an opening and a closing one.
func enclosedBy(tokens hclwrite.Tokens, opening, closing hclsyntax.TokenType) bool {
	return len(tokens) > 2 && tokens[0].Type == opening && tokens[len(tokens)-1].Type == closing
}
