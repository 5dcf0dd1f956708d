package store_test

import (
	"crypto/sha1" //nolint:gosec // The SDK names an SSO session's file with it.
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/internal/servertest"
)

// bucket stands in for an S3 server with the one key "runs/there". It notes how requests were signed.
type bucket struct {
	url string
	// refuse, if set, may answer in its place.
	refuse func(http.ResponseWriter, *http.Request) bool

	mutex      sync.Mutex
	signatures []string
}

func newBucket(t *testing.T, refuse func(http.ResponseWriter, *http.Request) bool) *bucket {
	b := &bucket{refuse: refuse}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

func (b *bucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mutex.Lock()
	b.signatures = append(b.signatures, r.Header.Get("Authorization"))
	b.mutex.Unlock()
	switch {
	case b.refuse != nil && b.refuse(w, r):
	case r.URL.Query().Has("list-type") && strings.HasPrefix("runs/there", r.URL.Query().Get("prefix")):
		fmt.Fprint(w, "<ListBucketResult><Contents><Key>runs/there</Key></Contents></ListBucketResult>")
	case r.URL.Query().Has("list-type"):
		fmt.Fprint(w, "<ListBucketResult></ListBucketResult>")
	default:
		http.ServeContent(w, r, "", time.Now(), strings.NewReader("data"))
	}
}

func answer(w http.ResponseWriter, status int, code string) bool {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
	return true
}

func (b *bucket) open(t *testing.T) store.Store {
	t.Helper()
	s, err := store.OpenS3(t.Context(), "s3://lab/runs", b.url)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (b *bucket) wantAllSignedWith(t *testing.T, parts ...string) {
	t.Helper()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, signature := range b.signatures {
		for _, part := range parts {
			if !strings.Contains(signature, part) {
				t.Errorf("a request has the signature %q, without %q", signature, part)
			}
		}
	}
}

func write(t *testing.T, file, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return file
}

var fixedKeys = []string{"AWS_ACCESS_KEY_ID=fixed", "AWS_SECRET_ACCESS_KEY=fixed"}

func TestAFailedRenewalOfARoleIsAnOutage(t *testing.T) {
	role, b := servertest.NewRole(t, "assumed", "secret"), newBucket(t, nil)
	servertest.UseAWS(t, role.Variables...)
	s := b.open(t)
	role.Away.Store(true)
	var err error
	for began := time.Now(); err == nil && time.Since(began) < time.Minute; time.Sleep(50 * time.Millisecond) {
		_, err = s.Get(t.Context(), "there")
	}
	_, list := s.List(t.Context(), "a/")
	for i, err := range []error{err, list, s.Create(t.Context(), "a", nil), s.Delete(t.Context(), "a"), s.Delete(t.Context(), "a/")} {
		if !errors.Is(err, store.ErrUnavailable) || !errors.Is(err, store.ErrCredentials) || role.Refused.Load() == 0 {
			t.Errorf("call %d, after %d failed renewals: %v", i, role.Refused.Load(), err)
		}
	}
	role.Away.Store(false)
	if _, err := s.Get(t.Context(), "there"); err != nil {
		t.Error(err)
	}
	b.wantAllSignedWith(t, "Credential=assumed/", "/eu-north-1/")
}

func TestAnSSOProfileSigns(t *testing.T) {
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"roleCredentials": {"accessKeyId": "signed-on", "secretAccessKey": "s", "expiration": %d}}`, time.Now().Add(time.Hour).UnixMilli())
	}))
	defer portal.Close()
	home, b := t.TempDir(), newBucket(t, nil)
	config := write(t, filepath.Join(home, "config"), "[default]\nsso_start_url = start\nsso_region = eu-west-1\nsso_account_id = 1\nsso_role_name = lab\n")
	write(t, filepath.Join(home, ".aws", "sso", "cache", fmt.Sprintf("%x.json", sha1.Sum([]byte("start")))), //nolint:gosec // As above.
		`{"accessToken": "t", "expiresAt": "2999-01-01T00:00:00Z"}`)
	servertest.UseAWS(t, "HOME="+home, "USERPROFILE="+home, "AWS_CONFIG_FILE="+config, "AWS_ENDPOINT_URL_SSO="+portal.URL)
	b.open(t)
	b.wantAllSignedWith(t, "Credential=signed-on/")
}

func TestWithoutCredentialsNothingIsSent(t *testing.T) {
	cases := map[string][]string{"AWS_NO_SIGN_REQUEST": nil, "mistyped": {"AWS_PROFILE=mistyped"}}
	if runtime.GOOS != "windows" {
		cases["credential_process"] = []string{"AWS_CONFIG_FILE=" + write(t, filepath.Join(t.TempDir(), "config"), "[default]\ncredential_process = echo hunter2\n")}
	}
	for mention, variables := range cases {
		servertest.UseAWS(t, variables...)
		b := newBucket(t, nil)
		_, err := store.OpenS3(t.Context(), "s3://lab/runs", b.url)
		if err == nil || !strings.Contains(err.Error(), mention) || strings.Contains(err.Error(), "hunter2") || len(b.signatures) > 0 {
			t.Errorf("with %q, after %d requests: %v", variables, len(b.signatures), err)
		}
	}
	servertest.UseAWS(t, "AWS_NO_SIGN_REQUEST=true")
	public := newBucket(t, nil)
	if public.open(t); public.signatures[0] != "" {
		t.Errorf("a public bucket is asked with %q", public.signatures[0])
	}
}

func TestAnInstancesRoleIsNotOfferedToAnotherServer(t *testing.T) {
	metadata, b := newBucket(t, nil), newBucket(t, nil)
	servertest.UseAWS(t, "AWS_EC2_METADATA_SERVICE_ENDPOINT="+metadata.url, "AWS_EC2_METADATA_DISABLED=false")
	if _, err := store.OpenS3(t.Context(), "s3://lab/runs", b.url); err == nil || len(metadata.signatures) > 0 {
		t.Errorf("after %d requests for the role: %v", len(metadata.signatures), err)
	}
}

func TestExpiredKeysAreReadAgain(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "credentials"), "[default]\naws_access_key_id = old\naws_secret_access_key = s\n")
	servertest.UseAWS(t, "AWS_SHARED_CREDENTIALS_FILE="+file)
	s := newBucket(t, func(w http.ResponseWriter, r *http.Request) bool {
		return !r.URL.Query().Has("list-type") && strings.Contains(r.Header.Get("Authorization"), "=old/") && answer(w, http.StatusBadRequest, "ExpiredToken")
	}).open(t)
	write(t, file, "[default]\naws_access_key_id = new\naws_secret_access_key = s\n")
	_, first := s.Get(t.Context(), "there")
	if _, second := s.Get(t.Context(), "there"); !errors.Is(first, store.ErrUnavailable) || second != nil {
		t.Errorf("got %v, and then %v", first, second)
	}
}

func TestABucketInAnotherRegionIsFound(t *testing.T) {
	servertest.UseAWS(t, append(fixedKeys, "AWS_REGION=eu-west-1")...)
	b := newBucket(t, func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("X-Amz-Bucket-Region", "ap-south-1")
		return !strings.Contains(r.Header.Get("Authorization"), "/ap-south-1/") && answer(w, http.StatusMovedPermanently, "PermanentRedirect")
	})
	if b.open(t); !strings.Contains(b.signatures[0], "/eu-west-1/") {
		t.Errorf("the first request has the signature %q", b.signatures[0])
	}
}

func TestADeniedKeyIsMissingOnlyIfAListingSaysSo(t *testing.T) {
	servertest.UseAWS(t, fixedKeys...)
	s := newBucket(t, func(w http.ResponseWriter, r *http.Request) bool {
		query := r.URL.Query()
		return (!query.Has("list-type") || query.Get("prefix") == "runs/unlisted") && answer(w, http.StatusForbidden, "AccessDenied")
	}).open(t)
	for key, want := range map[string]error{"absent": store.ErrNotFound, "the": store.ErrNotFound, "there": store.ErrCredentials, "unlisted": store.ErrCredentials} {
		if _, err := s.Get(t.Context(), key); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", key, err, want)
		}
	}
}
