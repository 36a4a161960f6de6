package git

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// change is how a file differs between two trees, as the letter that git shows.
type change string

const (
	unchanged change = " "
	added     change = "A"
	deleted   change = "D"
	modified  change = "M"
	untracked change = "?"
)

var changeLabels = map[change]string{
	added:    "new file:   ",
	deleted:  "deleted:    ",
	modified: "modified:   ",
}

func changeOf(from, to Tree, name string) change {
	switch {
	case from[name] == to[name]:
		return unchanged
	case from[name] == File{}:
		return added
	case to[name] == File{}:
		return deleted
	}
	return modified
}

// fileStatus is how a file differs from HEAD to the index, and from there to the working tree.
type fileStatus struct {
	name             string
	staged, unstaged change
}

func (c *call) status() int {
	head := c.headTree()
	names := slices.Concat(Changed(head, c.Index), Changed(c.Index, c.working))
	slices.Sort(names)
	var files []fileStatus
	for _, name := range c.below(slices.Compact(names), c.pathspecs()) {
		files = append(files, fileStatus{
			name:     name,
			staged:   changeOf(head, c.Index, name),
			unstaged: changeOf(c.Index, c.working, name),
		})
	}
	if c.Has("s") || c.Has("porcelain") {
		c.printShortStatus(files)
	} else {
		c.printLongStatus(files)
	}
	return 0
}

func (c *call) printShortStatus(files []fileStatus) {
	var text strings.Builder
	for _, file := range files {
		if file.unstaged == added {
			file.staged = untracked
			file.unstaged = untracked
		}
		fmt.Fprintf(&text, "%s%s %s\n", file.staged, file.unstaged, file.name)
	}
	c.p.Printf("%s", text.String())
}

func (c *call) printLongStatus(files []fileStatus) {
	if c.Detached != "" {
		c.p.Printf("HEAD detached at %s\n", Short(c.Detached))
	} else {
		c.p.Printf("On branch %s\n", c.Branch())
	}
	var staged, unstaged, others []string
	for _, file := range files {
		if file.staged != unchanged {
			staged = append(staged, changeLabels[file.staged]+file.name)
		}
		if file.unstaged == added {
			others = append(others, file.name)
		} else if file.unstaged != unchanged {
			unstaged = append(unstaged, changeLabels[file.unstaged]+file.name)
		}
	}
	c.printSection("Changes to be committed", staged)
	c.printSection("Changes not staged for commit", unstaged)
	c.printSection("Untracked files", others)
	if len(files) == 0 {
		c.p.Printf("nothing to commit, working tree clean\n")
	}
}

func (c *call) printSection(title string, lines []string) {
	if len(lines) > 0 {
		c.p.Printf("%s:\n\t%s\n\n", title, strings.Join(lines, "\n\t"))
	}
}

func (c *call) listFiles() int {
	paths := c.pathspecs()
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, name := range c.below(c.Index.Names(), paths) {
		c.p.Printf("%s\n", c.fromWorkingDirectory(name))
	}
	return 0
}

// fromWorkingDirectory undoes fromRoot.
func (c *call) fromWorkingDirectory(name string) string {
	up := ""
	for dir := c.fromRoot("."); dir != "" && dir != "."; dir = path.Dir(dir) {
		if rest, inside := strings.CutPrefix(name, dir+"/"); inside {
			return up + rest
		}
		up += "../"
	}
	return up + name
}
