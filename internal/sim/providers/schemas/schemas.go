// Package schemas holds the real providers' schemas, without descriptions. Each provider is a zip
// archive with one entry a type, so a type costs nothing until it is first used.
package schemas

//go:generate go run ../../../dev/genschemas

import (
	"archive/zip"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"sort"
	"strings"
	"sync"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

//go:embed *.zip
var archives embed.FS

// Source is where a provider finds its schemas.
type Source interface {
	// Schema is nil for an unknown type.
	Schema(kind provider.Kind, typeName string) *provider.Schema
	// Types lists the names in order.
	Types(kind provider.Kind) []string
}

// Generated returns the schemas of "aws", "null", "random", "local", "cloudinit" or "terraform".
// Keep the result, which decodes each type once. It is safe for use by several goroutines.
func Generated(name string) Source {
	return &archive{entries: sync.OnceValue(func() []entry { return open(name) })}
}

type archive struct {
	// entries are in order of name: "kind/type.json".
	entries func() []entry
}

// entry is one type of an archive, which is decoded on first use.
type entry struct {
	file   *zip.File
	once   sync.Once
	schema *provider.Schema
}

func (a *archive) Schema(kind provider.Kind, typeName string) *provider.Schema {
	entries := a.entries()
	name := string(kind) + "/" + typeName + ".json"
	at, found := sort.Find(len(entries), func(i int) int { return strings.Compare(name, entries[i].file.Name) })
	if !found {
		return nil
	}
	entry := &entries[at]
	entry.once.Do(entry.decode)
	return entry.schema
}

func (a *archive) Types(kind provider.Kind) []string {
	var names []string
	entries := a.entries()
	for i := range entries {
		if name, ok := strings.CutPrefix(entries[i].file.Name, string(kind)+"/"); ok {
			names = append(names, strings.TrimSuffix(name, ".json"))
		}
	}
	return names
}

func open(name string) []entry {
	file := must(archives.Open(name + ".zip"))
	content, _ := file.(io.ReaderAt)
	size := must(file.Stat()).Size()
	files := must(zip.NewReader(content, size)).File
	entries := make([]entry, len(files))
	for i, file := range files {
		entries[i].file = file
	}
	return entries
}

func (e *entry) decode() {
	content := must(e.file.Open())
	defer content.Close()
	schema := &provider.Schema{}
	err := json.NewDecoder(content).Decode(schema)
	e.schema = must(schema, err)
}

// must is for reading what is compiled in, which a test reads in full.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("reading an embedded provider schema: %w", err))
	}
	return value
}
