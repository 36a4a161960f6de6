package course

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
	"mvdan.cc/sh/v3/shell"
)

// fence is a fenced block, with the words of its first line: ```hcl file=main.tf folded.
type fence struct {
	language string
	options  map[string][]string
	body     string
}

func readFence(node *ast.FencedCodeBlock, source []byte) (fence, error) {
	block := fence{options: map[string][]string{}, body: string(node.Lines().Value(source))}
	if node.Info == nil {
		return block, nil
	}
	words, err := shell.Fields(string(node.Info.Value(source)), func(string) string { return "" })
	if err != nil || len(words) == 0 {
		return block, fmt.Errorf("the block's options cannot be read: quote them as in a shell (%w)", err)
	}
	block.language = words[0]
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		block.options[name] = append(block.options[name], value)
	}
	return block, nil
}

func (f fence) has(option string) bool { return f.options[option] != nil }

func (f fence) value(option string) string { return strings.Join(f.options[option], ",") }

// only fails if the block has any other option.
func (f fence) only(known ...string) error {
	for name := range f.options {
		if !slices.Contains(known, name) {
			return fmt.Errorf("this block has an option other than %s", strings.Join(known, ", "))
		}
	}
	return nil
}

// codeRenderer writes fenced blocks with highlighting, under their file's name if they have one.
type codeRenderer struct{}

func (codeRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindFencedCodeBlock, renderFence)
}

func renderFence(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	fenced, ok := node.(*ast.FencedCodeBlock)
	if !entering || !ok {
		return ast.WalkContinue, nil
	}
	block, _ := readFence(fenced, source) // the lesson reports bad options; the code still shows
	_, err := out.WriteString(block.html())
	return ast.WalkContinue, err
}

func (f fence) html() string {
	code := `<pre class="chroma" tabindex="0"><code>` + string(Highlight(f.language, f.body)) + "</code></pre>"
	caption := html.EscapeString(f.value("file") + f.value("title"))
	switch {
	case f.has("folded"):
		return `<details class="code"><summary>` + caption + "</summary>" + code + "</details>\n"
	case caption != "":
		return `<figure class="code"><figcaption>` + caption + "</figcaption>" + code + "</figure>\n"
	}
	return `<figure class="code">` + code + "</figure>\n"
}
