package course

import (
	"bytes"
	"html/template"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var markdown = goldmark.New(
	// A style attribute would need a looser content security policy.
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(codeRenderer{}, 0))),
)

// inlineParser knows only paragraphs, code spans, links and emphasis, so "#!" or "<none>" stays text.
var inlineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 0),
		util.Prioritized(parser.NewLinkParser(), 1),
		util.Prioritized(parser.NewEmphasisParser(), 2),
	),
)

// Inline renders an author's line of Markdown, such as a title, goal or hint, with no paragraph
// around it.
func Inline(line string) template.HTML {
	doc := parseInline(line)
	var html strings.Builder
	for paragraph := doc.root.FirstChild(); paragraph != nil; paragraph = paragraph.NextSibling() {
		html.WriteString(string(doc.inside(paragraph)) + " ")
	}
	return trusted(strings.TrimSpace(html.String()))
}

// Plain returns the words of a line of Markdown.
func Plain(line string) string {
	doc := parseInline(line)
	return doc.words(doc.root)
}

// Markdown renders a whole text that has no examples, questions or diagrams.
func Markdown(source string) template.HTML {
	doc := parse("", source, 1)
	return doc.html(doc.root)
}

// trusted marks what goldmark or the highlighter wrote. Both escape all text and pass no raw HTML.
func trusted(html string) template.HTML {
	return template.HTML(html)
}

// document is parsed Markdown that starts on a given line of a file.
type document struct {
	file      string
	source    []byte
	firstLine int
	root      ast.Node
}

func parse(file, source string, firstLine int) *document {
	doc := &document{file: file, source: []byte(source), firstLine: firstLine}
	doc.root = markdown.Parser().Parse(text.NewReader(doc.source))
	return doc
}

func parseInline(line string) *document {
	doc := &document{source: []byte(strings.TrimSpace(line))}
	doc.root = inlineParser.Parse(text.NewReader(doc.source))
	return doc
}

func (d *document) html(node ast.Node) template.HTML {
	var html strings.Builder
	_ = markdown.Renderer().Render(&html, d.source, node) // writing to memory cannot fail
	return trusted(html.String())
}

// inside renders a node's children.
func (d *document) inside(node ast.Node) (html template.HTML) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		html += d.html(child)
	}
	return html
}

func (d *document) line(node ast.Node) int {
	for ; node != nil; node = node.Parent() {
		offset := -1
		if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
			offset = fenced.Info.Segment.Start
		} else if words, ok := node.FirstChild().(*ast.Text); ok {
			offset = words.Segment.Start
		} else if node.Type() == ast.TypeBlock && node.Lines().Len() > 0 {
			offset = node.Lines().At(0).Start
		}
		if offset >= 0 {
			return d.firstLine + bytes.Count(d.source[:offset], []byte("\n"))
		}
	}
	return d.firstLine
}

func (d *document) problemf(node ast.Node, format string, args ...any) Problem {
	return problemf(d.file, d.line(node), format, args...)
}

func visit(root ast.Node, enter func(ast.Node)) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			enter(node)
		}
		return ast.WalkContinue, nil
	})
}

func (d *document) words(root ast.Node) string {
	var words strings.Builder
	visit(root, func(node ast.Node) {
		part, isText := node.(*ast.Text)
		if isText {
			words.Write(part.Value(d.source))
		}
		if node.Type() == ast.TypeBlock || isText && (part.SoftLineBreak() || part.HardLineBreak()) {
			words.WriteByte(' ')
		}
	})
	return strings.Join(strings.Fields(words.String()), " ")
}

// survey adds the document's links, and its faults, to prose.
func (d *document) survey(prose *Prose) {
	visit(d.root, func(node ast.Node) {
		if link, isLink := node.(*ast.Link); isLink {
			prose.Links = append(prose.Links, Link{To: string(link.Destination), Line: d.line(node)})
		}
		if fault := d.faultOf(node); fault != "" {
			prose.Problems = append(prose.Problems, d.problemf(node, "%s", fault))
		}
	})
}

// faultOf says why a page cannot show a node, or returns "".
func (d *document) faultOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.RawHTML, *ast.HTMLBlock:
		return "raw HTML is not shown: write Markdown, or put <this> in backticks"
	case *ast.Image:
		return "images are not served: draw a diagram, or show an example's picture"
	case *ast.FencedCodeBlock:
		block, _ := readFence(node, d.source) // the lesson reports bad options
		if node.Parent() != d.root && (block.has("run") || block.has("file")) {
			return "run and file work only at the top level, not in a list or a quotation"
		}
	case *ast.Heading:
		if node.Level == 1 {
			return "the page supplies the title: start headings at ##"
		}
	}
	return ""
}

func anchor(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "-")
}
