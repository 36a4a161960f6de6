package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

var diffOptions = []shell.Option{
	shell.Flag("name-only"),
	shell.Flag("name-status"),
	shell.Flag("cached", "staged"),
	shell.Flag("quiet"),
	shell.Flag("exit-code"),
	shell.Flag("no-color"),
}

func (c *call) diff() int {
	var revisions []string
	paths := c.paths
	for _, operand := range c.Operands {
		switch {
		case strings.Contains(operand, ".."):
			from, to := c.resolveRange(operand)
			revisions = append(revisions, from, to)
		case c.Resolve(operand) == "" && c.Disk.Exists(c.p.Abs(operand)):
			paths = append(slices.Clip(paths), operand)
		default:
			revisions = append(revisions, c.Resolve(operand))
		}
		if slices.Contains(revisions, "") {
			return c.unknownRevision(operand)
		}
	}
	from := c.Index
	to := overlay(nil, c.working, c.Index.Names())
	if c.Has("cached") {
		from = c.headTree()
		to = c.Index
	}
	if len(revisions) > 0 {
		from = c.Origin.Tree(revisions[0])
	}
	if len(revisions) > 1 {
		to = c.Origin.Tree(revisions[1])
	}
	names := c.below(Changed(from, to), paths)
	for _, name := range names {
		switch {
		case c.Has("quiet"):
		case c.Has("name-only"):
			c.p.Printf("%s\n", name)
		case c.Has("name-status"):
			c.p.Printf("%s\t%s\n", changeOf(from, to, name), name)
		default:
			c.p.Printf("%s", c.Origin.Diff(from, to, []string{name}))
		}
	}
	if len(names) > 0 && (c.Has("quiet") || c.Has("exit-code")) {
		return 1
	}
	return 0
}

// resolveRange reads a..b, or a...b, which starts at the merge base of the two.
func (c *call) resolveRange(revisions string) (from, to string) {
	left, right, _ := strings.Cut(revisions, "..")
	right, fromBase := strings.CutPrefix(right, ".")
	from = c.Resolve(left)
	to = c.Resolve(cmp.Or(right, "HEAD"))
	if fromBase {
		from = c.Origin.MergeBase(from, to)
	}
	return from, to
}

// Diff is the unified difference of the named files.
func (r *Repository) Diff(from, to Tree, names []string) string {
	var text strings.Builder
	for _, name := range names {
		label := func(side string, tree Tree) string {
			if _, ok := tree[name]; ok {
				return side + name
			}
			return "/dev/null"
		}
		text.WriteString("diff --git a/" + name + " b/" + name + "\n")
		text.WriteString(udiff.Unified(label("a/", from), label("b/", to), r.text(from[name]), r.text(to[name])))
	}
	return text.String()
}
