// Package static holds the built styles and scripts. They are committed, so that Go alone builds
// the product; `npm run build` in web/client remakes them.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

//go:embed *.css *.js *.svg
var files embed.FS

// chunksJSON lists, by script, the shared chunks that it imports.
//
//go:embed chunks.json
var chunksJSON []byte

// Asset is one built file.
type Asset struct {
	Content []byte
	// Version changes whenever Content does.
	Version string
	// IsChunk means that scripts import it by a name which changes whenever Content does.
	IsChunk bool
	// Chunks names the chunks that a script imports.
	Chunks []string
	// Gzipped returns Content compressed. The work is done once.
	Gzipped func() []byte
}

// Find returns the asset of that name, or an error that matches fs.ErrNotExist.
func Find(name string) (*Asset, error) {
	all, err := assets()
	if err != nil {
		return nil, err
	}
	asset, found := all[name]
	if !found {
		return nil, fmt.Errorf("static/%s: %w", name, fs.ErrNotExist)
	}
	return asset, nil
}

// assets hashes every file, which commands that serve no page need not wait for.
var assets = sync.OnceValues(func() (map[string]*Asset, error) {
	var chunks map[string][]string
	if err := json.Unmarshal(chunksJSON, &chunks); err != nil {
		return nil, err
	}
	entries, err := files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	all := map[string]*Asset{}
	for _, entry := range entries {
		name := entry.Name()
		content, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(content)
		all[name] = &Asset{
			Content: content,
			Version: hex.EncodeToString(sum[:6]),
			IsChunk: strings.HasPrefix(name, "chunk-"),
			Chunks:  chunks[name],
			Gzipped: sync.OnceValue(func() []byte { return compress(content) }),
		}
	}
	return all, nil
})

func compress(content []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	// Writing to a buffer cannot fail.
	_, _ = writer.Write(content)
	_ = writer.Close()
	return out.Bytes()
}
