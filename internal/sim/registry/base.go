// Package registry keeps the folder /registry of a workstation, which holds what remote hosts would serve.
// To a command it is an ordinary folder. Most of it comes from a Base that many labs share, and each lab stores
// only its own changes.
package registry

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Dir is where a workstation has the registry. It holds modules/, git/ and mirrors/.
const Dir = "/" + dirName

const dirName = "registry"

// entries is the content of a folder. Labs share these, so none is changed once it is built.
type entries = map[string]vfs.File

// Base is what the registry holds before a lab changes it. It never changes, and the zero value is empty.
type Base struct {
	// exercise is an exercise's own registry/.
	exercise entries
}

// NewBase returns the base of an exercise, from its files by their paths below Dir. It is as if owner had written them.
func NewBase(owner string, files map[string]string) Base {
	top := entries{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		below := strings.TrimPrefix(path.Clean("/"+name), "/")
		put(top, below, vfs.File{Mode: 0o644, Owner: owner, Data: []byte(files[name])})
	}
	return Base{exercise: top}
}

// put adds a file to a folder that is being built, with the folders between them.
func put(folder entries, name string, file vfs.File) {
	first, rest, nested := strings.Cut(name, "/")
	if !nested {
		folder[first] = file
		return
	}
	if !folder[first].Mode.IsDir() {
		folder[first] = vfs.File{Mode: fs.ModeDir | 0o755, Owner: file.Owner, Children: entries{}}
	}
	put(folder[first].Children, rest, file)
}
