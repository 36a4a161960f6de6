package tools

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func encodingTools() shell.Commands {
	compress := tool(gzipFiles,
		shell.Flag("d", "decompress"),
		shell.Flag("c", "stdout"),
		shell.Flag("k", "keep"),
		shell.Flag("f", "force"),
		shell.Flag("n"),
		shell.Flag("9"),
	)
	return shell.Commands{
		"base64": tool(base64Tool, shell.Flag("d", "decode"), shell.Valued("w", "wrap")),
		"gunzip": compress,
		"gzip":   compress,
		"zcat":   compress,
	}
}

func base64Tool(c *call) {
	c.each(c.Operands, func(_, content string) {
		if c.Has("d") {
			data, err := base64.StdEncoding.DecodeString(content)
			c.Printf("%s", data)
			if err != nil {
				c.fail("invalid input")
			}
			return
		}
		encoded := base64.StdEncoding.AppendEncode(nil, []byte(content))
		width, _ := strconv.Atoi(cmp.Or(c.Value("w"), "76"))
		if width < 1 {
			c.Printf("%s", encoded)
			return
		}
		for line := range slices.Chunk(encoded, width) {
			c.Printf("%s\n", line)
		}
	})
}

func gzipFiles(c *call) {
	unpack := c.Has("d") || c.Args[0] != "gzip"
	c.each(c.Operands, func(name, content string) {
		convert := Gzip
		target := name + ".gz"
		if unpack {
			convert = Gunzip
			target = strings.TrimSuffix(name, ".gz")
		}
		if name == "-" || c.Has("c") || c.Args[0] == "zcat" {
			target = "-"
		}
		data, err := convert([]byte(content))
		if !c.check(err, name) {
			return
		}
		err = c.WriteOutput(target, data)
		if !c.check(err, target) {
			return
		}
		if target != "-" && target != name && !c.Has("k") {
			c.check(c.Files().RemoveAll(c.Abs(name)), name)
		}
	})
}

// Gzip compresses data.
func Gzip(data []byte) ([]byte, error) {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	_, err := writer.Write(data)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

// Gunzip expands data, up to what a disk holds.
func Gunzip(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("not in gzip format")
	}
	return readWithinDisk(reader)
}

func readWithinDisk(reader io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(reader, vfs.MaxBytes+1))
	if len(data) > vfs.MaxBytes {
		return nil, vfs.ErrFull
	}
	return data, err
}
