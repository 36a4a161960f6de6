package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// pen prints diffs. It is passed by value, so that an option set for a child ends with that child.
type pen struct {
	out   *strings.Builder
	style Style
	depth int
	// bare leaves out the column of symbols, as `show` does for state.
	bare bool
	// whole shows unchanged values, which are otherwise counted.
	whole bool
	// noNull leaves "-> null" off a value that goes.
	noNull bool
}

func (p pen) write(parts ...string) {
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

// line starts a line at the pen's depth.
func (p pen) line(v verb) {
	p.write("\n", strings.Repeat("    ", p.depth))
	if !p.bare {
		p.write("  ", p.style.symbol(v), " ")
	}
}

func (p pen) deeper(noNull bool) pen {
	p.depth++
	p.noNull = noNull
	return p
}

func (p pen) hidden(count int, noun string) {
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

func (p pen) forces(d *diff) string {
	if !d.forces {
		return ""
	}
	return " " + p.style.Paint(Red, "# forces replacement")
}

func (p pen) null(d *diff) string {
	if d.verb != remove || p.noNull {
		return ""
	}
	return " " + p.style.Paint(Gray, "-> null")
}

func (p pen) arrow() string { return " " + p.style.Paint(Yellow, "->") + " " }

func (p pen) print(d *diff) {
	switch d.shape {
	case scalar:
		p.scalar(d)
	case secret:
		p.write("(sensitive value)", p.null(d), p.forces(d))
	case unknown, retyped:
		p.succession(d)
	case heredoc:
		p.enclose(d, "<<-EOT", "EOT", func(inner pen) {
			for _, line := range d.children {
				inner.line(line.verb)
				inner.write(line.after)
			}
		})
	case jsonText:
		p.json(d)
	case object, mapping:
		p.enclose(d, "{", "}", func(inner pen) { inner.entries(d) })
	case list, set:
		p.enclose(d, "[", "]", func(inner pen) { inner.items(d) })
	case block:
		p.noNull = true
		p.enclose(d, "{", "}", func(inner pen) { inner.entries(d); inner.blocks(d) })
	case secretSet:
		p.write("{")
		p.deeper(true).warning("At least one attribute in this block is (or was) sensitive,\nso its contents will not be displayed.")
		p.line(keep)
		p.write("}")
	}
}

func (p pen) scalar(d *diff) {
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

// succession prints one whole value giving way to another.
func (p pen) succession(d *diff) {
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

func (p pen) enclose(d *diff, opening, closing string, content func(inner pen)) {
	if len(d.children)+len(d.blocks) == 0 {
		p.write(opening, closing, p.null(d), p.forces(d))
		return
	}
	p.write(opening, p.forces(d))
	content(p.deeper(d.shape != block && (d.shape != mapping || d.verb == remove)))
	p.line(keep)
	p.write(closing, p.null(d))
}

func (p pen) json(d *diff) {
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
		inner.whole = true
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
func (p pen) warning(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.write("\n", strings.Repeat("    ", p.depth), "  # ", line)
	}
}

func (p pen) entries(d *diff) {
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
		// These say which object this is, so they are shown even when they do not change.
		if d.shape != mapping && (child.name == "id" || child.name == "name" || child.name == "tags") {
			inner.whole = true
		}
		if child.verb == keep && !inner.whole {
			hidden++
			continue
		}
		if child.shape == secret && child.note != "" {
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

func (p pen) items(d *diff) {
	changed := func(i int) bool { return i >= 0 && i < len(d.children) && d.children[i].verb != keep }
	hidden := 0
	for i, child := range d.children {
		isContext := d.shape == list && (changed(i-1) || changed(i+1))
		if !changed(i) && !isContext && !p.whole {
			hidden++
			continue
		}
		if d.shape == list {
			p.hidden(hidden, "element")
			hidden = 0
		}
		inner := p
		inner.whole = p.whole || !changed(i)
		p.line(child.verb)
		inner.print(child)
		p.write(",")
	}
	p.hidden(hidden, "element")
}

func (p pen) blocks(d *diff) {
	hidden := 0
	previous := ""
	for _, nested := range d.blocks {
		if nested.verb == keep && !p.whole {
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
