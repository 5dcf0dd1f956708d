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

// historyLink leads through the dashboard's own port if the batch runs here, so that one tunnel is enough.
func (e entry) historyLink(t results.Trial) string {
	address := e.Batch.HistoryURL(e.State, t)
	if page, ours := strings.CutPrefix(address, e.pages.URL); ours && e.pages.URL != "" && e.Batch.Embedded() {
		return "/history/" + e.Name + page
	}
	return e.pages.Link(address)
}

// relayHistory passes a request on to the web UI of a batch's embedded server.
func (s *server) relayHistory(w http.ResponseWriter, r *http.Request) {
	b, err := artifacts.Open(r.Context(), s.store, r.PathValue("name"))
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
		Rewrite: func(relayed *httputil.ProxyRequest) {
			relayed.Out.URL.Path, relayed.Out.URL.RawPath = pages.Token.Root()+"/"+r.PathValue("page"), ""
			relayed.SetURL(target)
			relayed.Out.Header.Del("Cookie")
			relayed.Out.Header.Set("X-Forwarded-Prefix", s.link("/history/"+r.PathValue("name")))
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) { s.fail(w, r, err) },
	}
	relay.ServeHTTP(w, r)
}
