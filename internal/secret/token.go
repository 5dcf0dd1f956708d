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

// Opens says whether a request has the token: in its address, as a bearer token, or in the cookie of [Token.Guard].
func (t Token) Opens(r *http.Request) bool {
	bearer, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	opens := t.is(r.URL.Query().Get("token")) || t.is(bearer)
	for _, cookie := range r.CookiesNamed(cookieName(r)) {
		opens = opens || t.is(cookie.Value)
	}
	return opens
}

func (t Token) is(text string) bool {
	return t != "" && subtle.ConstantTimeCompare([]byte(t), []byte(text)) == 1
}

// Guard refuses requests without the token. A browser that has followed a link keeps it in a cookie.
func (t Token) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !t.Opens(r) {
			http.Error(w, "This page needs a token. Open the whole link that evolane printed, with its ?token=", http.StatusForbidden)
			return
		}
		if t.is(r.URL.Query().Get("token")) {
			http.SetCookie(w, &http.Cookie{Name: cookieName(r), Value: string(t), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}) //nolint:gosec // Loopback has no HTTPS.
		}
		w.Header().Set("Referrer-Policy", "no-referrer")
		next.ServeHTTP(w, r)
	})
}

// A browser has one set of cookies for all ports of a host.
func cookieName(r *http.Request) string { return "evolane-" + (&url.URL{Host: r.Host}).Port() }
