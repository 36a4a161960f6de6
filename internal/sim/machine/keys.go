package machine

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"math/big"
	"strings"

	"golang.org/x/crypto/ssh"
)

// PublicKey returns the public half of a private key, as authorized_keys writes it. It reads the
// half that is stored in the file: the lab's own RSA keys are not made from primes, and cannot sign.
func PublicKey(private string) (string, error) {
	block, _ := pem.Decode([]byte(private))
	if block == nil {
		return "", errors.New("no key found")
	}
	key, err := publicHalf(block)
	if err != nil {
		return "", err
	}
	return authorizedForm(key), nil
}

func publicHalf(block *pem.Block) (ssh.PublicKey, error) {
	if body, ok := bytes.CutPrefix(block.Bytes, []byte("openssh-key-v1\x00")); ok {
		var file struct {
			Cipher, KDF, Options string
			Keys                 uint32
			Public, Private      []byte
		}
		if err := ssh.Unmarshal(body, &file); err != nil || file.Cipher != "none" {
			return nil, errors.New("the key is damaged, or protected by a passphrase")
		}
		return ssh.ParsePublicKey(file.Public)
	}
	var pkcs8 struct {
		Version   int
		Algorithm pkix.AlgorithmIdentifier
		Key       []byte
	}
	der := block.Bytes
	if _, err := asn1.Unmarshal(der, &pkcs8); err == nil {
		der = pkcs8.Key
	}
	var pkcs1 struct {
		Version int
		N       *big.Int
		E       int
	}
	if _, err := asn1.Unmarshal(der, &pkcs1); err == nil {
		return ssh.NewPublicKey(&rsa.PublicKey{N: pkcs1.N, E: pkcs1.E})
	}
	signer, err := ssh.ParsePrivateKey(pem.EncodeToMemory(block))
	if err != nil {
		return nil, err
	}
	return signer.PublicKey(), nil
}

// HostKey is the key by which the machine proves who it is, as known_hosts writes it.
func (m *Machine) HostKey() string {
	sum := sha256.Sum256([]byte(m.ID))
	key, _ := ssh.NewPublicKey(ed25519.PublicKey(sum[:])) // any 32 bytes will do
	return authorizedForm(key)
}

func authorizedForm(key ssh.PublicKey) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}
