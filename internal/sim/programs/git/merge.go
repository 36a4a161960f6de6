package git

import (
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Merge brings into ours what changed from base to theirs. It lists the files in which both
// sides changed the same or neighbouring lines.
func (r *Repository) Merge(base, ours, theirs Tree) (merged Tree, conflicts []string) {
	merged = Tree{}
	maps.Copy(merged, ours)
	for _, name := range Changed(base, theirs) {
		old := base[name]
		mine := ours[name]
		other := theirs[name]
		switch {
		case mine == other:
		case mine == old && other == File{}:
			delete(merged, name)
		case mine == old:
			merged[name] = other
		default:
			text, clean := mergeText(string(r.Blobs[old.Blob]), string(r.Blobs[mine.Blob]), string(r.Blobs[other.Blob]))
			if !clean || slices.Contains([]File{old, mine, other}, File{}) {
				conflicts = append(conflicts, name)
			} else {
				merged[name] = r.Store([]byte(text), max(mine.Mode, other.Mode))
			}
		}
	}
	return merged, conflicts
}

// MergeCommits merges two commits' trees from their common ancestor.
func (r *Repository) MergeCommits(ours, theirs string) (Tree, []string) {
	return r.Merge(r.Tree(r.MergeBase(ours, theirs)), r.Tree(ours), r.Tree(theirs))
}

func mergeText(base, ours, theirs string) (string, bool) {
	mine := udiff.Lines(base, ours)
	edits := slices.Clone(mine)
	for _, edit := range udiff.Lines(base, theirs) {
		if slices.Contains(mine, edit) {
			continue
		}
		if slices.ContainsFunc(mine, func(own udiff.Edit) bool { return own.Start <= edit.End && edit.Start <= own.End }) {
			return "", false
		}
		edits = append(edits, edit)
	}
	text, err := udiff.Apply(base, edits)
	return text, err == nil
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
		text.WriteString(udiff.Unified(label("a/", from), label("b/", to), string(r.Blobs[from[name].Blob]), string(r.Blobs[to[name].Blob])))
	}
	return text.String()
}
