package builtin

import (
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

// NewSSHKey draws a private key as tls_private_key does, in OpenSSH's format or else as PEM.
// algorithm is RSA, ECDSA or ED25519, and bits matters only to RSA.
func NewSSHKey(clock *sim.Sim, algorithm string, bits int, asPEM bool) (string, error) {
	o := new(op)
	o.Sim = clock
	o.Values = attrs.Map{}.With(attrs.Map{"algorithm": algorithm, "rsa_bits": bits, "ecdsa_curve": "P256"})
	err := createKey(o)
	if asPEM {
		return o.Values.String("private_key_pem"), err
	}
	return o.Values.String("private_key_openssh"), err
}
