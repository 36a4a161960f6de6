package git

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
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
			text, clean := mergeText(r.text(old), r.text(mine), r.text(other))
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

func (c *call) merge() int { return c.mergeIn(c.operand(0, "")) }

func (c *call) pull() int { return c.mergeIn("origin/" + c.operand(1, c.Branch())) }

func (c *call) mergeIn(revision string) int {
	theirs := c.Resolve(revision)
	base := c.Origin.MergeBase(c.Head(), theirs)
	switch {
	case theirs == "":
		return c.fatal("%s - not something we can merge", revision)
	case base == theirs:
		c.say("Already up to date.")
		return 0
	case base == c.Head() && !c.Has("no-ff"):
		status := c.advance(c.Origin.Tree(theirs))
		if status == 0 {
			c.say("Updating %s..%s\nFast-forward", Short(base), Short(theirs))
			c.moveHead(theirs)
		}
		return status
	case c.Has("ff-only"):
		return c.fatal("Not possible to fast-forward, aborting.")
	}
	merged, conflicts := c.Origin.MergeCommits(c.Head(), theirs)
	if status := c.applyMerge(merged, conflicts); status != 0 {
		return status
	}
	return c.record(cmp.Or(c.Value("m"), "Merge branch '"+revision+"'"), theirs)
}

func (c *call) applyMerge(merged Tree, conflicts []string) int {
	if len(conflicts) > 0 {
		return c.p.NotSimulated("resolving a merge conflict (in %s)", strings.Join(conflicts, ", "))
	}
	return c.advance(merged)
}

func (c *call) revert() int {
	commit := c.Origin.Commits[c.Resolve(c.operand(0, ""))]
	if commit == nil {
		return c.fatal("bad revision '%s'", c.operand(0, ""))
	}
	if len(commit.Parents) > 1 && !c.Has("m") {
		return c.fatal("commit %s is a merge but no -m option was given.", commit.SHA)
	}
	mainline, _ := strconv.Atoi(cmp.Or(c.Value("m"), "1"))
	if mainline < 1 || mainline > max(len(commit.Parents), 1) {
		return c.fatal("commit %s does not have parent %s", commit.SHA, c.Value("m"))
	}
	merged, conflicts := c.Origin.Merge(commit.Tree, c.headTree(), c.parentTree(commit, mainline-1))
	status := c.applyMerge(merged, conflicts)
	if status != 0 || c.Has("n") {
		return status
	}
	return c.record("Revert \"" + commit.Subject() + "\"\n\nThis reverts commit " + commit.SHA + ".")
}
