//go:build integration && linux

package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/evolane/evolane/read/report/reporttest"
)

func TestIntegrationABrowserReachesHistoriesThroughEitherLink(t *testing.T) {
	u := newUser(t)
	run, serve := u.start(endless("b", "--workers", "1", "--algorithm", "mbeann")...), u.start("serve", "--port", "0")
	u.awaitWork(run, "b")
	browser := reporttest.NewBrowser(t)
	dashboard, token := u.awaitLink(&serve.stdout)
	browser.Open(token.Link(dashboard+"/batches/b/"), 1400)
	browser.Evaluate(`document.querySelector("a[href*='/history/']").click()`)
	browser.Await(`location.origin == "` + dashboard + `" && location.pathname.includes("/history/b/namespaces/") && document.body?.innerText.includes("Evolution")`)

	histories, token := u.awaitLink(&run.stderr)
	browser.Open(token.Link(histories), 1400)
	browser.Await(`location.origin == "` + histories + `" && document.body?.innerText.includes(".trial-0-1")`)
	if others := browser.Evaluate(`performance.getEntriesByType("resource").map(r => r.name).filter(url => !url.startsWith(location.origin)).join()`); others != "" {
		t.Errorf("the page also loads %v", others)
	}

	// A browser sends a host's cookies to all its ports.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<p>%d cookies, and a referrer of %d bytes", len(r.Cookies()), len(r.Referer()))
	}))
	defer other.Close()
	browser.Evaluate(`location = "` + other.URL + `"`)
	browser.Await(`document.body?.innerText == "0 cookies, and a referrer of 0 bytes"`)
}
