package course

import (
	"html"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// Highlight escapes code and wraps its tokens in spans with chroma's short class names.
// language is a fence's first word or a file's extension; an unknown one gives plain text.
func Highlight(language, code string) template.HTML {
	lexer := lexerFor(language)
	if lexer == nil {
		return trusted(html.EscapeString(code))
	}
	tokens, err := lexer.Tokenise(nil, code)
	if err != nil {
		return trusted(html.EscapeString(code))
	}
	var out strings.Builder
	for token := tokens(); token != chroma.EOF; token = tokens() {
		if class := chroma.StandardTypes[token.Type]; class == "" || token.Type == chroma.Error {
			out.WriteString(html.EscapeString(token.Value))
		} else {
			out.WriteString(`<span class="` + class + `">` + html.EscapeString(token.Value) + "</span>")
		}
	}
	return trusted(out.String())
}

// These are the few lexers that the course needs: chroma's own collection is slow to import.
var (
	hclLexer   = newLexer(hclRules)
	shellLexer = newLexer(shellRules)
	dataLexer  = newLexer(dataRules)
	diffLexer  = newLexer(diffRules)
)

// newLexer is cheap: chroma compiles the rules when they are first used.
func newLexer(rules func() chroma.Rules) chroma.Lexer {
	return chroma.Coalesce(chroma.MustNewLexer(&chroma.Config{}, rules))
}

// lexerFor returns nil for an unknown language.
func lexerFor(language string) chroma.Lexer {
	switch language {
	case "hcl", "tf", "terraform", "tfvars", "sentinel":
		return hclLexer
	case "sh", "bash", "shell", "tftpl":
		return shellLexer
	case "yaml", "yml", "json":
		return dataLexer
	case "diff":
		return diffLexer
	}
	return nil
}

func rule(pattern string, kind chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: kind}
}

func entering(state, pattern string, kind chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: kind, Mutator: chroma.Push(state)}
}

func leaving(pattern string, kind chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: kind, Mutator: chroma.Pop(1)}
}

func hclRules() chroma.Rules {
	return chroma.Rules{
		"root": {
			rule(`(#|//).*|/\*[\s\S]*?\*/`, chroma.Comment),
			rule(`<<-?(\w+)\n[\s\S]*?^\s*\1$`, chroma.LiteralString),
			entering("string", `"`, chroma.LiteralString),
			rule(`(?<=^ *)[\w-]+(?= +("[^"\n]*" +)*\{)`, chroma.Keyword),
			rule(`[\w-]+(?= *=(?![=>]))`, chroma.NameAttribute),
			rule(`(true|false|null)\b`, chroma.KeywordConstant),
			rule(`(for|in|if)\b`, chroma.Keyword),
			rule(`\w+(?=\()`, chroma.NameFunction),
			rule(`\d+(\.\d+)?\b`, chroma.LiteralNumber),
			rule(`[\w-]+| +|[\s\S]`, chroma.Text),
		},
		"string": {
			leaving(`"|\n`, chroma.LiteralString),
			rule(`\\.|\$\$\{|%%\{`, chroma.LiteralString),
			entering("interpolation", `[$%]\{`, chroma.LiteralStringInterpol),
			rule(`[^"\\$%\n]+|.`, chroma.LiteralString),
		},
		"interpolation": {
			leaving(`\}`, chroma.LiteralStringInterpol),
			entering("braces", `\{`, chroma.Text),
			chroma.Include("root"),
		},
		"braces": {
			leaving(`\}`, chroma.Text),
			entering("braces", `\{`, chroma.Text),
			chroma.Include("root"),
		},
	}
}

func shellRules() chroma.Rules {
	return chroma.Rules{"root": {
		rule(`(?<!\S)#.*`, chroma.Comment),
		rule(`'[^']*'|"(\\.|[^"\\])*"`, chroma.LiteralString),
		rule(`\$+\{[^}\n]*\}|\$\w+`, chroma.NameVariable),
		rule(`(?<=(^|;) *)(if|then|elif|else|fi|for|while|until|do|done|case|esac|export|set)(?![\w-])`, chroma.Keyword),
		rule(`[\w-]+| +|[\s\S]`, chroma.Text),
	}}
}

// dataRules cover YAML and JSON.
func dataRules() chroma.Rules {
	return chroma.Rules{"root": {
		rule(`(?<!\S)#.*`, chroma.Comment),
		rule(`(?<=^[ -]*)[\w.-]+(?=:\s)|"[^"\n]*"(?=:)`, chroma.NameAttribute),
		rule(`\$\{\{.*?\}\}`, chroma.LiteralStringInterpol),
		rule(`(?<!\w)'[^'\n]*'|"(\\.|[^"\\\n])*"`, chroma.LiteralString),
		rule(`(true|false|null)(?=,?$)`, chroma.KeywordConstant),
		rule(`(?<=: )\d+(?=,?$)`, chroma.LiteralNumber),
		rule(`[\w-]+| +|[\s\S]`, chroma.Text),
	}}
}

func diffRules() chroma.Rules {
	return chroma.Rules{"root": {
		rule(`^\+.*\n?`, chroma.GenericInserted),
		rule(`^-.*\n?`, chroma.GenericDeleted),
		rule(`^@@.*\n?`, chroma.Comment),
		rule(`.+\n?|\n`, chroma.Text),
	}}
}
