package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// printer prints diffs. It is passed by value, so that an option set for a child ends with that child.
type printer struct {
	out   *strings.Builder
	style Style
	depth int
	// bare leaves out the column of symbols, as `show` does for state.
	bare bool
	// showUnchanged shows unchanged values, which are otherwise counted.
	showUnchanged bool
	// noNull leaves "-> null" off a value that goes.
	noNull bool
}

func (p printer) write(parts ...string) {
	for _, part := range parts {
		p.out.WriteString(part)
	}
}

func (s Style) symbol(v verb) string {
	switch v {
	case add:
		return s.Paint(Green, "+")
	case remove:
		return s.Paint(Red, "-")
	case change:
		return s.Paint(Yellow, "~")
	}
	return " "
}

// line starts a line at the printer's depth.
func (p printer) line(v verb) {
	p.write("\n", strings.Repeat("    ", p.depth))
	if !p.bare {
		p.write("  ", p.style.symbol(v), " ")
	}
}

func (p printer) deeper(noNull bool) printer {
	p.depth++
	p.noNull = noNull
	return p
}

func (p printer) hidden(count int, noun string) {
	if count > 0 {
		p.line(keep)
		p.write(p.style.Paint(Gray, fmt.Sprintf("# (%d unchanged %s hidden)", count, plural(count, noun))))
	}
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func (p printer) forces(d *diff) string {
	if !d.forces {
		return ""
	}
	return " " + p.style.Paint(Red, "# forces replacement")
}

func (p printer) null(d *diff) string {
	if d.verb != remove || p.noNull {
		return ""
	}
	return " " + p.style.Paint(Gray, "-> null")
}

func (p printer) arrow() string { return " " + p.style.Paint(Yellow, "->") + " " }

func (p printer) print(d *diff) {
	switch d.shape {
	case scalar:
		p.scalar(d)
	case sensitive:
		p.write("(sensitive value)", p.null(d), p.forces(d))
	case unknown, retyped:
		p.replacement(d)
	case heredoc:
		p.enclose(d, "<<-EOT", "EOT", func(inner printer) {
			for _, line := range d.children {
				inner.line(line.verb)
				inner.write(line.after)
			}
		})
	case jsonText:
		p.json(d)
	case object, mapping:
		p.enclose(d, "{", "}", func(inner printer) { inner.entries(d) })
	case list, set:
		p.enclose(d, "[", "]", func(inner printer) { inner.items(d) })
	case block:
		p.noNull = true
		p.enclose(d, "{", "}", func(inner printer) {
			inner.entries(d)
			inner.blocks(d)
		})
	case sensitiveBlock:
		p.write("{")
		p.deeper(true).warning("At least one attribute in this block is (or was) sensitive,\nso its contents will not be displayed.")
		p.line(keep)
		p.write("}")
	}
}

func (p printer) scalar(d *diff) {
	switch d.verb {
	case remove:
		p.write(d.before, p.null(d))
	case change:
		p.write(d.before, p.arrow(), d.after)
	default:
		p.write(d.after)
	}
	p.write(p.forces(d))
}

// replacement prints one whole value giving way to another.
func (p printer) replacement(d *diff) {
	p.noNull = true
	if len(d.children) > 0 {
		p.print(d.children[0])
		p.write(p.arrow())
	}
	if d.shape == unknown {
		p.write("(known after apply)")
	} else {
		p.print(d.children[1])
	}
	p.write(p.forces(d))
}

func (p printer) enclose(d *diff, opening, closing string, content func(inner printer)) {
	if len(d.children)+len(d.blocks) == 0 {
		p.write(opening, closing, p.null(d), p.forces(d))
		return
	}
	p.write(opening, p.forces(d))
	// Only an attribute of a block, or an element of a map that stays, is said to become null.
	childrenBecomeNull := d.shape == block || d.shape == mapping && d.verb != remove
	content(p.deeper(!childrenBecomeNull))
	p.line(keep)
	p.write(closing, p.null(d))
}

func (p printer) json(d *diff) {
	content := d.children[0]
	p.write("jsonencode(")
	inner := p.deeper(true)
	if len(content.children) == 0 {
		inner.print(content)
		p.write(")", d.note, p.null(d), p.forces(d))
		return
	}
	p.write(d.note)
	if d.note != "" {
		p.write(strings.Replace(p.forces(d), "# forces", "force", 1))
		inner.showUnchanged = true
	}
	if content.verb == change {
		inner.line(change)
	} else {
		inner.line(keep)
	}
	marked := *content
	marked.forces = d.forces && d.note == ""
	inner.print(&marked)
	p.line(keep)
	p.write(")", p.null(d))
}

// warning writes comment lines in the column of the symbols.
func (p printer) warning(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.write("\n", strings.Repeat("    ", p.depth), "  # ", line)
	}
}

// identifyingAttributes say which object this is, so they are shown even when they do not change.
var identifyingAttributes = []string{"id", "name", "tags"}

func (p printer) entries(d *diff) {
	labels := make([]string, len(d.children))
	widest := 0
	for i, child := range d.children {
		labels[i] = child.name
		if d.shape == mapping || d.shape == object && !hclsyntax.ValidIdentifier(child.name) {
			labels[i] = strconv.Quote(child.name)
		}
		widest = max(widest, utf8.RuneCountInString(labels[i]))
	}
	hidden := 0
	for i, child := range d.children {
		inner := p
		if d.shape != mapping && slices.Contains(identifyingAttributes, child.name) {
			inner.showUnchanged = true
		}
		if child.verb == keep && !inner.showUnchanged {
			hidden++
			continue
		}
		if child.shape == sensitive && child.note != "" {
			p.warning(child.note)
		}
		p.line(child.verb)
		fmt.Fprintf(p.out, "%-*s = ", widest, labels[i])
		inner.print(child)
	}
	if d.shape == mapping {
		p.hidden(hidden, "element")
	} else {
		p.hidden(hidden, "attribute")
	}
}

func (p printer) items(d *diff) {
	changed := func(i int) bool { return i >= 0 && i < len(d.children) && d.children[i].verb != keep }
	hidden := 0
	for i, child := range d.children {
		isContext := d.shape == list && (changed(i-1) || changed(i+1))
		if !changed(i) && !isContext && !p.showUnchanged {
			hidden++
			continue
		}
		if d.shape == list {
			p.hidden(hidden, "element")
			hidden = 0
		}
		inner := p
		inner.showUnchanged = p.showUnchanged || !changed(i)
		p.line(child.verb)
		inner.print(child)
		p.write(",")
	}
	p.hidden(hidden, "element")
}

func (p printer) blocks(d *diff) {
	hidden := 0
	previous := ""
	for _, nested := range d.blocks {
		if nested.verb == keep && !p.showUnchanged {
			hidden++
			continue
		}
		if nested.name != previous && len(d.children) > 0 {
			p.write("\n")
		}
		previous = nested.name
		p.line(nested.verb)
		p.write(nested.name, " ")
		p.print(nested)
	}
	if hidden > 0 {
		p.write("\n")
		p.hidden(hidden, "block")
	}
}
