//go:build integration

package reporttest

import (
	"testing"
	"time"
)

// Page is what any browser shows.
type Page struct {
	t testing.TB
	// Evaluate returns the value of a JavaScript expression.
	Evaluate func(expression string) any
}

// Await waits until an expression is true.
func (p Page) Await(expression string) {
	p.t.Helper()
	for began := time.Now(); p.Evaluate(expression) != true; time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			p.t.Fatalf("never true: %s", expression)
		}
	}
}

// CheckLayout fails the test on a broken image, text outside its figure or a page wider than its window.
func (p Page) CheckLayout() {
	p.t.Helper()
	for what, expression := range map[string]string{
		"a page wider than its window": `document.documentElement.scrollWidth > innerWidth ? "yes" : ""`,
		"broken images":                `[...document.images].filter(i => i.complete && !i.naturalWidth).map(i => i.alt).join()`,
		"text outside its figure": `[...document.querySelectorAll("figure svg text")].filter(text => {
			const t = text.getBoundingClientRect(), f = text.closest("svg").getBoundingClientRect();
			return t.left < f.left - 1 || t.right > f.right + 1 || t.top < f.top - 1 || t.bottom > f.bottom + 1;
		}).map(text => text.textContent).join()`,
	} {
		if found := p.Evaluate(expression); found != "" {
			p.t.Errorf("%s: %v", what, found)
		}
	}
}

// SmallTargets returns the links and controls that a finger would miss.
func (p Page) SmallTargets() any {
	return p.Evaluate(`[...document.querySelectorAll("a, summary, button, label")].filter(target => {
		const box = target.getBoundingClientRect();
		return target.checkVisibility() && Math.min(box.width, box.height) < 39.5;
	}).map(target => target.outerHTML).slice(0, 3).join()`)
}
