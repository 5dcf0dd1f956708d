package secret

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"testing"
)

var page = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})

func answers(client *http.Client, address, bearer string) bool {
	request, _ := http.NewRequest(http.MethodGet, address, nil)
	request.Header.Set("Authorization", "Bearer "+bearer)
	response, err := client.Do(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func TestBothEndsNeedTheSecret(t *testing.T) {
	mine, other := New(), New()
	config := func(s Secret, checks bool) *tls.Config {
		c, err := s.TLS()
		if err != nil {
			t.Fatal(err)
		}
		if !checks {
			c.VerifyConnection = nil
		}
		return c
	}
	withoutKey := config(other, false)
	withoutKey.Certificates = nil
	for name, c := range map[string]struct {
		server, client *tls.Config
		want           bool
	}{
		"the same secret":      {config(mine, true), config(mine, true), true},
		"a stranger's client":  {config(mine, true), config(other, false), false},
		"a client with no key": {config(mine, true), withoutKey, false},
		"a stranger's server":  {config(other, false), config(mine, true), false},
	} {
		server := httptest.NewUnstartedServer(page)
		server.TLS, server.Config.ErrorLog = c.server, log.New(io.Discard, "", 0)
		server.StartTLS()
		if got := answers(&http.Client{Transport: &http.Transport{TLSClientConfig: c.client}}, server.URL, ""); got != c.want {
			t.Errorf("%s: connected is %t", name, got)
		}
		server.Close()
	}
}

func TestPagesNeedTheToken(t *testing.T) {
	token, wrong := New().Token(), New().Token()
	server, unset := httptest.NewServer(token.GuardPages(page)), httptest.NewServer(Token("").GuardPages(page))
	defer server.Close()
	defer unset.Close()
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	for i, step := range []struct {
		address, bearer string
		want            bool
	}{
		{unset.URL, "", false},
		{server.URL, "", false},
		{wrong.Link(server.URL), string(wrong), false},
		{server.URL, string(token), true},
		{server.URL, "", false},
		{token.Link(server.URL + "/a/b"), "", true},
		{server.URL + token.Root() + "/c", "", true},
		{server.URL + token.Root() + "c", "", false},
		{server.URL + wrong.Root() + "/c", "", false},
		{server.URL + "/c", "", false},
	} {
		if got := answers(browser, step.address, step.bearer); got != step.want {
			t.Errorf("request %d: answered is %t", i, got)
		}
	}
	if cookies := jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1:1", Path: token.Root()}); cookies != nil {
		t.Errorf("another port would get %v", cookies)
	}
}
