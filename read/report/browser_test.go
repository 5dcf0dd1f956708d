//go:build integration

package report

import (
	"slices"
	"testing"

	"github.com/evolane/evolane/read/report/reporttest"
)

// writePage returns a folder with a situation's page and animation.
func writePage(t *testing.T, s situation) string {
	folder, r := t.TempDir(), build(t, s.batch(t))
	r.Files = slices.DeleteFunc(r.Files, func(f File) bool { return f.Name != "champion.svg" })
	reporttest.Check(t, r.Write(t.Context(), folder))
	return folder
}

func TestIntegrationReportsInABrowser(t *testing.T) {
	browser := reporttest.NewBrowser(t)
	for _, s := range situations {
		folder := writePage(t, s)
		for _, width := range []int{1200, 360} {
			browser.Requests = nil
			browser.Open("file://"+folder+"/"+PageName, width)
			browser.CheckPage("file://" + folder + "/" + PageName)
			if browser.Evaluate(`document.querySelectorAll("script, b").length`) != 0.0 {
				t.Error("a label became an element")
			}
			if width == 360 && browser.SmallTargets() != "" {
				t.Errorf("too small to tap: %v", browser.SmallTargets())
			}
			if t.Failed() {
				t.Fatalf("in %q at a width of %d", s.name, width)
			}
		}
		if cut := cutInPrint(browser, folder); cut != "" {
			t.Errorf("in %q, print cuts %.300s", s.name, cut)
		}
		if slices.Contains([]string{"Komura", "robot", "ant"}, s.name) {
			browser.Requests = nil
			browser.Open("file://"+folder+"/champion.svg", 600)
			const moves = `(svg => {
				const at = time => (svg.setCurrentTime(time), JSON.stringify([...svg.querySelectorAll("path")].map(p => p.getBoundingClientRect())));
				svg.pauseAnimations();
				return at(0) != at(0.7);
			})(document.documentElement)`
			if browser.CheckPage("file://" + folder); browser.Evaluate(moves) != true {
				t.Errorf("the champion of %q does not move", s.name)
			}
		}
	}
}

// cutInPrint returns the cells and commands that do not fit between the margins of an A4 sheet.
func cutInPrint(browser *reporttest.Browser, folder string) any {
	const printableWidth = 680
	browser.Call("Emulation.setEmulatedMedia", map[string]any{"media": "print"}, nil)
	defer browser.Call("Emulation.setEmulatedMedia", map[string]any{"media": ""}, nil)
	browser.Open("file://"+folder+"/"+PageName, printableWidth)
	return browser.Evaluate(`document.querySelectorAll("details").forEach(d => d.open = true),
		[...document.querySelectorAll("th, td, pre")].filter(cell => {
			const box = cell.getBoundingClientRect();
			return !box.width || box.right > innerWidth || cell.scrollWidth > cell.clientWidth + 1;
		}).map(cell => cell.textContent).join()`)
}

func chosen(names ...string) []situation {
	return slices.DeleteFunc(slices.Clone(situations), func(s situation) bool { return !slices.Contains(names, s.name) })
}

func TestIntegrationReportsInFirefox(t *testing.T) {
	firefox := reporttest.NewFirefox(t)
	for _, s := range chosen("Komura", "three swept keys", "hostile labels") {
		folder := writePage(t, s)
		for _, width := range []int{1200, 500} {
			firefox.Open("file://"+folder+"/"+PageName, width)
			if firefox.CheckLayout(); firefox.Evaluate(`document.querySelectorAll("figure svg text").length > 20`) != true || t.Failed() {
				t.Fatalf("in %q at a width of %d", s.name, width)
			}
		}
	}
}
