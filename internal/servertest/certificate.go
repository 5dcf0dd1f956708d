package servertest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Certificate is its own authority, and serves for a client or for a server on loopback.
type Certificate struct {
	tls.Certificate
	Authority         *x509.CertPool
	CertFile, KeyFile string
}

// NewCertificate returns one that nothing trusts yet.
func NewCertificate(t testing.TB) Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	c := Certificate{Authority: x509.NewCertPool(), CertFile: writePEM(t, "CERTIFICATE", signed), KeyFile: writePEM(t, "PRIVATE KEY", key)}
	c.Certificate, err = tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
	must(t, err)
	c.Authority.AddCert(c.Leaf)
	return c
}

func writePEM(t testing.TB, kind string, data []byte) (file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "file.pem")
	must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}), 0o600))
	return file
}
