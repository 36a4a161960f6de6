package course

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// Passage is the paragraph, list item or table row of a lesson that explains an error.
type Passage struct {
	// ID is its anchor.
	ID string
	// Text is its words without markup.
	Text string
	Line int
}

// Explanation is where to read about an error or a piece of advice. The zero value is nowhere.
type Explanation struct {
	// Lesson is the lesson's id.
	Lesson string `json:"lesson,omitempty"`
	// Anchor is the place in it, or empty for its start.
	Anchor string `json:"anchor,omitempty"`
}

// URL is the path of the lesson's page, with the anchor.
func (e Explanation) URL() string {
	return strings.TrimSuffix("/lessons/"+e.Lesson+"#"+e.Anchor, "#")
}

// ExplainError finds the lesson that lists the longest start of an error's heading. Among equals, near comes first.
func (c *Course) ExplainError(heading string, near *Lesson) Explanation {
	var best *Lesson
	longest := ""
	for _, lesson := range c.lessonsFrom(near) {
		for _, listed := range lesson.Errors {
			if strings.HasPrefix(heading, listed) && len(listed) > len(longest) {
				best = lesson
				longest = listed
			}
		}
	}
	if best == nil {
		return Explanation{}
	}
	return Explanation{Lesson: best.ID, Anchor: best.Page().Passages[longest].ID}
}

// ExplainAdvice finds the section that a lesson gives for an advice rule. near comes first.
func (c *Course) ExplainAdvice(rule string, near *Lesson) Explanation {
	for _, lesson := range c.lessonsFrom(near) {
		if section, listed := lesson.Advice[rule]; listed {
			return Explanation{Lesson: lesson.ID, Anchor: section}
		}
	}
	return Explanation{}
}

func (c *Course) lessonsFrom(first *Lesson) []*Lesson {
	if first == nil {
		return c.Lessons
	}
	return append([]*Lesson{first}, c.Lessons...)
}

// markPassages gives an anchor to the passage of each error heading: the first that has it in bold, or else the first that has it at all.
func (d *document) markPassages(headings []string) map[string]Passage {
	blocks := d.visibleBlocks()
	passages := map[string]Passage{}
	ids := map[ast.Node]string{}
	for _, heading := range headings {
		at := slices.IndexFunc(blocks, func(block ast.Node) bool { return d.hasInBold(block, heading) })
		if at < 0 {
			at = slices.IndexFunc(blocks, func(block ast.Node) bool { return strings.Contains(d.words(block), heading) })
		}
		if at < 0 {
			continue
		}
		block := blocks[at]
		if ids[block] == "" {
			// A section's anchor never has two hyphens together, so none can be the same.
			ids[block] = "error--" + anchor(heading)
			block.SetAttributeString("id", []byte(ids[block]))
			block.SetAttributeString("class", []byte("passage"))
		}
		passages[heading] = Passage{ID: ids[block], Text: d.words(block), Line: d.line(firstText(block))}
	}
	return passages
}

// visibleBlocks lists the prose that a reader sees without opening anything. Questions and code are fences, which hold no such
// blocks. The recap is left out, since it only repeats.
func (d *document) visibleBlocks() (blocks []ast.Node) {
	inRecap := false
	for top := d.root.FirstChild(); top != nil; top = top.NextSibling() {
		if top.Kind() == ast.KindHeading {
			inRecap = d.words(top) == recapHeading
		}
		if inRecap {
			continue
		}
		visit(top, func(node ast.Node) {
			if slices.Contains([]ast.NodeKind{ast.KindParagraph, ast.KindListItem, tables.KindTableRow}, node.Kind()) {
				blocks = append(blocks, node)
			}
		})
	}
	return blocks
}

// hasInBold reports whether some bold text in block starts with heading.
func (d *document) hasInBold(block ast.Node, heading string) (found bool) {
	visit(block, func(node ast.Node) {
		if emphasis, ok := node.(*ast.Emphasis); ok && emphasis.Level == 2 && strings.HasPrefix(d.words(node), heading) {
			found = true
		}
	})
	return found
}

// firstText is the first node in block that has lines of its own, as a list item or a table's row does not.
func firstText(block ast.Node) ast.Node {
	for block.Lines().Len() == 0 && block.FirstChild() != nil && block.FirstChild().Type() == ast.TypeBlock {
		block = block.FirstChild()
	}
	return block
}
