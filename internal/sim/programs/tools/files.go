package tools

import (
	"errors"
	"io/fs"
	"path"
	"regexp"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// fileTools create and remove files and folders.
func fileTools() shell.Commands {
	return shell.Commands{
		"mkdir":  tool(mkdir, shell.Flag("p", "parents"), shell.Valued("m", "mode")),
		"mktemp": tool(mktemp, shell.Flag("d", "directory")),
		"rm":     tool(rm, shell.Flag("r", "R", "recursive"), shell.Flag("f", "force")),
		"rmdir":  tool(rmdir),
		"touch":  tool(touch),
		"unlink": tool(rm),
	}
}

func rm(c *call) {
	if !c.Has("f") && !c.needs(1) {
		return
	}
	for _, name := range c.Operands {
		info, err := c.Files().Lstat(c.Abs(name))
		switch {
		case c.Has("f") && (name == "" || errors.Is(err, fs.ErrNotExist)):
			continue
		case name == "":
			err = vfs.ErrNotExist
		case path.Base(name) == "." || path.Base(name) == "..":
			err = vfs.ErrInvalid
		case err == nil && info.IsDir() && !c.Has("r"):
			err = vfs.ErrIsDir
		case err == nil:
			err = c.Files().RemoveAll(c.Abs(name))
		}
		c.check(err, "cannot remove "+quote(name))
	}
}

func rmdir(c *call) {
	for _, name := range c.Operands {
		entries, err := c.Files().ReadDir(c.Abs(name))
		if len(entries) > 0 {
			c.fail("failed to remove %s: Directory not empty", quote(name))
		} else if c.check(err, "failed to remove "+quote(name)) {
			c.check(c.Files().RemoveAll(c.Abs(name)), "failed to remove "+quote(name))
		}
	}
}

func mkdir(c *call) {
	create := c.Files().Mkdir
	if c.Has("p") {
		create = c.Files().MkdirAll
	}
	c.needs(1)
	for _, name := range c.Operands {
		err := create(c.Abs(name), 0o755)
		if c.check(err, "cannot create directory "+quote(name)) && c.Has("m") {
			c.setMode(name, c.Value("m"))
		}
	}
}

func touch(c *call) {
	c.needs(1)
	for _, name := range c.Operands {
		if !c.Files().IsDir(c.Abs(name)) {
			_, err := c.Create(name, true)
			c.check(err, "cannot touch "+quote(name))
		}
	}
}

var templatePlaceholder = regexp.MustCompile(`XXX+`)

func mktemp(c *call) {
	template := "/tmp/tmp.XXXXXXXXXX"
	if len(c.Operands) > 0 {
		template = c.Operands[0]
	}
	name := templatePlaceholder.ReplaceAllStringFunc(template, func(run string) string { return c.Sim().Hex(len(run)) })
	var err error
	if c.Has("d") {
		err = c.Files().Mkdir(c.Abs(name), 0o700)
	} else {
		err = c.Files().WriteFile(c.Abs(name), nil, 0o600)
	}
	if c.check(err, "failed to create "+quote(name)) {
		c.Printf("%s\n", name)
	}
}
