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
	// action is the last option with its arguments, or empty for -print.
	action []string
}

func newFinder(c *call, tests ...func(foundFile) bool) *finder {
	const unlimited = -1
	return &finder{call: c, tests: tests, maxDepth: unlimited}
}

func find(p *shell.Process) int {
	f := newFinder(&call{Process: p})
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
	negated := false
	for len(args) > 0 {
		if args[0] == "!" || args[0] == "-not" {
			negated = !negated
			args = args[1:]
			continue
		}
		if isFindAction(args) {
			f.action = args
			return nil
		}
		if len(args) == 1 {
			return args
		}
		modelled := f.addCondition(args[0], args[1], negated)
		if !modelled {
			return args
		}
		negated = false
		args = args[2:]
	}
	return nil
}

// isFindAction reports whether the remaining arguments are one action that has a model.
func isFindAction(args []string) bool {
	switch args[0] {
	case "-exec":
		return len(args) > 2
	case "-print", "-print0", "-delete":
		return len(args) == 1
	case "-printf":
		return len(args) == 2 && !strings.ContainsAny(printed(args[1], "."), `%\`)
	}
	return false
}

func (f *finder) addCondition(option, value string, negated bool) (modelled bool) {
	addTest := func(test func(foundFile) bool) {
		f.tests = append(f.tests, func(file foundFile) bool { return test(file) != negated })
	}
	switch option {
	case "-maxdepth":
		f.maxDepth, _ = strconv.Atoi(value)
	case "-mindepth":
		f.minDepth, _ = strconv.Atoi(value)
	case "-name":
		addTest(func(file foundFile) bool { return shell.Matches(value, path.Base(file.name)) })
	case "-path":
		addTest(func(file foundFile) bool { return shell.Matches(value, file.name) })
	case "-type":
		addTest(func(file foundFile) bool { return typeLetter(file.info.Mode()) == value })
	default:
		return false
	}
	return true
}

// typeLetter is the first letter of ls -l, but f for a regular file.
func typeLetter(mode fs.FileMode) string {
	letter := modeText(mode)[:1]
	if letter == "-" {
		return "f"
	}
	return letter
}

func (f *finder) accepts(file foundFile) bool {
	for _, test := range f.tests {
		if !test(file) {
			return false
		}
	}
	return true
}

func (f *finder) search(root string) (names []string) {
	top := f.Abs(root)
	err := f.Files().Walk(top, func(name string, info vfs.Info) error {
		file := foundFile{name: root, info: info}
		depth := 0
		if below := strings.TrimPrefix(name[len(top):], "/"); below != "" {
			file.name = strings.TrimSuffix(root, "/") + "/" + below
			depth = strings.Count(below, "/") + 1
		}
		if depth >= f.minDepth && f.accepts(file) {
			names = append(names, file.name)
		}
		if depth == f.maxDepth {
			return fs.SkipDir
		}
		return nil
	})
	f.check(err, quote(root))
	return names
}

func (f *finder) act(names []string) {
	if len(f.action) > 0 && f.action[len(f.action)-1] == "+" {
		f.execOnce(names)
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

// execOnce is "-exec COMMAND {} +".
func (f *finder) execOnce(names []string) {
	if len(names) == 0 {
		return
	}
	placeholder := max(len(f.action)-2, 2)
	command := slices.Concat(f.action[1:placeholder], names)
	if status := f.Run(command...); status != 0 {
		f.status = 1
	}
}

// printed fills in the directives of -printf that give parts of a file's name.
func printed(format, name string) string {
	dir := "."
	if slash := strings.LastIndex(name, "/"); slash >= 0 {
		dir = name[:slash]
	}
	directives := strings.NewReplacer(
		"%p", name,
		"%h", dir,
		"%f", path.Base(name),
		`\n`, "\n",
		`\t`, "\t",
		`\0`, "\x00",
	)
	return directives.Replace(format)
}
