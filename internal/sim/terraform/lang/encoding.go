package lang

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"net/url"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func encodingFunctions() table {
	return table{
		"base64decode":     onText(base64Decode, "str"),
		"base64encode":     mapping("str", base64Encode),
		"base64gzip":       onText(base64Gzip, "str"),
		"textdecodebase64": onText(textDecodeBase64, "source", "encoding"),
		"textencodebase64": onText(textEncodeBase64, "string", "encoding"),
		"urlencode":        mapping("str", url.QueryEscape),
	}
}

func base64Encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func base64Decode(args ...string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", errors.New("the argument is not valid base64")
	}
	if !utf8.Valid(data) {
		return "", errors.New("the decoded bytes are not UTF-8 text; pass binary data on in base64")
	}
	return string(data), nil
}

func base64Gzip(args ...string) (string, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(args[0]))
	// The flush adds an empty block, which Terraform's result has too.
	err = errors.Join(err, writer.Flush(), writer.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

func namedEncoding(name string) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil, function.NewArgErrorf(1, "%q is not an IANA encoding name, such as UTF-16LE", name)
	}
	return found, nil
}

func textEncodeBase64(args ...string) (string, error) {
	codec, err := namedEncoding(args[1])
	if err != nil {
		return "", err
	}
	data, err := codec.NewEncoder().Bytes([]byte(args[0]))
	if err != nil {
		return "", function.NewArgErrorf(0, "it holds a character that %s does not have", args[1])
	}
	return base64.StdEncoding.EncodeToString(data), nil
}

func textDecodeBase64(args ...string) (string, error) {
	codec, err := namedEncoding(args[1])
	if err != nil {
		return "", err
	}
	data, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", function.NewArgErrorf(0, "it is not valid base64")
	}
	text, err := codec.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return "", function.NewArgErrorf(0, "it holds bytes that are not valid %s", args[1])
	}
	return string(text), nil
}
