package tools

import (
	tarfile "archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func archiveTools() shell.Commands {
	return shell.Commands{"zip": tool("r q j", zipTool), "unzip": tool("o q l d=", unzip)}
}

// member is a file or a folder in an archive. A folder's name ends in a slash.
type member struct {
	name string
	mode fs.FileMode
	data []byte
}

// gather reads the named files and all below them, from the folder dir.
func (c *call) gather(dir string, names []string, excluded func(name string) bool) (members []member) {
	from := &call{Process: c.Child()}
	from.Dir = c.Abs(dir)
	defer func() { c.status = max(c.status, from.status) }()
	for _, top := range names {
		for _, name := range (&finder{call: from, maxDepth: -1}).search(top) {
			info, err := c.Files().Stat(from.Abs(name))
			if excluded(name) || !c.check(err, name) {
				continue
			}
			next := member{name: strings.Trim(name, "/") + "/", mode: info.Mode()}
			if !info.IsDir() {
				next.name = strings.Trim(name, "/")
				next.data, err = c.Files().ReadFile(from.Abs(name))
				c.check(err, name)
			}
			members = append(members, next)
		}
	}
	return members
}

func (c *call) extract(dir string, m member) {
	name := path.Join(c.Abs(dir), path.Clean("/"+m.name))
	if m.mode.IsDir() {
		c.check(c.Files().MkdirAll(name, 0o755), m.name)
	} else if c.check(c.Files().MkdirAll(path.Dir(name), 0o755), m.name) {
		c.check(c.Files().WriteFile(name, m.data, cmp.Or(m.mode.Perm(), 0o644)), m.name)
	}
}

func tar(p *shell.Process) int {
	if len(p.Args) > 1 && !strings.HasPrefix(p.Args[1], "-") { // tar czf
		p.Args[1] = "-" + p.Args[1]
	}
	return tool("c|create x|extract t|list z|gzip v|verbose p f|file= C|directory= T|files-from= X|exclude-from= exclude= exclude-vcs null transform|xform= strip-components=", func(c *call) {
		switch {
		case c.Has("c"):
			createTar(c)
		case c.Has("transform"):
			c.unsupported("the option --transform of tar, except with -c")
		case c.Has("x"), c.Has("t"):
			readTar(c)
		default:
			c.fail("You must specify one of -c, -x and -t")
		}
		c.status *= 2
	})(p)
}

// listedIn reads the entries of a file, one before each separator.
func (c *call) listedIn(name, separator string) (all []string) {
	c.each([]string{name}, func(_, content string) { all = strings.Split(content, separator) })
	return slices.DeleteFunc(all, func(entry string) bool { return entry == "" })
}

// tarMembers gathers what to pack. As in GNU tar, -C and the exclusions affect only the names after them.
func (c *call) tarMembers() (members []member) {
	var globs []string
	dir := c.Dir
	separator := "\n"
	unused := ""
	excluded := func(name string) bool { return excludedFromTar(globs, name) }
	for _, arg := range c.InOrder {
		switch arg.Name {
		case "":
			members = append(members, c.gather(dir, []string{arg.Value}, excluded)...)
			unused = ""
		case "T":
			members = append(members, c.gather(dir, c.listedIn(arg.Value, separator), excluded)...)
			unused = ""
		case "null":
			separator = "\x00"
		case "C":
			unused = "-C"
			if path.IsAbs(arg.Value) {
				dir = "/"
			}
			dir = path.Join(dir, arg.Value)
		case "exclude":
			globs = append(globs, arg.Value)
			unused = "--exclude"
		case "X":
			globs = append(globs, c.listedIn(arg.Value, "\n")...)
			unused = "--exclude-from"
		case "exclude-vcs":
			globs = append(globs, ".git", ".gitignore", ".gitmodules", ".gitattributes")
			unused = "--exclude-vcs"
		}
	}
	if unused != "" {
		c.fail("%s has no effect: it applies only to the names that follow it", unused)
	}
	return members
}

// transformed renames members by the sed expressions of --transform.
func (c *call) transformed(members []member) []member {
	parser := sedParser{call: &call{Process: c.Process}, rest: strings.Join(c.Values("transform"), "\n")}
	rules := parser.rules()
	c.status = max(c.status, parser.status)
	if parser.status != 0 || len(rules) == 0 {
		return members
	}
	for i, m := range members {
		name := runSed(rules, strings.TrimSuffix(m.name, "/")+"\n", false)
		members[i].name = cmp.Or(strings.Trim(name, "/\n"), ".")
		if m.mode.IsDir() {
			members[i].name += "/"
		}
	}
	return members
}

func createTar(c *call) {
	if len(c.Operands) == 0 && !c.Has("T") {
		c.fail("Cowardly refusing to create an empty archive")
		return
	}
	var packed bytes.Buffer
	writer := tarfile.NewWriter(&packed)
	archive := cmp.Or(c.Value("f"), "-")
	for _, m := range c.transformed(c.tarMembers()) {
		header := &tarfile.Header{Name: m.name, Mode: int64(m.mode.Perm()), Size: int64(len(m.data)), ModTime: sim.Epoch}
		err := writer.WriteHeader(header)
		if err == nil {
			_, err = writer.Write(m.data)
		}
		if c.check(err, m.name) && c.Has("v") && archive != "-" {
			c.Printf("%s\n", m.name)
		}
	}
	err := writer.Close()
	data := packed.Bytes()
	if err == nil && c.Has("z") {
		data, err = Gzip(data)
	}
	if c.check(err, archive) {
		c.check(c.WriteOutput(archive, data), archive)
	}
}

// excludedFromTar matches each pattern against any run of the name's parts, as GNU tar does.
func excludedFromTar(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return shell.Matches("*/"+glob+"/*", "/"+name+"/")
	})
}

func readTar(c *call) {
	c.each([]string{cmp.Or(c.Value("f"), "-")}, func(archive, content string) {
		data, err := Gunzip([]byte(content))
		if err != nil && !c.Has("z") {
			data = []byte(content)
			err = nil
		}
		if dir := c.Value("C"); !c.check(err, archive) || !c.check(c.Files().Access(c.Abs(dir), 0), dir) {
			return
		}
		strip, _ := strconv.Atoi(c.Value("strip-components"))
		for reader := tarfile.NewReader(bytes.NewReader(data)); ; {
			header, err := reader.Next()
			if errors.Is(err, io.EOF) || !c.check(err, archive) {
				return
			}
			if c.Has("t") || c.Has("v") {
				c.Printf("%s\n", header.Name)
			}
			parts := strings.Split(strings.TrimSuffix(header.Name, "/"), "/")
			if body, err := readWithinDisk(reader); c.Has("x") && strip >= 0 && len(parts) > strip && c.check(err, archive) {
				c.extract(c.Value("C"), member{name: path.Join(parts[strip:]...), mode: header.FileInfo().Mode(), data: body})
			}
		}
	})
}

func zipTool(c *call) {
	if !c.needs(2) {
		return
	}
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	names := c.Operands[1:]
	for _, m := range c.gather(".", names, func(name string) bool { return !c.Has("r") && !slices.Contains(names, name) }) {
		header := &zip.FileHeader{Name: strings.TrimPrefix(m.name, "./"), Modified: sim.Epoch}
		if c.Has("j") {
			header.Name = header.Name[strings.LastIndex(header.Name, "/")+1:]
		}
		header.SetMode(m.mode)
		if header.Name == "" {
			continue
		}
		body, err := writer.CreateHeader(header)
		if err == nil {
			_, err = body.Write(m.data)
		}
		c.check(err, m.name)
	}
	if c.check(writer.Close(), c.Operands[0]) {
		c.check(c.WriteOutput(c.Operands[0], packed.Bytes()), c.Operands[0])
	}
}

func unzip(c *call) {
	if !c.needs(1) {
		return
	}
	c.each(c.Operands[:1], func(archive, content string) {
		reader, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
		if !c.check(err, archive) {
			return
		}
		for _, file := range reader.File {
			if c.Has("l") {
				c.Printf("%9d  %s\n", file.UncompressedSize64, file.Name)
			} else if body, err := file.Open(); c.check(err, file.Name) {
				if data, err := readWithinDisk(body); c.check(err, file.Name) {
					c.extract(c.Value("d"), member{name: file.Name, mode: file.Mode(), data: data})
				}
			}
		}
	})
}
