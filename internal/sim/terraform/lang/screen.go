package lang

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// HCL's parser recurses without a limit, and prints every digit of a number.
const (
	// MaxFileBytes is the size of the largest file that is parsed.
	MaxFileBytes = 1 << 20
	maxNesting   = 100
	maxOperators = 1_000
	maxExponent  = 1_000
)

// Screen finds what must not reach the parser, and names characters pasted from a web page, which
// the parser would only call invalid. Parse only if it returns nothing. A diagnostic about a limit
// has a *sim.Halt as its Extra. A name that ends in .json is screened as JSON.
func Screen(name string, src []byte) hcl.Diagnostics {
	if len(src) > MaxFileBytes {
		return overLimit(oversized(name))
	}
	if strings.HasSuffix(name, ".json") {
		return overLimit(jsonLimit(name, src))
	}
	tokens, _ := hclsyntax.LexConfig(src, name, hcl.InitialPos)
	if limit := tokenLimit(tokens); limit != nil {
		return overLimit(limit)
	}
	return pastedCharacters(tokens)
}

func screenTemplate(name string, src []byte) *sim.Halt {
	if len(src) > MaxFileBytes {
		return oversized(name)
	}
	if len(src) < 2*maxNesting { // too short to nest far
		return nil
	}
	tokens, _ := hclsyntax.LexTemplate(src, name, hcl.InitialPos)
	return tokenLimit(tokens)
}

func limitAt(file string, line int, format string, args ...any) *sim.Halt {
	return &sim.Halt{Kind: sim.OverLimit, What: fmt.Sprintf(format, args...), File: file, Line: line}
}

func oversized(name string) *sim.Halt {
	return limitAt(name, 1, "a file of more than %d KiB", MaxFileBytes>>10)
}

func overLimit(limit *sim.Halt) hcl.Diagnostics {
	if limit == nil {
		return nil
	}
	at := hcl.Pos{Line: limit.Line, Column: 1}
	return hcl.Diagnostics{{
		Severity: hcl.DiagError, Summary: limit.Summary(), Extra: limit,
		Detail:  fmt.Sprintf("The simulator does not read %s. Make it smaller.", limit.What),
		Subject: &hcl.Range{Filename: limit.File, Start: at, End: at},
	}}
}

func tokenLimit(tokens hclsyntax.Tokens) *sim.Halt {
	// operators counts, for each open bracket, the links of the chain that is being read in it.
	operators := []int{0}
	directives := 0
	var opened []hclsyntax.TokenType
	for i, token := range tokens {
		at := token.Range
		depth := len(opened)
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if token.Type == hclsyntax.TokenOBrack {
				operators[depth]++
			}
			if token.Type == hclsyntax.TokenTemplateControl {
				directives = max(directives+directiveDepth(string(tokens[i+1].Bytes)), 0)
			}
			opened = append(opened, token.Type)
			operators = append(operators, 0)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if depth > 0 {
				opened = opened[:depth-1]
				operators = operators[:depth]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual, hclsyntax.TokenNewline:
			if token.Type != hclsyntax.TokenNewline || depth == 0 || opened[depth-1] == hclsyntax.TokenOBrace {
				operators[depth] = 0
			}
		case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenPlus, hclsyntax.TokenMinus,
			hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenGreaterThan:
			operators[depth]++
		case hclsyntax.TokenNumberLit:
			if hugeExponent(token.Bytes) {
				return limitAt(at.Filename, at.Start.Line, "a number with an exponent beyond %d", maxExponent)
			}
		}
		if len(opened)+directives > maxNesting {
			return limitAt(at.Filename, at.Start.Line, "nesting more than %d deep", maxNesting)
		}
		if operators[len(opened)] > maxOperators {
			return limitAt(at.Filename, at.Start.Line, "an expression with more than %d operators", maxOperators)
		}
	}
	return nil
}

func directiveDepth(keyword string) int {
	switch keyword {
	case "if", "for":
		return 1
	case "endif", "endfor":
		return -1
	}
	return 0
}

func hugeExponent(number []byte) bool {
	_, digits, found := bytes.Cut(bytes.ToLower(number), []byte("e"))
	exponent, err := strconv.Atoi(string(digits))
	return found && (err != nil || exponent > maxExponent || exponent < -maxExponent)
}

func jsonLimit(name string, src []byte) *sim.Halt {
	depth := 0
	line := 1
	inString := false
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == '\n':
			line++
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
			if depth > maxNesting {
				return limitAt(name, line, "nesting more than %d deep", maxNesting)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}
