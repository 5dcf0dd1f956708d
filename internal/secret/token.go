package secret

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

// Token opens a server's pages.
type Token string

// Link returns an address, which has no query, with the token. Without one it is unchanged.
func (t Token) Link(address string) string {
	if t == "" || address == "" {
		return address
	}
	return address + "?token=" + url.QueryEscape(string(t))
}

// Opens says whether a request has the token, in its query or as a bearer token.
func (t Token) Opens(r *http.Request) bool {
	bearer, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return t.is(r.URL.Query().Get("token")) || t.is(bearer)
}

func (t Token) is(text string) bool {
	return t != "" && subtle.ConstantTimeCompare([]byte(t), []byte(text)) == 1
}

// Guard refuses requests without the token.
func (t Token) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !t.Opens(r) {
			http.Error(w, "This page needs a token. Open the whole link that evolane printed, with its ?token=", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Root is the path under which pages for a browser lie. It takes the place of a
// cookie, which a browser would send to every port of the host.
func (t Token) Root() string { return "/" + string(t) }

// GuardPages passes on only requests under [Token.Root], and leads others that have the token there.
func (t Token) GuardPages(next http.Handler) http.Handler {
	enter := t.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		query.Del("token")
		inside := url.URL{Path: t.Root() + r.URL.Path, RawQuery: query.Encode()}
		http.Redirect(w, r, inside.String(), http.StatusTemporaryRedirect)
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Referrer-Policy", "no-referrer")
		if first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); t.is(first) {
			next.ServeHTTP(w, r)
		} else {
			enter.ServeHTTP(w, r)
		}
	})
}
