package tools

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func listingTools() shell.Commands {
	return shell.Commands{
		"ls": tool(ls,
			shell.Flag("l"),
			shell.Flag("a", "all"),
			shell.Flag("A"),
			shell.Flag("1"),
			shell.Flag("h"),
			shell.Flag("d"),
			shell.Flag("R", "recursive"),
			shell.Flag("color"),
		),
		"stat": tool(stat, shell.Valued("c", "format")),
	}
}

func modeText(mode fs.FileMode) string { return strings.Replace(mode.String(), "L", "l", 1) }

func stat(c *call) {
	for _, name := range c.Operands {
		info, err := c.Files().Stat(c.Abs(name))
		if !c.check(err, "cannot statx "+quote(name)) {
			continue
		}
		directives := strings.NewReplacer(
			"%a", fmt.Sprintf("%o", uint32(info.Mode().Perm())),
			"%A", modeText(info.Mode()),
			"%U", info.Owner,
			"%s", strconv.FormatInt(info.Size(), 10),
			"%n", name,
		)
		line := directives.Replace(c.Value("c"))
		if line == "" || strings.Contains(line, "%") {
			c.unsupported("stat, except with -c and %%a, %%A, %%U, %%s or %%n")
			return
		}
		c.Printf("%s\n", line)
	}
}

func ls(c *call) {
	names := c.Operands
	if len(names) == 0 {
		names = []string{"."}
	}
	var folders []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		info, err := c.Files().Lstat(c.Abs(name))
		switch {
		case !c.check(err, "cannot access "+quote(name)):
			c.status = 2
		case c.Files().IsDir(c.Abs(name)) && !c.Has("d"):
			folders = append(folders, name)
		default:
			c.listEntry(name, name, info)
		}
	}
	titled := len(names) > 1 || c.Has("R")
	for i, folder := range folders {
		followsOthers := i > 0 || len(folders) < len(names)
		c.listFolder(folder, titled, followsOthers)
	}
}

func (c *call) listFolder(folder string, titled, spaced bool) {
	entries, err := c.Files().ReadDir(c.Abs(folder))
	if !c.check(err, "cannot open directory "+quote(folder)) {
		return
	}
	if spaced {
		c.Printf("\n")
	}
	if titled {
		c.Printf("%s:\n", folder)
	}
	if c.Has("a") {
		for _, dots := range []string{".", ".."} {
			info, _ := c.Files().Stat(c.Abs(path.Join(folder, dots)))
			c.listEntry(dots, dots, info)
		}
	} else if !c.Has("A") {
		entries = slices.DeleteFunc(entries, func(entry vfs.Info) bool { return entry.Name()[0] == '.' })
	}
	for _, entry := range entries {
		c.listEntry(entry.Name(), path.Join(folder, entry.Name()), entry)
	}
	for _, entry := range entries {
		if entry.IsDir() && c.Has("R") {
			c.listFolder(folder+"/"+entry.Name(), true, true)
		}
	}
}

func (c *call) listEntry(label, name string, info vfs.Info) {
	if !c.Has("l") {
		c.Printf("%s\n", label)
		return
	}
	if target, err := c.Files().Readlink(c.Abs(name)); err == nil {
		label += " -> " + target
	}
	group := info.Owner // the disk has no groups
	modified := info.ModTime().Format("Jan _2 15:04")
	c.Printf("%s 1 %-7s %-7s %6d %s %s\n", modeText(info.Mode()), info.Owner, group, info.Size(), modified, label)
}
