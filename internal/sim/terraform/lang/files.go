package lang

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (h Host) fileFunctions() table {
	name := param("path", cty.String)
	all := table{
		"abspath":    mapping("path", func(name string) string { return vfs.Abs(h.Dir, name) }),
		"basename":   mapping("path", path.Base),
		"dirname":    mapping("path", path.Dir),
		"file":       onText(func(args ...string) (string, error) { return h.readText(args[0]) }, "path"),
		"filebase64": h.fromFile(base64.StdEncoding.EncodeToString),
		"fileexists": returning(cty.Bool, h.fileExists, name),
		"fileset":    returning(cty.Set(cty.String), h.fileSet, name, param("pattern", cty.String)),
		"pathexpand": mapping("path", h.expandHome),
	}
	for name, sum := range digests {
		all["file"+name] = h.fromFile(sum)
	}
	return all
}

func (h Host) expandHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return path.Join(vfs.Home(h.Files.User()), name[1:])
	}
	return name
}

func (h Host) locate(name string) string { return vfs.Abs(h.Dir, h.expandHome(name)) }

func (h Host) fromFile(spell func([]byte) string) function.Function {
	return onText(func(args ...string) (string, error) {
		data, err := h.Files.ReadFile(h.locate(args[0]))
		if err != nil {
			return "", errors.New(unreadable(args[0], err))
		}
		return spell(data), nil
	}, "path")
}

func unreadable(name string, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return `no file exists at "` + name + `"; functions read only files that are there before the run starts, ` +
			`so check the path, which starts from the working folder`
	}
	return `cannot read "` + name + `": ` + vfs.Reason(err)
}

func (h Host) readText(name string) (string, error) {
	data, err := h.Files.ReadFile(h.locate(name))
	if err != nil {
		return "", function.NewArgError(0, errors.New(unreadable(name, err)))
	}
	if !utf8.Valid(data) {
		return "", errors.New(name + " is not UTF-8 text; filebase64 reads any file")
	}
	return string(data), nil
}

func (h Host) fileExists(args []cty.Value) (cty.Value, error) {
	name := h.locate(args[0].AsString())
	if h.Files.IsDir(name) {
		return cty.NilVal, errors.New(args[0].AsString() + " is a folder, not a file")
	}
	return cty.BoolVal(h.Files.Exists(name)), nil
}

func (h Host) fileSet(args []cty.Value) (cty.Value, error) {
	dir := vfs.Abs(h.Dir, args[0].AsString())
	base, pattern := doublestar.SplitPattern(path.Clean(strings.TrimPrefix(args[1].AsString(), "/")))
	if !doublestar.ValidatePattern(pattern) {
		return cty.NilVal, errors.New("the pattern is not a valid glob")
	}
	var names []string
	if root := path.Join(dir, base); h.Files.IsDir(root) {
		err := h.Files.Walk(root, func(name string, info vfs.Info) error {
			below := strings.TrimPrefix(name[len(root):], "/")
			if info.IsDir() && below != "" && !strings.Contains(pattern, "/") && !strings.Contains(pattern, "**") {
				return fs.SkipDir
			}
			if !info.IsDir() && doublestar.MatchUnvalidated(pattern, below) {
				names = append(names, path.Join(base, below))
			}
			return nil
		})
		if err != nil {
			return cty.NilVal, errors.New(unreadable(args[0].AsString(), err))
		}
	}
	return convert.Convert(stringList(names), cty.Set(cty.String))
}
