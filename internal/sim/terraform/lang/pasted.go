package lang

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// lookalikes are what word processors and web pages put in place of plain characters.
var lookalikes = map[rune]struct{ name, remedy string }{
	'\u201c': {"a curly opening quote", `Type a straight quote (") in its place.`},
	'\u201d': {"a curly closing quote", `Type a straight quote (") in its place.`},
	'\u201e': {"a low curly quote", `Type a straight quote (") in its place.`},
	'\u2018': {"a curly single quote", `Strings take straight double quotes (").`},
	'\u2019': {"a curly single quote", `Strings take straight double quotes (").`},
	'\u00a0': {"a no-break space", "Delete it and type a plain space."},
	'\u202f': {"a narrow no-break space", "Delete it and type a plain space."},
	'\u2002': {"an en space", "Delete it and type a plain space."},
	'\u2003': {"an em space", "Delete it and type a plain space."},
	'\u2009': {"a thin space", "Delete it and type a plain space."},
	'\u3000': {"an ideographic space", "Delete it and type a plain space."},
	'\u200b': {"a zero-width space", "It cannot be seen: retype the line."},
	'\ufeff': {"a byte-order mark", "It cannot be seen: retype the line."},
	'\u2013': {"an en dash", "Type a hyphen (-) in its place."},
	'\u2014': {"an em dash", "Type a hyphen (-) in its place."},
	'\u2212': {"a minus sign", "Type a hyphen (-) in its place."},
}

const maxPasted = 20

// pastedCharacters reports the first lookalike of each line.
func pastedCharacters(tokens hclsyntax.Tokens) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for i, token := range tokens {
		summary := "Invalid character"
		var char rune
		unclosed := token.Type == hclsyntax.TokenQuotedLit && tokens[i+1].Type == hclsyntax.TokenQuotedNewline
		switch {
		case token.Type == hclsyntax.TokenInvalid:
			char, _ = utf8.DecodeRune(token.Bytes)
		case unclosed && bytes.ContainsRune(token.Bytes, '\u201d'):
			summary = "Invalid multi-line string"
			char = '\u201d'
		}
		pasted, known := lookalikes[char]
		if !known || len(diags) > 0 && diags[len(diags)-1].Subject.Start.Line == token.Range.Start.Line {
			continue
		}
		const detail = "This line holds %s (%U), as text copied from a web page often does. %s"
		diags = append(diags, &hcl.Diagnostic{
			Severity: hcl.DiagError,
			Summary:  summary,
			Detail:   fmt.Sprintf(detail, pasted.name, char, pasted.remedy),
			Subject:  token.Range.Ptr(),
		})
		if len(diags) == maxPasted {
			break
		}
	}
	return diags
}
