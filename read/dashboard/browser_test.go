//go:build integration

package dashboard

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/internal/servertest"
	"github.com/evolane/evolane/read/report/reporttest"
)

func TestIntegrationThePageFollowsARun(t *testing.T) {
	f := newFixture(t)
	server := httptest.NewServer(f)
	defer server.Close()
	browser := reporttest.NewBrowser(t)
	browser.Open(server.URL, 360)

	run := reporttest.Start(t, f.memory, "a", "cartpole-swingup", small)
	run.Advance(until(10))
	f.wait(figuresEvery)
	browser.Await(`document.getElementById("pick-a") != null`)
	browser.CheckPage(server.URL)
	browser.Evaluate(`document.getElementById("pick-a").click(), document.getElementById("compare").click()`)
	browser.Await(`document.readyState == "complete" && document.body.innerText.includes("Unfinished trials: 4 of 4")`)
	browser.CheckPage(server.URL)

	browser.Evaluate(`document.getElementById("table-trials").open = true, window.sameLoad = true`)
	run.Finish()
	f.wait(figuresEvery)
	browser.Await(`document.body.innerText.includes("4 finished trials") && document.body.innerText.includes("a: finished")`)
	if browser.Evaluate(`window.sameLoad && document.getElementById("table-trials").open`) != true {
		t.Error("the update closed what the reader had opened")
	}
	browser.CheckPage(server.URL)

	server.Close()
	browser.Await(`document.body.innerText.includes("cannot be reached")`)
}

// served returns a dashboard's address, with a batch that is a quarter done.
func served(t *testing.T) (*fixture, *reporttest.Batch, string) {
	f := newFixture(t)
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	run := reporttest.Start(t, f.memory, "a", "cartpole-swingup", small)
	run.Advance(until(10))
	return f, run, server.URL
}

// checkRefresh lets a batch go on under a page, which must keep what its reader did and the very same elements.
func checkRefresh(t *testing.T, f *fixture, run *reporttest.Batch, page reporttest.Page) {
	t.Helper()
	page.Evaluate(`(document.getElementById("table-trials").open = document.getElementById("play-champion").open = true,
		document.getElementById("scroll-trials").scrollLeft = 30,
		document.activeElement.mark = "focused", document.querySelector("#play-champion img").mark = "playing")`)
	run.Advance(until(20))
	f.wait(figuresEvery)
	page.Await(`document.getElementById("status").innerText.includes("50%") && document.getElementById("table-trials").innerText.includes("\t20\t")`)
	const kept = `[document.activeElement.tagName, document.activeElement.mark, document.querySelector("#play-champion[open] img").mark, document.getElementById("scroll-trials").scrollLeft].join()`
	if got, want := page.Evaluate(kept), "A,focused,playing,30"; got != want {
		t.Errorf("after a refresh: %v, want %s", got, want)
	}
}

func TestIntegrationARefreshKeepsTheReadersPlace(t *testing.T) {
	f, run, address := served(t)
	browser := reporttest.NewBrowser(t)
	browser.Open(address+"/batches/a/", 360)
	for presses := 0; browser.Evaluate(`document.activeElement.closest("#trial-a-1-2") != null`) != true; presses++ {
		if browser.Press("Tab", 9); presses > 20 {
			t.Fatal("Tab does not get to the last trial")
		}
	}
	checkRefresh(t, f, run, browser.Page)
	if browser.Press("Tab", 9); browser.Evaluate(`document.activeElement.closest("#figures") != null`) != true {
		t.Error("Tab does not get past the trials")
	}
}

func TestIntegrationTheDashboardInFirefox(t *testing.T) {
	f, run, address := served(t)
	firefox := reporttest.NewFirefox(t)
	firefox.Open(address+"/batches/a/", 500)
	firefox.Evaluate(`document.querySelector("#trial-a-1-2 a").focus()`)
	checkRefresh(t, f, run, firefox.Page)
	firefox.CheckLayout()
}

func TestIntegrationAPhoneShowsAllOfEachRow(t *testing.T) {
	f, _, address := served(t)
	reporttest.Start(t, f.memory, "a-failed-batch-with-a-name-that-is-longer-than-the-screen", "broken", small).Finish()
	browser := reporttest.NewBrowser(t)
	for _, page := range []string{"/", "/batches/a/"} {
		browser.Open(address+page, 360)
		browser.CheckPage(address)
		hidden := browser.Evaluate(`[...document.querySelectorAll("#status td")].filter(td => td.getBoundingClientRect().right > innerWidth).map(td => td.innerText).join()`)
		if small := browser.SmallTargets(); hidden != "" || small != "" {
			t.Errorf("%s: off the screen: %v; too small to tap: %v", page, hidden, small)
		}
	}
}

func TestIntegrationTicksStayWithTheirBatches(t *testing.T) {
	f, _, address := served(t)
	const ticked = `[...document.querySelectorAll(":checked")].map(box => box.value).join()`
	add := func(name string) {
		reporttest.Start(t, f.memory, name, "noise", small)
		f.wait(progressEvery)
	}
	browser := reporttest.NewBrowser(t)
	browser.Open(address, 1200)
	browser.Evaluate(`document.getElementById("pick-a").click()`)
	add("b")
	if browser.Await(`document.getElementById("pick-b") != null`); browser.Evaluate(ticked) != "a" {
		t.Errorf("after a refresh, the ticks are on %q", browser.Evaluate(ticked))
	}
	browser.Evaluate(`document.getElementById("compare").click()`)
	browser.Await(`document.getElementById("drawn") != null`)
	add("c")
	browser.Evaluate(`history.back()`)
	browser.Await(`document.readyState == "complete" && document.getElementById("pick-c") != null`)
	if got := browser.Evaluate(ticked); got != "a" && got != "" {
		t.Errorf("after Back, the ticks are on %q", got)
	}
}

func TestIntegrationAStalledServerDrawsAWarning(t *testing.T) {
	f := newFixture(t)
	var stall sync.RWMutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stall.RLock()
		defer stall.RUnlock()
		f.ServeHTTP(w, r)
	}))
	defer server.Close()
	browser := reporttest.NewBrowser(t)
	browser.Open(server.URL, 1200)
	func() {
		stall.Lock()
		defer stall.Unlock()
		browser.Await(`document.getElementById("trouble").innerText.includes("has not answered")`)
	}()
	browser.Await(`document.getElementById("trouble").innerText == ""`)
}

func TestIntegrationTheTabShowsTheState(t *testing.T) {
	f, run, address := served(t)
	browser := reporttest.NewBrowser(t)
	browser.Open(address+"/batches/a/", 1200)
	browser.Await(`document.title.startsWith("25% · a")`)
	run.Finish()
	f.wait(progressEvery)
	browser.Await(`document.title.startsWith("finished · a")`)
}

func TestIntegrationABatchInS3IsFollowedToItsEnd(t *testing.T) {
	s3 := servertest.MinIO(t)
	servertest.UseAWS(t, "AWS_ACCESS_KEY_ID="+s3.AccessKey, "AWS_SECRET_ACCESS_KEY="+s3.SecretKey)
	bucket, err := store.OpenS3(t.Context(), "s3://"+servertest.Bucket+"/runs", s3.URL())
	reporttest.Check(t, err)
	f := fixtureOn(t, bucket)
	run := reporttest.Start(t, bucket, "a", "cartpole-swingup", small)
	run.Advance(until(10))
	f.expect("GET /", http.StatusOK, "s3://"+servertest.Bucket, "running", "25%")
	f.expect("GET /batches/a/", http.StatusOK, "Unfinished trials: 4 of 4", "<polyline points=")
	digest := string(run.Finish().Digest())
	f.wait(progressEvery)
	f.expect("GET /batches/a/", http.StatusOK, "a: finished", "On fresh episodes", digest)
	f.expect("GET /batches/a/curves.csv", http.StatusOK, "neat (n = 2),40,")
}
