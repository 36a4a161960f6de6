package tools

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"io"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

func checksumTools() shell.Commands {
	return shell.Commands{
		"md5sum":    checksum(md5.New),
		"sha1sum":   checksum(sha1.New),
		"sha256sum": checksum(sha256.New),
		"sha512sum": checksum(sha512.New),
	}
}

func checksum(newHash func() hash.Hash) shell.Command {
	digest := func(content string) string {
		sum := newHash()
		io.WriteString(sum, content)
		return hex.EncodeToString(sum.Sum(nil))
	}
	run := func(c *call) {
		c.each(c.Operands, func(name, content string) {
			if c.Has("c") {
				c.verify(name, content, digest)
			} else {
				c.Printf("%s  %s\n", digest(content), name)
			}
		})
	}
	return tool(run, shell.Flag("c", "check"), shell.Flag("quiet"), shell.Flag("status"))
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
		if content, ok := c.read(file); !ok {
			verdict = "FAILED open or read"
		} else if !strings.EqualFold(digest(content), wanted) {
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
