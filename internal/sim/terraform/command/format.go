package command

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// The exit codes of fmt.
const (
	exitFormatError = 2
	exitUnformatted = 3
)

type formatter struct {
	*run
	list, write, diff, check, recursive bool
	unformatted                         bool
}

func (r *run) format(args []string) int {
	f := &formatter{run: r}
	flags := r.flags()
	flags.BoolVar(&f.list, "list", true, "List the files whose formatting differs.")
	flags.BoolVar(&f.write, "write", true, "Rewrite those files.")
	flags.BoolVar(&f.diff, "diff", false, "Show the differences.")
	flags.BoolVar(&f.check, "check", false, "Write nothing, and exit 3 if a file is not formatted.")
	flags.BoolVar(&f.recursive, "recursive", false, "Include subfolders.")
	targets, ok := r.parse(flags, args, 0, anyNumber)
	if !ok {
		return r.usageExit()
	}
	if f.check {
		f.write = false
		f.diff = f.diff && f.list
	}
	if len(targets) == 0 {
		targets = []string{"."}
	}
	for _, target := range targets {
		f.target(target)
	}
	switch {
	case r.record.Diagnostics.HasErrors():
		return exitFormatError
	case f.check && f.unformatted:
		return exitUnformatted
	}
	return 0
}

var formattableSuffixes = []string{".tf", ".tfvars", ".tftest.hcl", ".tfmock.hcl", ".tfquery.hcl"}

func formattable(name string) bool {
	return slices.ContainsFunc(formattableSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func (f *formatter) target(name string) {
	switch {
	case name == "-":
		src, _ := io.ReadAll(f.Stdin)
		f.list = false
		f.write = false
		f.file("<stdin>", src)
	case !f.Files.Exists(f.abs(name)):
		f.fail("No file or directory at "+name, "")
	case f.Files.IsDir(f.abs(name)):
		f.folder(name)
	case !formattable(name):
		f.fail("Only .tf, .tfvars, and .tftest.hcl files can be processed with terraform fmt", "")
	default:
		f.open(path.Clean(name))
	}
}

func (f *formatter) folder(dir string) {
	entries, err := f.Files.ReadDir(f.abs(dir))
	if err != nil {
		f.fail("Cannot read directory "+dir, "%s.", vfs.Reason(err))
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && f.recursive:
			f.folder(name)
		case !entry.IsDir() && formattable(name):
			f.open(name)
		}
	}
}

func (f *formatter) open(name string) {
	src, err := f.Files.ReadFile(f.abs(name))
	if err != nil {
		f.fail("Failed to read file "+name, "%s.", vfs.Reason(err))
		return
	}
	f.file(name, src)
}

func (f *formatter) file(name string, src []byte) {
	f.sources[name] = &hcl.File{Bytes: src}
	formatted, diags := Format(name, src)
	if !f.report(diags) {
		return
	}
	if !f.list && !f.write && !f.diff && !f.check {
		f.printf("%s", formatted)
	}
	if bytes.Equal(src, formatted) {
		return
	}
	f.unformatted = true
	f.record.Unformatted = append(f.record.Unformatted, name)
	if f.list {
		f.printf("%s\n", name)
	}
	if f.diff {
		f.printf("%s", udiff.Unified("old/"+name, "new/"+name, string(src), string(formatted)))
	}
	if f.write {
		if err := f.Files.WriteFile(f.abs(name), formatted, 0o644); err != nil {
			f.fail("Failed to write "+name, "%s.", vfs.Reason(err))
		}
	}
}
