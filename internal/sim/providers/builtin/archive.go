package builtin

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
	"github.com/tfdojo/tfdojo/internal/sim/providers/schemas"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func archiveProvider() *plainProvider {
	schema := schemas.Block(
		schemas.Required(cty.String, "type", "output_path"),
		schemas.Optional(cty.String, "source_content", "source_content_filename", "source_dir", "source_file",
			"output_file_mode"),
		schemas.Optional(cty.Set(cty.String), "excludes"),
		schemas.Optional(cty.Bool, "exclude_symlink_directories"),
		schemas.Computed(cty.String, "id", "output_md5", "output_sha", "output_sha256", "output_sha512",
			"output_base64sha256", "output_base64sha512"),
		schemas.Computed(cty.Number, "output_size"),
	)
	schema.Blocks["source"] = &provider.NestedBlock{
		Nesting: provider.NestingSet,
		Block:   schemas.Block(schemas.Required(cty.String, "content", "filename")),
	}
	sources := []string{"source", "source_content_filename", "source_file", "source_dir"}
	rules := model.Rules{
		ReplaceAll: true,
		Checks:     map[string]model.Check{"type": model.OneOf("zip", "tar.gz")},
		Conflicts: [][]string{
			sources,
			{"source_content", "source_file", "source_dir"},
			{"excludes", "source_file", "source_content"},
		},
		AtLeastOne: [][]string{sources},
	}
	return &plainProvider{
		Source: schemas.Written{
			provider.Resource: {"archive_file": schema},
			provider.Data:     {"archive_file": schema},
		},
		Resources: typeModels{"archive_file": {Rules: rules, Create: writeArchive}},
		Data:      typeModels{"archive_file": {Rules: rules, Read: writeArchive}},
	}
}

func writeArchive(o *op) error {
	if format := o.Values.String("type"); format != "zip" {
		return model.NotSimulated("an archive_file of type %q", format)
	}
	var packed []byte
	files, err := archiveSources(o)
	if err == nil {
		packed, err = pack(files, o.Values.String("output_file_mode"))
	}
	if err == nil {
		err = writeFile(o, o.Values.String("output_path"), packed, 0o644, 0o755)
	}
	if err != nil {
		return model.Faultf("", "Archive creation error", "The archive could not be made: %v.", err)
	}
	sums := checksums(packed)
	for name, sum := range sums {
		o.Values[strings.Replace(name, "content_", "output_", 1)] = sum
	}
	o.Values.Merge(attrs.Map{"output_sha": sums["id"], "output_size": len(packed)})
	return nil
}

func archiveSources(o *op) (map[string]string, error) {
	files := map[string]string{}
	switch {
	case o.Values.Has("source_dir"):
		tree, err := o.Files.Tree(vfs.Abs(o.Dir, o.Values.String("source_dir")))
		maps.DeleteFunc(tree, func(name, _ string) bool { return excluded(name, o.Values.Strings("excludes")) })
		if err == nil && len(tree) == 0 {
			err = errors.New("source_dir holds no files")
		}
		return tree, err
	case o.Values.Has("source_file"):
		content, err := o.Files.ReadFile(vfs.Abs(o.Dir, o.Values.String("source_file")))
		return map[string]string{path.Base(o.Values.String("source_file")): string(content)}, err
	case o.Values.Has("source_content_filename"):
		files[o.Values.String("source_content_filename")] = o.Values.String("source_content")
	}
	for _, source := range o.Values.Blocks("source") {
		files[source.String("filename")] = source.String("content")
	}
	return files, nil
}

func excluded(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// pack stores files with no dates and no compression, so that only names and content decide the bytes.
func pack(files map[string]string, octalMode string) ([]byte, error) {
	mode, err := strconv.ParseUint(cmp.Or(octalMode, "0644"), 8, 32)
	if err != nil {
		return nil, fmt.Errorf("output_file_mode %q is not an octal mode", octalMode)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name}
		header.SetMode(fs.FileMode(mode))
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		io.WriteString(entry, files[name])
	}
	err = archive.Close()
	return packed.Bytes(), err
}
