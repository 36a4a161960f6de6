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
	"maps"
	"slices"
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

// Written is a Source written by hand, for a provider that has no generated archive.
type Written map[provider.Kind]map[string]*provider.Block

// Schema implements Source. A provider block that is not listed takes no arguments.
func (w Written) Schema(kind provider.Kind, typeName string) *provider.Schema {
	if block := w[kind][typeName]; block != nil {
		return &provider.Schema{Block: block}
	}
	if kind == provider.Config {
		return &provider.Schema{Block: &provider.Block{}}
	}
	return nil
}

// Types implements Source.
func (w Written) Types(kind provider.Kind) []string { return slices.Sorted(maps.Keys(w[kind])) }

// Generated returns the schemas of "aws", "null", "random", "local", "cloudinit" or "terraform".
// Keep the result: it remembers what it has loaded. It is safe for use by several goroutines.
func Generated(name string) Source {
	return &archive{entries: sync.OnceValue(func() []*zip.File { return open(name) })}
}

type archive struct {
	// entries are in order of name: "kind/type".
	entries func() []*zip.File
	loaded  sync.Map
}

func (a *archive) Schema(kind provider.Kind, typeName string) *provider.Schema {
	name := string(kind) + "/" + typeName + ".json"
	cached, known := a.loaded.Load(name)
	if !known {
		at, found := slices.BinarySearchFunc(a.entries(), name, func(f *zip.File, name string) int { return strings.Compare(f.Name, name) })
		if !found {
			return nil
		}
		cached, _ = a.loaded.LoadOrStore(name, load(a.entries()[at]))
	}
	schema, _ := cached.(*provider.Schema)
	return schema
}

func (a *archive) Types(kind provider.Kind) []string {
	var names []string
	for _, entry := range a.entries() {
		if name, ok := strings.CutPrefix(entry.Name, string(kind)+"/"); ok {
			names = append(names, strings.TrimSuffix(name, ".json"))
		}
	}
	return names
}

func open(name string) []*zip.File {
	file := must(archives.Open(name + ".zip"))
	content, _ := file.(io.ReaderAt)
	return must(zip.NewReader(content, must(file.Stat()).Size())).File
}

func load(entry *zip.File) *provider.Schema {
	content := must(entry.Open())
	defer content.Close()
	schema := &provider.Schema{}
	return must(schema, json.NewDecoder(content).Decode(schema))
}

// must is for reading what is compiled in, which a test reads in full.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("reading an embedded provider schema: %w", err))
	}
	return value
}
