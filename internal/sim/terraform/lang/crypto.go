package lang

import (
	"crypto/md5"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

// digests serve twice: md5 takes a string, and filemd5 a file.
var digests = map[string]func([]byte) string{
	"md5":          digest(md5.New, hex.EncodeToString),
	"sha1":         digest(sha1.New, hex.EncodeToString),
	"sha256":       digest(sha256.New, hex.EncodeToString),
	"sha512":       digest(sha512.New, hex.EncodeToString),
	"base64sha256": digest(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": digest(sha512.New, base64.StdEncoding.EncodeToString),
}

func digest(start func() hash.Hash, spell func([]byte) string) func([]byte) string {
	return func(data []byte) string {
		sum := start()
		sum.Write(data)
		return spell(sum.Sum(nil))
	}
}

func hashFunctions() table {
	all := table{
		"rsadecrypt": onText(rsaDecrypt, "ciphertext", "privatekey"),
		"uuidv5":     onText(uuidV5, "namespace", "name"),
	}
	for name, sum := range digests {
		all[name] = mapping("str", func(text string) string { return sum([]byte(text)) })
	}
	return all
}

func uuidV5(args ...string) (string, error) {
	named := map[string]uuid.UUID{
		"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500,
	}
	namespace, known := named[args[0]]
	if !known {
		var err error
		namespace, err = uuid.Parse(args[0])
		if err != nil {
			return "", errors.New("the namespace must be dns, url, oid, x500 or a UUID")
		}
	}
	return uuid.NewSHA1(namespace, []byte(args[1])).String(), nil
}

func rsaDecrypt(args ...string) (string, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", function.NewArgErrorf(0, "it is not valid base64")
	}
	parsed, _ := ssh.ParseRawPrivateKey([]byte(args[1]))
	key, ok := parsed.(*rsa.PrivateKey)
	if !ok {
		return "", function.NewArgErrorf(1, "it is not an RSA private key in PEM form")
	}
	text, err := key.Decrypt(nil, ciphertext, nil) // no options means PKCS #1 v1.5, as in Terraform
	return string(text), err
}
