package servertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// NoAWSAccount holds the variables that keep the AWS SDK from the tester's own files and from an instance's metadata.
var NoAWSAccount = []string{"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull}

// UseAWS gives a test's own process these AWS variables, and no others but [NoAWSAccount].
func UseAWS(t testing.TB, variables ...string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range slices.Concat(NoAWSAccount, variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// Role is a profile whose keys come from a stand-in for Amazon's token service, and last for a second.
type Role struct {
	// Variables select the profile.
	Variables []string
	// Away makes the service fail. Refused counts the requests that it then got.
	Away    atomic.Bool
	Refused atomic.Int64
}

// NewRole returns one in the region eu-north-1.
func NewRole(t testing.TB, accessKey, secretKey string) *Role {
	r := &Role{}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if r.Away.Load() {
			r.Refused.Add(1)
			http.Error(w, "away", http.StatusServiceUnavailable)
			return
		}
		// evolane renews keys a minute early.
		fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
<SessionToken></SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`,
			accessKey, secretKey, time.Now().Add(time.Minute+time.Second).UTC().Format(time.RFC3339Nano))
	}))
	t.Cleanup(service.Close)
	file := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(file, []byte(`[profile person]
aws_access_key_id = person
aws_secret_access_key = person
[profile lab]
role_arn = arn:aws:iam::123456789012:role/lab
source_profile = person
region = eu-north-1
`), 0o600))
	r.Variables = []string{
		"AWS_CONFIG_FILE=" + file, "AWS_PROFILE=lab", "AWS_ENDPOINT_URL_STS=" + service.URL, "AWS_MAX_ATTEMPTS=1", "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=",
	}
	return r
}
