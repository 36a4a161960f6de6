package cloudinit

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"path"
	"strings"
)

// The content types that have a model.
const (
	shellScript = "text/x-shellscript"
	perBoot     = "text/x-shellscript-per-boot"
	perInstance = "text/x-shellscript-per-instance"
	perOnce     = "text/x-shellscript-per-once"
	cloudConfig = "text/cloud-config"
	boothook    = "text/cloud-boothook"
	unhandled   = "text/x-not-multipart"
)

// The content types that are not simulated.
const (
	configArchive = "text/cloud-config-archive"
	includeURL    = "text/x-include-url"
	jinja         = "text/jinja2"
	partHandler   = "text/part-handler"
)

// openings are tried in order, since one may begin another.
var openings = []struct{ prefix, kind string }{
	{"#cloud-config-archive", configArchive},
	{"#cloud-config", cloudConfig},
	{"#!", shellScript},
	{"#cloud-boothook", boothook},
	{"#include", includeURL},
	{"## template: jinja", jinja},
}

type part struct {
	kind, name, text string
	// merge is the part's X-Merge-Type.
	merge string
}

// maxUnzipped bounds what 16 KB of gzip may grow to.
const maxUnzipped = 1 << 20

var errTooLarge = fmt.Errorf("compressed user data that holds more than %d bytes", maxUnzipped)

func unzip(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	data, err = io.ReadAll(io.LimitReader(reader, maxUnzipped+1))
	if len(data) > maxUnzipped {
		return nil, errTooLarge
	}
	return data, err
}

// Text returns user data as cloud-init first sees it: unzipped, if it can be.
func Text(data []byte) string {
	if unzipped, err := unzip(data); err == nil {
		data = unzipped
	}
	return strings.ToValidUTF8(string(data), "?")
}

// kindOf tells a part's type from its opening text. Leading white space is skipped here, though
// the kernel will not skip it when a script is run.
func kindOf(text string) string {
	opening := strings.ToLower(strings.TrimSpace(text[:min(len(text), 1024)]))
	for _, format := range openings {
		if strings.HasPrefix(opening, format.prefix) {
			return format.kind
		}
	}
	return unhandled
}

// split turns user data into parts, and says whether it was a MIME archive.
func split(data []byte) (parts []part, isMultipart bool, err error) {
	data, err = unzip(data)
	if err != nil || len(data) == 0 {
		return nil, false, err
	}
	whole := []part{{kind: kindOf(string(data)), name: "part-001", text: string(data)}}
	headers := bytes.ToLower(data[:min(len(data), 4096)])
	if !bytes.Contains(headers, []byte("mime-version:")) {
		return whole, false, nil
	}
	boundary, body := openArchive(data)
	if boundary == "" {
		return whole, false, nil
	}
	reader := multipart.NewReader(body, boundary)
	for {
		next, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts, true, nil
		}
		if err != nil {
			return parts, true, err
		}
		found, err := readPart(next, len(parts)+1)
		if err != nil {
			return parts, true, err
		}
		parts = append(parts, found)
	}
}

// openArchive returns no boundary for what is not a multi-part message.
func openArchive(data []byte) (boundary string, body io.Reader) {
	message, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return "", nil
	}
	_, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	return parameters["boundary"], message.Body
}

func readPart(source *multipart.Part, number int) (part, error) {
	var body io.Reader = source
	if strings.EqualFold(source.Header.Get("Content-Transfer-Encoding"), "base64") {
		body = base64.NewDecoder(base64.StdEncoding, source)
	}
	data, err := io.ReadAll(body)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // cloud-init forgives a missing last boundary
		return part{}, err
	}
	data, err = unzip(data)
	if err != nil {
		return part{}, err
	}
	found := part{text: string(data), merge: source.Header.Get("X-Merge-Type")}
	found.name = path.Base(cmp.Or(source.FileName(), fmt.Sprintf("part-%03d", number)))
	found.kind, _, _ = mime.ParseMediaType(source.Header.Get("Content-Type"))
	opening := kindOf(found.text)
	switch found.kind {
	case "", "text/plain", unhandled, "application/x-gzip", "application/gzip":
		found.kind = opening
	case shellScript:
		if opening != unhandled {
			found.kind = opening
		}
	}
	return found, nil
}
