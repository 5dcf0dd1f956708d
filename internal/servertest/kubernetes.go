package servertest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Kubernetes starts an API server that has no nodes, and returns the kubectl command that reaches it.
func Kubernetes(t testing.TB) []string {
	t.Helper()
	etcd := newServer(t)
	url, peer := "http://"+etcd.Address, "http://"+FreeAddress(t)
	etcd.command = []string{"etcd", "--data-dir", filepath.Join(etcd.Folder, "data"), "--listen-client-urls", url, "--advertise-client-urls", url, "--listen-peer-urls", peer}
	etcd.ready = etcd.accepts
	etcd.Start()

	api, certificate, token := newServer(t), NewCertificate(t), rand.Text()
	tokens := filepath.Join(api.Folder, "tokens")
	must(t, os.WriteFile(tokens, []byte(token+",test,1,system:masters\n"), 0o600))
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	keyFile := writePEM(t, "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
	host, port, _ := net.SplitHostPort(api.Address)
	api.command = []string{
		"kube-apiserver", "--etcd-servers", url, "--bind-address", host, "--secure-port", port, "--advertise-address", host, "--endpoint-reconciler-type", "none",
		"--tls-cert-file", certificate.CertFile, "--tls-private-key-file", certificate.KeyFile, "--token-auth-file", tokens, "--authorization-mode", "RBAC",
		"--service-account-issuer", "https://" + api.Address, "--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile,
	}
	kubectl := []string{
		"kubectl", "--kubeconfig", os.DevNull, "--cache-dir", t.TempDir(), "--server", "https://" + api.Address,
		"--certificate-authority", certificate.CertFile, "--token", token,
	}
	api.ready = func() bool {
		return api.accepts() && exec.Command(kubectl[0], slices.Concat(kubectl[1:], []string{"get", "--raw", "/api/v1/namespaces/default"})...).Run() == nil
	}
	api.Start()
	return slices.Clip(kubectl)
}
