package tools

import (
	"archive/zip"
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func zipTools() shell.Commands {
	return shell.Commands{
		"unzip": tool(unzip, shell.Flag("o"), shell.Flag("q"), shell.Flag("l"), shell.Valued("d")),
		"zip":   tool(zipTool, shell.Flag("r"), shell.Flag("q"), shell.Flag("j")),
	}
}

func zipTool(c *call) {
	if !c.needs(2) {
		return
	}
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	archive := c.Operands[0]
	names := c.Operands[1:]
	excluded := func(name string) bool { return !c.Has("r") && !slices.Contains(names, name) }
	for _, m := range c.gather(".", names, excluded) {
		header := &zip.FileHeader{Name: strings.TrimPrefix(m.name, "./"), Modified: sim.Epoch}
		if c.Has("j") {
			_, header.Name = path.Split(header.Name)
		}
		header.SetMode(m.mode)
		if header.Name == "" {
			continue
		}
		body, err := writer.CreateHeader(header)
		if err == nil {
			_, err = body.Write(m.data)
		}
		c.check(err, m.name)
	}
	err := writer.Close()
	if err == nil {
		err = c.WriteOutput(archive, packed.Bytes())
	}
	c.check(err, archive)
}

func unzip(c *call) {
	if !c.needs(1) {
		return
	}
	archive := c.Operands[0]
	content, ok := c.read(archive)
	if !ok {
		return
	}
	reader, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if !c.check(err, archive) {
		return
	}
	for _, file := range reader.File {
		if c.Has("l") {
			c.Printf("%9d  %s\n", file.UncompressedSize64, file.Name)
			continue
		}
		data, err := readZipped(file)
		if c.check(err, file.Name) {
			c.extract(c.Value("d"), member{name: file.Name, mode: file.Mode(), data: data})
		}
	}
}

func readZipped(file *zip.File) ([]byte, error) {
	body, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return readWithinDisk(body)
}
