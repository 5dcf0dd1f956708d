// Package secret keeps a machine's other accounts away from the ports that evolane opens.
package secret

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
)

// Secret is what a Temporal server of ours and its clients have in common.
type Secret string

// New returns one that nobody else knows.
func New() Secret { return Secret(rand.Text()) }

// shortest is the length of [rand.Text].
const shortest = 26

// Check refuses a secret or token that a user has chosen, if it is short enough to guess.
func Check[T Secret | Token](variable string, value T) error {
	if len(value) < shortest {
		return fmt.Errorf("%s must hold at least %d random characters, such as those of: openssl rand -hex 20", variable, shortest)
	}
	return nil
}

func (s Secret) derive(purpose string) []byte {
	sum := sha256.Sum256([]byte("evolane " + purpose + " " + string(s)))
	return sum[:]
}

// Token returns that of the server's web pages. The secret does not follow from it.
func (s Secret) Token() Token { return Token(hex.EncodeToString(s.derive("token")[:16])) }

// TLS returns a configuration for either end of a connection. Both make the same key from
// the secret, and accept no other, so a stranger who takes over the port learns nothing either.
func (s Secret) TLS() (*tls.Config, error) {
	key := ed25519.NewKeyFromSeed(s.derive("key"))
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		Certificates:       []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		ClientAuth:         tls.RequireAnyClientCert,
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection takes the place of authorities and host names.
		VerifyConnection: func(c tls.ConnectionState) error {
			if len(c.PeerCertificates) == 0 || !key.Public().(ed25519.PublicKey).Equal(c.PeerCertificates[0].PublicKey) {
				return errors.New("the other side has another secret")
			}
			return nil
		},
	}, err
}
