package git

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }

// letter is A, D, M or a space, for how a file differs between two trees.
func letter(from, to Tree, name string) string {
	switch {
	case from[name] == to[name]:
		return " "
	case from[name] == File{}:
		return "A"
	case to[name] == File{}:
		return "D"
	}
	return "M"
}

func (c *call) status() int {
	head := c.headTree()
	short := c.Has("s") || c.Has("porcelain")
	words := map[string]string{"A": "\tnew file:   ", "D": "\tdeleted:    ", "M": "\tmodified:   "}
	names := slices.Concat(Changed(head, c.Index), Changed(c.Index, c.working))
	slices.Sort(names)
	var brief, staged, unstaged, untracked string
	for _, name := range c.below(slices.Compact(names), slices.Concat(c.Operands, c.paths)) {
		inIndex := letter(head, c.Index, name)
		onDisk := letter(c.Index, c.working, name)
		if inIndex != " " {
			staged += words[inIndex] + name + "\n"
		}
		if onDisk == "A" {
			inIndex = "?"
			onDisk = "?"
			untracked = untracked + "\t" + name + "\n"
		} else if onDisk != " " {
			unstaged += words[onDisk] + name + "\n"
		}
		brief += inIndex + onDisk + " " + name + "\n"
	}
	if short {
		c.p.Printf("%s", brief)
		return 0
	}
	if c.Detached != "" {
		c.p.Printf("HEAD detached at %s\n", Short(c.Detached))
	} else {
		c.p.Printf("On branch %s\n", c.Branch())
	}
	for _, section := range [][2]string{{"Changes to be committed", staged}, {"Changes not staged for commit", unstaged}, {"Untracked files", untracked}} {
		if section[1] != "" {
			c.p.Printf("%s:\n%s\n", section[0], section[1])
		}
	}
	if brief == "" {
		c.p.Printf("nothing to commit, working tree clean\n")
	}
	return 0
}

func (c *call) diff() int {
	var revisions []string
	paths := c.paths
	for _, operand := range c.Operands {
		from, to, isRange := strings.Cut(operand, "..")
		to, fromBase := strings.CutPrefix(to, ".")
		switch {
		case isRange && fromBase:
			to = c.Resolve(cmp.Or(to, "HEAD"))
			revisions = append(revisions, c.Origin.MergeBase(c.Resolve(from), to), to)
		case isRange:
			revisions = append(revisions, c.Resolve(from), c.Resolve(cmp.Or(to, "HEAD")))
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
			c.p.Printf("%s\t%s\n", letter(from, to, name), name)
		default:
			c.p.Printf("%s", c.Origin.Diff(from, to, []string{name}))
		}
	}
	if len(names) > 0 && (c.Has("quiet") || c.Has("exit-code")) {
		return 1
	}
	return 0
}

func (c *call) log() int {
	excluded, revision, isRange := strings.Cut(c.operand(0, "HEAD"), "..")
	if !isRange {
		excluded, revision = "", excluded
	}
	sha := c.Resolve(cmp.Or(revision, "HEAD"))
	if sha == "" {
		return c.unknownRevision(c.operand(0, "HEAD"))
	}
	// Git's basic expressions differ from Go's in what a backslash means.
	patterns := strings.NewReplacer("+", `\+`, "?", `\?`, "(", `\(`, ")", `\)`, "{", `\{`, "|", `\|`, "\x00", "|").Replace(strings.Join(c.Values("grep"), "\x00"))
	wanted, err := regexp.Compile("(?m)" + patterns)
	if err != nil || strings.Contains(strings.ReplaceAll(strings.Join(c.Values("grep"), ""), `\.`, ""), `\`) {
		return c.p.NotSimulated("the git log pattern %q", c.Value("grep"))
	}
	hidden := c.Origin.History(c.Resolve(excluded))
	history := slices.DeleteFunc(c.Origin.History(sha), func(commit *Commit) bool {
		return slices.Contains(hidden, commit) || !wanted.MatchString(commit.Message) ||
			len(c.paths) > 0 && len(c.below(Changed(c.parentTree(commit, 0), commit.Tree), c.paths)) == 0
	})
	for _, limit := range []string{c.Value("n"), "1", "2", "3", "4", "5"} {
		if most, err := strconv.Atoi(limit); err == nil && (limit == c.Value("n") || c.Has(limit)) {
			history = history[:min(max(most, 0), len(history))]
		}
	}
	format := strings.TrimPrefix(cmp.Or(c.Value("format"), "commit %H%n%n    %s%n"), "format:")
	if c.Has("oneline") || format == "oneline" {
		format = "%h %s"
	}
	if strings.Contains(strings.NewReplacer("%H", "", "%h", "", "%s", "", "%B", "", "%n", "").Replace(format), "%") {
		return c.p.NotSimulated("the git log format %q", format)
	}
	for _, commit := range history {
		c.p.Printf("%s\n", strings.NewReplacer("%H", commit.SHA, "%h", Short(commit.SHA), "%s", commit.Subject(), "%B", commit.Message, "%n", "\n").Replace(format))
	}
	return 0
}

func (c *call) parentTree(commit *Commit, index int) Tree {
	if index < 0 || index >= len(commit.Parents) {
		return nil
	}
	return c.Origin.Tree(commit.Parents[index])
}

func (c *call) show() int {
	revision, name, oneFile := strings.Cut(c.operand(0, "HEAD"), ":")
	commit := c.Origin.Commits[c.Resolve(revision)]
	if commit == nil {
		return c.unknownRevision(revision)
	}
	file, exists := commit.Tree[name]
	switch parent := c.parentTree(commit, 0); {
	case !oneFile:
		c.p.Printf("commit %s\n\n    %s\n\n%s", commit.SHA, commit.Subject(), c.Origin.Diff(parent, commit.Tree, Changed(parent, commit.Tree)))
	case !exists:
		return c.fatal("path '%s' does not exist in '%s'", name, revision)
	default:
		c.p.Printf("%s", c.Origin.Blobs[file.Blob])
	}
	return 0
}

func (c *call) listFiles() int {
	paths := slices.Concat(c.Operands, c.paths)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, name := range c.below(c.Index.Names(), paths) {
		up := ""
		for dir := c.fromRoot("."); dir != "" && dir != "."; dir = path.Dir(dir) {
			if rest, inside := strings.CutPrefix(name, dir+"/"); inside {
				name = rest
				break
			}
			up += "../"
		}
		c.p.Printf("%s%s\n", up, name)
	}
	return 0
}

func (c *call) revParse() int {
	if c.Has("show-toplevel") {
		c.p.Printf("%s\n", c.Root)
	}
	for _, revision := range c.Operands {
		name := c.Resolve(revision)
		switch {
		case name == "":
			return c.unknownRevision(revision)
		case c.Has("abbrev-ref"):
			name = strings.Replace(revision, "HEAD", c.headName(), 1)
		case c.Has("short"):
			name = Short(name)
		}
		c.p.Printf("%s\n", name)
	}
	return 0
}
