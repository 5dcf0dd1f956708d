package dashboard

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/read/results"
)

// historyCookie names the batch whose histories a browser is reading. Temporal's
// pages have fixed addresses, which cannot say so.
const historyCookie = "evolane-history"

// historyLink leads through the dashboard's own port if the batch runs here, so that one tunnel is enough.
func (e entry) historyLink(t results.Trial) string {
	address := e.Batch.HistoryURL(e.State, t)
	if page, ours := strings.CutPrefix(address, e.pages.URL); ours && e.pages.URL != "" && e.Batch.Embedded() {
		return "/history/" + e.Name + page
	}
	return e.pages.Link(address)
}

func openHistory(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: historyCookie, Value: r.PathValue("name"), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}) //nolint:gosec // Loopback has no HTTPS.
	http.Redirect(w, r, (&url.URL{Path: "/namespaces/" + r.PathValue("page")}).String(), http.StatusSeeOther)
}

// relayHistory passes a request on to the web UI of a batch's embedded server.
func (s *server) relayHistory(w http.ResponseWriter, r *http.Request) {
	cookie, err := r.Cookie(historyCookie)
	if err != nil {
		s.fail(w, r, errNoPage)
		return
	}
	b, err := artifacts.Open(r.Context(), s.store, cookie.Value)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	pages, found := runlock.FindPages(s.Data, b.Manifest.ID)
	target, err := url.Parse(pages.URL)
	if !found || err != nil {
		s.fail(w, r, errNoHistory)
		return
	}
	w.Header().Del("Content-Security-Policy") // Those pages bring their own.
	relay := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Cookie")
			r.Out.Header.Set("Authorization", "Bearer "+string(pages.Token))
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) { s.fail(w, r, err) },
	}
	relay.ServeHTTP(w, r)
}
