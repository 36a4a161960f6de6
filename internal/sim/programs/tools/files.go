package tools

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func fileTools() shell.Commands {
	return shell.Commands{
		"chgrp":   tool("R|recursive", chown),
		"chmod":   chmodCommand,
		"chown":   tool("R|recursive", chown),
		"cp":      tool("r|R|a|recursive|archive f|force p n|no-clobber no-preserve= t|target-directory=", cp),
		"install": tool("d|directory D m|mode= o|owner= g|group= t|target-directory=", install),
		"ln":      tool("s|symbolic f|force n|no-dereference", ln),
		"mkdir":   tool("p|parents m|mode=", mkdir),
		"mktemp":  tool("d|directory", mktemp),
		"mv":      tool("f|force t|target-directory=", mv),
		"rm":      tool("r|R|recursive f|force", rm),
		"rmdir":   tool("", rmdir),
		"touch":   tool("", touch),
		"unlink":  tool("", rm),
	}
}

func quote(name string) string { return "'" + name + "'" }

// eachPair visits each source with the name that it gets at the last operand, a folder or a file, or in the folder of -t.
func (c *call) eachPair(intoFolders bool, visit func(source, target string)) {
	if c.Has("t") {
		if !c.Files().IsDir(c.Abs(c.Value("t"))) {
			c.fail("target directory %s is not a directory", quote(c.Value("t")))
			return
		}
		c.Operands = append(c.Operands, c.Value("t"))
	}
	if !c.needs(2) {
		return
	}
	sources := c.Operands[:len(c.Operands)-1]
	last := c.Operands[len(c.Operands)-1]
	folder := intoFolders && c.Files().IsDir(c.Abs(last))
	if !folder && (len(sources) > 1 || strings.HasSuffix(last, "/") && !c.Files().IsDir(c.Abs(sources[0]))) {
		c.fail("target %s is not a directory", quote(last))
		return
	}
	for _, source := range sources {
		if folder {
			visit(source, path.Join(last, path.Base(source)))
		} else {
			visit(source, last)
		}
	}
}

func cp(c *call) { c.eachPair(true, c.copy) }

func (c *call) copy(source, target string) {
	files := c.Files()
	from := c.Abs(source)
	to := c.Abs(target)
	info, err := files.Stat(from)
	mode := func(usual fs.FileMode) fs.FileMode {
		if dropped := c.Value("no-preserve"); strings.Contains(dropped, "mode") || strings.Contains(dropped, "all") {
			return usual
		}
		return info.Mode()
	}
	switch {
	case !c.check(err, "cannot stat "+quote(source)):
	case to == from || strings.HasPrefix(to, strings.TrimSuffix(from, "/")+"/"):
		c.fail("cannot copy %s into itself", quote(source))
	case !info.IsDir():
		data, err := files.ReadFile(from)
		if c.check(err, "cannot open "+quote(source)) && (!c.Has("n") || !files.Exists(to)) {
			c.check(files.WriteFile(to, data, mode(0o644)), "cannot create regular file "+quote(target))
		}
	case !c.Has("r"):
		c.fail("-r not specified; omitting directory %s", quote(source))
	case files.IsDir(to) || c.check(files.Mkdir(to, mode(0o755)), "cannot create directory "+quote(target)):
		entries, err := files.ReadDir(from)
		c.check(err, "cannot access "+quote(source))
		for _, entry := range entries {
			c.copy(path.Join(source, entry.Name()), path.Join(target, entry.Name()))
		}
	}
}

func mv(c *call) {
	c.eachPair(true, func(source, target string) {
		if _, err := c.Files().Lstat(c.Abs(source)); c.check(err, "cannot stat "+quote(source)) {
			c.check(c.Files().Rename(c.Abs(source), c.Abs(target)), "cannot move "+quote(source)+" to "+quote(target))
		}
	})
}

func ln(c *call) {
	if !c.Has("s") {
		c.unsupported("hard links")
		return
	}
	c.eachPair(!c.Has("n"), func(source, target string) {
		if info, err := c.Files().Lstat(c.Abs(target)); err == nil && !info.IsDir() && c.Has("f") {
			c.check(c.Files().RemoveAll(c.Abs(target)), "cannot remove "+quote(target))
		}
		c.check(c.Files().Symlink(source, c.Abs(target)), "failed to create symbolic link "+quote(target))
	})
}

func install(c *call) {
	finish := func(name string) {
		c.setMode(name, cmp.Or(c.Value("m"), "755"))
		if c.Has("o") {
			c.check(c.Files().Chown(c.Abs(name), c.Value("o")), "cannot change ownership of "+quote(name))
		}
	}
	if c.Has("d") {
		for _, name := range c.Operands {
			if c.check(c.Files().MkdirAll(c.Abs(name), 0o755), "cannot create directory "+quote(name)) {
				finish(name)
			}
		}
		return
	}
	if c.Has("D") && c.Has("t") {
		c.check(c.Files().MkdirAll(c.Abs(c.Value("t")), 0o755), "cannot create directory")
	}
	c.eachPair(true, func(source, target string) {
		if c.Has("D") {
			c.check(c.Files().MkdirAll(path.Dir(c.Abs(target)), 0o755), "cannot create directory")
		}
		data, err := c.ReadInput(source)
		if c.check(err, "cannot stat "+quote(source)) && c.check(c.WriteOutput(target, data), "cannot create regular file "+quote(target)) {
			finish(target)
		}
	})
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
		if c.check(create(c.Abs(name), 0o755), "cannot create directory "+quote(name)) && c.Has("m") {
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

func mktemp(c *call) {
	template := "/tmp/tmp.XXXXXXXXXX"
	if len(c.Operands) > 0 {
		template = c.Operands[0]
	}
	name := regexp.MustCompile(`XXX+`).ReplaceAllStringFunc(template, func(run string) string { return c.Sim().Hex(len(run)) })
	create := func() error { return c.Files().WriteFile(c.Abs(name), nil, 0o600) }
	if c.Has("d") {
		create = func() error { return c.Files().Mkdir(c.Abs(name), 0o700) }
	}
	if c.check(create(), "failed to create "+quote(name)) {
		c.Printf("%s\n", name)
	}
}

// eachTarget visits the operands after the first and, with -R, all that is below them.
func (c *call) eachTarget(visit func(name string)) {
	if !c.needs(2) {
		return
	}
	for _, top := range c.Operands[1:] {
		c.check(c.Files().Walk(c.Abs(top), func(name string, _ vfs.Info) error {
			visit(name)
			if !c.Has("R") {
				return fs.SkipDir
			}
			return nil
		}), "cannot access "+quote(top))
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

func chmodCommand(p *shell.Process) int {
	if len(p.Args) > 1 && len(p.Args[1]) > 1 && strings.Trim(p.Args[1], "-rwx") == "" && p.Args[1][0] == '-' {
		p.Args[1] = "a" + p.Args[1] // a mode, not an option
	}
	return tool("R|recursive", func(c *call) { c.eachTarget(func(name string) { c.setMode(name, c.Operands[0]) }) })(p)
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

func changedMode(mode fs.FileMode, spec string) (fs.FileMode, bool) {
	if octal, err := strconv.ParseUint(spec, 8, 12); err == nil {
		return fs.FileMode(octal), true
	}
	masks := map[rune]fs.FileMode{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777, 'r': 0o444, 'w': 0o222, 'x': 0o111}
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
		who := cmp.Or(union(clause[:at]), 0o755)
		switch bits := who & union(clause[at+1:]); clause[at] {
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
