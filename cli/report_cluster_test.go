//go:build integration && linux

package cli

import (
	"strings"
	"testing"

	"github.com/evolane/evolane/read/report/reporttest"
)

func TestIntegrationTheDashboardFollowsAClusterOnS3(t *testing.T) {
	l := newLab(t)
	author, reader := l.member(t), l.member(t)
	author.ok(detached(short("b", "--algorithm", "mbeann,sa-mbeann"))...)
	address, token := reader.awaitLink(&reader.start("serve", "--port", "0").stdout)
	browser := reporttest.NewBrowser(t)
	browser.Open(token.Link(address+"/"), 1200)
	browser.Await(`document.getElementById("batch-b").innerText.includes("submitted")`)
	browser.Evaluate(`document.querySelector("#batch-b a").click()`)
	browser.Await(`document.body?.innerText.includes("No worker has shown life")`)

	command, _ := browser.Evaluate(`document.querySelector(".stopped pre").innerText`).(string)
	reader.with("EVOLANE_TEMPORAL=", "EVOLANE_STORE=", "EVOLANE_S3_ENDPOINT=").paste(strings.Replace(command, "\n", "\nexec ", 1))
	browser.Await(`document.body.innerText.includes("b: finished") && document.body.innerText.includes("4 finished trials")`)
	if browser.Evaluate(`document.body.innerText.includes("`+author.digest("b")+`")`) != true {
		t.Error("the page lacks the batch's digest")
	}
	browser.CheckPage(address)
}

func TestIntegrationTheDashboardShowsTheTimeLeftOnASlowSimulator(t *testing.T) {
	u := newUser(t, slow, "EVOLANE_ALLOW_COMMAND=true")
	run := u.start(sleepy(t, "b", "--evaluations", "72000", "--workers", "1")...)
	u.awaitWork(run, "b")
	address, token := u.awaitLink(&u.start("serve", "--port", "0").stdout)
	browser := reporttest.NewBrowser(t)
	browser.Open(token.Link(address+"/batches/b/"), 1200)
	// The simulator sleeps for an hour in all. A busy machine can only add to that.
	browser.Await(`/About ((5[5-9]|[6-9]\d|100) min|\d+\.\d h) left/.test(document.body.innerText)`)
	browser.Await(`document.querySelector(".spark") != null && document.querySelector(".downloads") != null`)
	browser.CheckPage(address)
}
