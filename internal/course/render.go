package course

import (
	"errors"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// pageBuilder turns a lesson's top-level blocks into parts.
type pageBuilder struct {
	*document
	page Page
	// files are the lab's as the lesson has written them; pending are those not yet in an example.
	files, pending Files
	fresh          bool
	// asking is the question that the next example settles.
	asking    *Question
	questions int
	inRecap   bool
}

const recapHeading = "Recap"

func renderLesson(file, body string, firstLine int, errorHeadings []string) *Page {
	builder := &pageBuilder{document: parse(file, body, firstLine), files: Files{}, pending: Files{}}
	builder.page.Text = builder.words(builder.root)
	builder.page.Passages = builder.markPassages(errorHeadings)
	builder.survey(&builder.page.Prose)
	for node := builder.root.FirstChild(); node != nil; node = node.NextSibling() {
		if err := builder.add(node); err != nil {
			builder.page.Problems = append(builder.page.Problems, builder.problemf(node, "%v", err))
		}
	}
	if builder.asking != nil {
		builder.page.Problems = append(builder.page.Problems, builder.problemf(builder.root.LastChild(), "%v", errUnsettled))
	}
	return &builder.page
}

var errUnsettled = errors.New("a question must be followed by the ```sh run block that settles it")

func (b *pageBuilder) add(node ast.Node) error {
	switch node := node.(type) {
	case *ast.Heading:
		b.addHeading(node)
	case *ast.FencedCodeBlock:
		return b.addFence(node)
	default:
		b.addHTML(b.html(node))
	}
	return nil
}

func (b *pageBuilder) addHTML(html template.HTML) {
	if b.inRecap {
		b.page.Recap += html
	}
	if last := len(b.page.Parts) - 1; last >= 0 && b.page.Parts[last].HTML != "" {
		b.page.Parts[last].HTML += html
		return
	}
	b.page.Parts = append(b.page.Parts, Part{HTML: html})
}

func (b *pageBuilder) addHeading(node *ast.Heading) {
	title := b.words(node)
	id := anchor(title)
	for slices.ContainsFunc(b.page.Contents, func(section Section) bool { return section.ID == id }) {
		id += "-again"
	}
	node.SetAttributeString("id", []byte(id))
	if node.Level <= 3 {
		b.page.Contents = append(b.page.Contents, Section{ID: id, Title: b.inside(node), Level: node.Level})
	}
	b.inRecap = false
	b.addHTML(b.html(node))
	b.inRecap = title == recapHeading
}

func (b *pageBuilder) addFence(node *ast.FencedCodeBlock) error {
	block, err := readFence(node, b.source)
	if err != nil {
		return err
	}
	if block.has("fresh") {
		b.files = Files{}
		b.pending = Files{}
		b.fresh = true
	}
	switch {
	case block.language == "question":
		return b.addQuestion(block, b.line(node))
	case block.language == "diagram":
		diagram, err := readDiagram(block)
		b.page.Parts = append(b.page.Parts, Part{Diagram: diagram})
		return err
	case block.has("run"):
		return b.addExample(block, b.line(node))
	case !block.has("hidden"):
		b.addHTML(b.html(node))
	}
	if name := block.value("file"); name != "" {
		content := block.body
		if block.language == "diff" {
			content, err = Patch(b.files[name], block.body)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		b.files[name] = content
		b.pending[name] = content
	}
	return block.only("file", "title", "folded", "hidden", "fresh")
}

func (b *pageBuilder) addExample(block fence, line int) error {
	example := &Example{
		Index:  len(b.page.Examples),
		Line:   line,
		Fresh:  b.fresh,
		Files:  b.pending,
		Script: block.body,
		Hidden: block.has("hidden"),
		Fails:  block.has("fails"),
		Expect: block.options["expect"],
		Show:   []string{"output"},
	}
	b.pending = Files{}
	b.fresh = false
	b.page.Examples = append(b.page.Examples, example)
	switch {
	case example.Hidden:
	case b.asking != nil:
		b.asking.Example = example
		b.asking = nil
	default:
		b.page.Parts = append(b.page.Parts, Part{Example: example})
	}
	if block.has("show") {
		example.Show = strings.Split(block.value("show"), ",")
	}
	if block.has("quiet") || example.Hidden {
		example.Show = nil
	}
	for _, shown := range example.Show {
		if shown != "output" && !slices.Contains(Pictures, shown) {
			return fmt.Errorf("show takes output, %s", strings.Join(Pictures, ", "))
		}
	}
	if block.has("tail") {
		var err error
		example.Tail, err = strconv.Atoi(block.value("tail"))
		if err != nil || example.Tail < 1 {
			return errors.New("tail takes a number of lines")
		}
	}
	return block.only("run", "show", "quiet", "hidden", "tail", "fails", "expect", "fresh")
}

// addQuestion reads a prompt, then choices of one line each, then the explanation.
func (b *pageBuilder) addQuestion(block fence, line int) error {
	question := &Question{Index: b.questions}
	var prompt, explanation strings.Builder
	correct := 0
	for text := range strings.Lines(block.body) {
		right := strings.HasPrefix(text, "- [x] ")
		switch {
		case right || strings.HasPrefix(text, "- [ ] "):
			question.Choices = append(question.Choices, Choice{Text: Inline(text[len("- [x] "):]), Correct: right})
		case question.Choices == nil:
			prompt.WriteString(text)
		default:
			explanation.WriteString(text)
		}
		if right {
			correct++
		}
	}
	question.Prompt = Markdown(prompt.String())
	question.Explanation = Markdown(explanation.String())
	parse(b.file, block.body, line+1).survey(&b.page.Prose)
	b.page.Parts = append(b.page.Parts, Part{Question: question})
	unsettled := b.asking != nil
	b.asking = question
	b.questions++
	switch {
	case unsettled:
		return errUnsettled
	case question.Prompt == "" || question.Explanation == "" || len(question.Choices) < 2 || correct != 1:
		return errors.New(`a question has a prompt, choices that start "- [ ] " with one "- [x] ", and then an explanation`)
	}
	return nil
}

// readDiagram reads lines such as "a -> b -> c: label". The label goes on the last arrow.
func readDiagram(block fence) (*Diagram, error) {
	diagram := &Diagram{Caption: block.value("title"), Down: block.has("down"), Edges: []Edge{}}
	for line := range strings.Lines(block.body) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		chain, label, _ := strings.Cut(line, ": ")
		nodes := strings.Split(chain, " -> ")
		if len(nodes) < 2 || strings.Count(line, "->") != len(nodes)-1 {
			return diagram, fmt.Errorf(`the diagram's line %q must read "a -> b" or "a -> b: label", `+
				`with a space on each side of an arrow and the label last`, line)
		}
		for index, node := range nodes {
			if !slices.Contains(diagram.Nodes, node) {
				diagram.Nodes = append(diagram.Nodes, node)
			}
			if index > 0 {
				diagram.Edges = append(diagram.Edges, Edge{From: nodes[index-1], To: node})
			}
		}
		diagram.Edges[len(diagram.Edges)-1].Label = label
	}
	if diagram.Caption == "" || len(diagram.Edges) == 0 {
		return diagram, errors.New(`a diagram needs title="…" and lines such as "a -> b: label"`)
	}
	return diagram, block.only("title", "down")
}
