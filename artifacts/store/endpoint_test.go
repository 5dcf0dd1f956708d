package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEndpointIsFoundAsByAmazonsTools(t *testing.T) {
	const profiles = `[default]
[profile plain]
endpoint_url = http://127.0.0.1:1
[profile service]
endpoint_url = http://127.0.0.1:1
services = lab
[services lab]
s3 =
  endpoint_url = http://127.0.0.1:2
[profile ignoring]
endpoint_url = http://127.0.0.1:1
ignore_configured_endpoint_urls = true
`
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(profiles), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_CONFIG_FILE", file)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	for _, c := range []struct{ profile, all, s3, want string }{
		{"default", "", "", ""},
		{"plain", "", "", "http://127.0.0.1:1"},
		{"service", "", "", "http://127.0.0.1:2"},
		{"service", "http://127.0.0.1:3", "", "http://127.0.0.1:3"},
		{"service", "http://127.0.0.1:3", "http://127.0.0.1:4", "http://127.0.0.1:4"},
		{"ignoring", "", "", ""},
	} {
		t.Setenv("AWS_PROFILE", c.profile)
		t.Setenv("AWS_ENDPOINT_URL", c.all)
		t.Setenv("AWS_ENDPOINT_URL_S3", c.s3)
		if got, err := configuredEndpoint(t.Context()); got != c.want || err != nil {
			t.Errorf("%+v: got %q and %v", c, got, err)
		}
	}
}
