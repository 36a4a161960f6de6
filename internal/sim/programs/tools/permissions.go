package tools

import (
	"cmp"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func permissionTools() shell.Commands {
	recursive := shell.Flag("R", "recursive")
	return shell.Commands{
		"chgrp": tool(chown, recursive),
		"chmod": modeBeforeOptions(tool(chmod, recursive)),
		"chown": tool(chown, recursive),
	}
}

// eachTarget visits the operands after the first and, with -R, all that is below them.
func (c *call) eachTarget(visit func(name string)) {
	if !c.needs(2) {
		return
	}
	for _, top := range c.Operands[1:] {
		err := c.Files().Walk(c.Abs(top), func(name string, _ vfs.Info) error {
			visit(name)
			if !c.Has("R") {
				return fs.SkipDir
			}
			return nil
		})
		c.check(err, "cannot access "+quote(top))
	}
}

// chown also serves as chgrp, which changes nothing here: the disk has no groups.
func chown(c *call) {
	c.eachTarget(func(name string) {
		owner, _, _ := strings.Cut(c.Operands[0], ":")
		if owner != "" && c.Args[0] == "chown" {
			c.check(c.Files().Chown(name, owner), "changing ownership of "+quote(name))
		}
	})
}

var removingMode = regexp.MustCompile(`^-[-rwx]+$`)

// modeBeforeOptions reads a first argument such as -x as the mode a-x, and not as an option.
func modeBeforeOptions(command shell.Command) shell.Command {
	return func(p *shell.Process) int {
		if len(p.Args) > 1 && removingMode.MatchString(p.Args[1]) {
			p.Args[1] = "a" + p.Args[1]
		}
		return command(p)
	}
}

func chmod(c *call) {
	c.eachTarget(func(name string) { c.setMode(name, c.Operands[0]) })
}

func (c *call) setMode(name, spec string) {
	info, err := c.Files().Stat(c.Abs(name))
	mode, ok := changedMode(info.Mode(), spec)
	if !ok {
		c.fail("invalid mode: %s", quote(spec))
	} else if c.check(err, "cannot access "+quote(name)) {
		c.check(c.Files().Chmod(c.Abs(name), mode), "changing permissions of "+quote(name))
	}
}

// changedMode applies an octal mode, or a symbolic one such as u+x,go-w.
func changedMode(mode fs.FileMode, spec string) (fs.FileMode, bool) {
	if octal, err := strconv.ParseUint(spec, 8, 12); err == nil {
		return fs.FileMode(octal), true
	}
	masks := map[rune]fs.FileMode{
		'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777,
		'r': 0o444, 'w': 0o222, 'x': 0o111,
	}
	if mode.IsDir() || mode&0o111 != 0 {
		masks['X'] = 0o111
	}
	union := func(letters string) (mask fs.FileMode) {
		for _, letter := range letters {
			mask |= masks[letter]
		}
		return mask
	}
	for clause := range strings.SplitSeq(spec, ",") {
		at := strings.IndexAny(clause, "+-=")
		if at < 0 || strings.Trim(clause[:at], "ugoa") != "" || strings.Trim(clause[at+1:], "rwxXst") != "" {
			return 0, false
		}
		who := cmp.Or(union(clause[:at]), 0o755) // with nobody named, what the usual umask allows
		bits := who & union(clause[at+1:])
		switch clause[at] {
		case '+':
			mode |= bits
		case '-':
			mode &^= bits
		default:
			mode = mode&^who | bits
		}
	}
	return mode, true
}
