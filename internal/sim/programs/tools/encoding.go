package tools

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func encodingTools() shell.Commands {
	compress := tool("d|decompress c|stdout k|keep f|force n 9", gzipFiles)
	return shell.Commands{
		"base64": tool("d|decode w|wrap=", base64Tool),
		"gunzip": compress, "gzip": compress, "zcat": compress,
		"md5sum": checksum(md5.New), "sha1sum": checksum(sha1.New), "sha256sum": checksum(sha256.New), "sha512sum": checksum(sha512.New),
	}
}

func checksum(start func() hash.Hash) shell.Command {
	digest := func(content string) string {
		sum := start()
		io.WriteString(sum, content)
		return hex.EncodeToString(sum.Sum(nil))
	}
	return tool("c|check quiet status", func(c *call) {
		c.each(c.Operands, func(name, content string) {
			if c.Has("c") {
				c.verify(name, content, digest)
			} else {
				c.Printf("%s  %s\n", digest(content), name)
			}
		})
	})
}

// verify compares each file that a list of checksums names.
func (c *call) verify(name, list string, digest func(string) string) {
	found := false
	for _, line := range lines(list) {
		wanted, file, ok := strings.Cut(line, " ")
		if !ok || len(wanted) != len(digest("")) {
			continue
		}
		found = true
		file = strings.TrimPrefix(strings.TrimPrefix(file, " "), "*")
		verdict := "OK"
		if data, err := c.ReadInput(file); !c.check(err, file) {
			verdict = "FAILED open or read"
		} else if !strings.EqualFold(digest(string(data)), wanted) {
			verdict = "FAILED"
			c.status = 1
		}
		if !c.Has("status") && (verdict != "OK" || !c.Has("quiet")) {
			c.Printf("%s: %s\n", file, verdict)
		}
	}
	if !found {
		c.fail("%s: no properly formatted checksum lines found", name)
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
		if c.check(err, name) && c.check(c.WriteOutput(target, data), target) && target != "-" && target != name && !c.Has("k") {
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
