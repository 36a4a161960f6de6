package tools

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

type foundFile struct {
	name string
	info vfs.Info
}

// finder holds a find command whose tests must all hold.
type finder struct {
	*call
	tests              []func(foundFile) bool
	minDepth, maxDepth int
	action             []string
}

func find(p *shell.Process) int {
	f := &finder{call: &call{Process: p}, maxDepth: -1}
	args := p.Args[1:]
	var roots []string
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && args[0] != "!" && args[0] != "(" {
		roots = append(roots, args[0])
		args = args[1:]
	}
	if len(roots) == 0 {
		roots = []string{"."}
	}
	if rest := f.parse(args); len(rest) > 0 {
		return p.NotSimulated("find with %s", rest[0])
	}
	var names []string
	for _, root := range roots {
		names = append(names, f.search(root)...)
	}
	f.act(names)
	return f.status
}

// parse returns the arguments from the first that it does not model.
func (f *finder) parse(args []string) []string {
	for wanted := true; len(args) > 0; {
		switch {
		case args[0] == "!" || args[0] == "-not":
			wanted = !wanted
			args = args[1:]
			continue
		case args[0] == "-exec" && len(args) > 2, len(args) == 1 && slices.Contains([]string{"-print", "-print0", "-delete"}, args[0]):
			f.action = args
			return nil
		case args[0] == "-printf" && len(args) == 2 && !strings.ContainsAny(printed(args[1], "."), `%\`):
			f.action = args
			return nil
		case len(args) == 1:
			return args
		}
		var test func(foundFile) bool
		switch value := args[1]; args[0] {
		case "-maxdepth":
			f.maxDepth, _ = strconv.Atoi(value)
		case "-mindepth":
			f.minDepth, _ = strconv.Atoi(value)
		case "-name":
			test = func(file foundFile) bool { return shell.Matches(value, path.Base(file.name)) }
		case "-path":
			test = func(file foundFile) bool { return shell.Matches(value, file.name) }
		case "-type":
			test = func(file foundFile) bool {
				return strings.Replace(modeText(file.info.Mode())[:1], "-", "f", 1) == value
			}
		default:
			return args
		}
		if want := wanted; test != nil {
			f.tests = append(f.tests, func(file foundFile) bool { return test(file) == want })
		}
		wanted = true
		args = args[2:]
	}
	return nil
}

func (f *finder) search(root string) (names []string) {
	top := f.Abs(root)
	f.check(f.Files().Walk(top, func(name string, info vfs.Info) error {
		file := foundFile{root, info}
		depth := 0
		if below := strings.TrimPrefix(name[len(top):], "/"); below != "" {
			file.name = strings.TrimSuffix(root, "/") + "/" + below
			depth = strings.Count(below, "/") + 1
		}
		if depth >= f.minDepth && !slices.ContainsFunc(f.tests, func(test func(foundFile) bool) bool { return !test(file) }) {
			names = append(names, file.name)
		}
		if depth == f.maxDepth {
			return fs.SkipDir
		}
		return nil
	}), quote(root))
	return names
}

func (f *finder) act(names []string) {
	if len(f.action) > 0 && f.action[len(f.action)-1] == "+" {
		if len(names) > 0 && f.Run(slices.Concat(f.action[1:max(len(f.action)-2, 2)], names)...) != 0 {
			f.status = 1
		}
		return
	}
	for _, name := range names {
		switch {
		case len(f.action) == 0 || f.action[0] == "-print":
			f.Printf("%s\n", name)
		case f.action[0] == "-print0":
			f.Printf("%s\x00", name)
		case f.action[0] == "-printf":
			f.Printf("%s", printed(f.action[1], name))
		case f.action[0] == "-delete":
			f.check(f.Files().RemoveAll(f.Abs(name)), "cannot delete "+quote(name))
		default:
			f.Run(filledIn(f.action[1:len(f.action)-1], "{}", name)...)
		}
	}
}

// printed fills in the directives of -printf that give parts of a file's name.
func printed(format, name string) string {
	dir := "."
	if slash := strings.LastIndex(name, "/"); slash >= 0 {
		dir = name[:slash]
	}
	return strings.NewReplacer("%p", name, "%h", dir, "%f", path.Base(name), `\n`, "\n", `\t`, "\t", `\0`, "\x00").Replace(format)
}

func filledIn(template []string, placeholder, value string) []string {
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = strings.ReplaceAll(arg, placeholder, value)
	}
	return args
}
