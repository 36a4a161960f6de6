package tools

import (
	tarfile "archive/tar"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

var tarOptions = []shell.Option{
	shell.Flag("c", "create"),
	shell.Flag("x", "extract"),
	shell.Flag("t", "list"),
	shell.Flag("z", "gzip"),
	shell.Flag("v", "verbose"),
	shell.Flag("p"),
	shell.Valued("f", "file"),
	shell.Valued("C", "directory"),
	shell.Valued("T", "files-from"),
	shell.Valued("X", "exclude-from"),
	shell.Valued("exclude"),
	shell.Flag("exclude-vcs"),
	shell.Flag("null"),
	shell.Valued("transform", "xform"),
	shell.Valued("strip-components"),
}

func tar(p *shell.Process) int {
	if len(p.Args) > 1 && !strings.HasPrefix(p.Args[1], "-") { // tar czf
		p.Args[1] = "-" + p.Args[1]
	}
	return tool(runTar, tarOptions...)(p)
}

func runTar(c *call) {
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
	if c.status != 0 {
		c.status = 2 // tar's status for a fatal error
	}
}

// listedIn reads the entries of a file, one before each separator.
func (c *call) listedIn(name, separator string) []string {
	content, _ := c.read(name)
	return slices.DeleteFunc(strings.Split(content, separator), func(entry string) bool { return entry == "" })
}

// tarMembers gathers what to pack. As in GNU tar, -C and the exclusions affect only the names after them.
func (c *call) tarMembers() (members []member) {
	var globs []string
	dir := c.Dir
	separator := "\n"
	unused := "" // the last such option, until a name follows it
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
	archive := cmp.Or(c.Value("f"), "-")
	content, ok := c.read(archive)
	if !ok {
		return
	}
	data, err := Gunzip([]byte(content))
	if err != nil && !c.Has("z") { // tar notices compression by itself
		data = []byte(content)
	} else if !c.check(err, archive) {
		return
	}
	dir := c.Value("C")
	err = c.Files().Access(c.Abs(dir), 0)
	if !c.check(err, dir) {
		return
	}
	strip := c.number("strip-components")
	reader := tarfile.NewReader(bytes.NewReader(data))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) || !c.check(err, archive) {
			return
		}
		if c.Has("t") || c.Has("v") {
			c.Printf("%s\n", header.Name)
		}
		body, err := readWithinDisk(reader)
		name, kept := stripComponents(header.Name, strip)
		if c.Has("x") && kept && c.check(err, archive) {
			c.extract(dir, member{name: name, mode: header.FileInfo().Mode(), data: body})
		}
	}
}

// stripComponents drops the first folders of a name, and reports whether anything is left.
func stripComponents(name string, count int) (rest string, kept bool) {
	parts := strings.Split(strings.TrimSuffix(name, "/"), "/")
	if count < 0 || count >= len(parts) {
		return "", false
	}
	return path.Join(parts[count:]...), true
}
